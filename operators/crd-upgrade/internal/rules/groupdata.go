package rules

import (
	"cmp"
	"maps"
	"strings"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
)

// unsetStatus holds the zero value of each scalar in an InstanceGroup's status.
var unsetStatus = sandbox.Fields{
	"ActiveLaunchConfigurationName": "", "ActiveLaunchTemplateName": "", "ActiveScalingGroupName": "",
	"ConfigHash": "", "CurrentMax": int64(0), "CurrentMin": int64(0), "CurrentState": "", "LatestTemplateVersion": "",
	"Lifecycle": "", "NodesArn": "", "Provisioner": "", "Strategy": "", "StrategyResourceName": "",
	"StrategyResourceNamespace": "", "StrategyRetryCount": int64(0), "UsingSpotRecommendation": false,
}

// irregularStatus holds the JSON keys that instance-manager's Go type names otherwise.
var irregularStatus = map[string]string{"nodesInstanceRoleArn": "NodesArn", "configMD5": "ConfigHash"}

// groupData gives a template the names that it would have under instance-manager.
func groupData(g *api.InstanceGroup) (sandbox.Fields, error) {
	tree, err := g.Tree()
	if err != nil {
		return nil, err
	}
	spec := child(tree, "spec")
	eks := child(spec, "eks")
	configuration := child(eks, "configuration")
	nodeLabels := map[string]string{}
	for key := range child(configuration, "labels") {
		nodeLabels[key] = valueAt[string](child(configuration, "labels"), key)
	}

	meta := sandbox.Fields{"Name": g.Name, "Namespace": g.Namespace, "UID": string(g.UID), "Labels": g.Labels, "Annotations": g.Annotations}
	group := sandbox.Fields{
		"ObjectMeta": meta, "GetName": g.Name, "GetNamespace": g.Namespace, "NamespacedName": g.Namespace + "/" + g.Name,
		"Status": statusData(child(tree, "status")),
		"Spec": sandbox.Fields{
			"Provisioner": valueAt[string](spec, "provisioner"),
			"EKSSpec": sandbox.Fields{
				"MinSize": valueAt[int64](eks, "minSize"),
				"MaxSize": valueAt[int64](eks, "maxSize"),
				"Type":    valueAt[string](eks, "type"),
				"EKSConfiguration": sandbox.Fields{
					"EksClusterName": valueAt[string](configuration, "clusterName"),
					"Image":          valueAt[string](configuration, "image"),
					"InstanceType":   valueAt[string](configuration, "instanceType"),
					"Labels":         nodeLabels,
				},
			},
		},
	}
	maps.Copy(group, meta)
	return sandbox.Fields{"InstanceGroup": group, "Object": tree}, nil
}

func statusData(status map[string]any) sandbox.Fields {
	fields := maps.Clone(unsetStatus)
	for key, value := range status {
		switch value.(type) {
		case string, bool, int64, float64:
			if key != "" {
				fields[cmp.Or(irregularStatus[key], strings.ToUpper(key[:1])+key[1:])] = value
			}
		}
	}
	return fields
}

func child(parent map[string]any, key string) map[string]any {
	return valueAt[map[string]any](parent, key)
}

func valueAt[T any](parent map[string]any, key string) T {
	value, _ := parent[key].(T)
	return value
}
