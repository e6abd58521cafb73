package rules

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
)

// requiredConfiguration is what instance-manager insists on. If a group lacks it, it comes from that ConfigMap.
var requiredConfiguration = []string{"EksClusterName", "Image", "InstanceType", "NodeSecurityGroups", "Subnets"}

// groupData gives a template the names and values that it would have under instance-manager.
func groupData(g *api.InstanceGroup) (sandbox.Fields, error) {
	tree, err := g.Tree()
	if err != nil {
		return nil, err
	}
	var typed instanceGroup
	if err := json.Unmarshal(g.Rest, &typed); err != nil {
		return nil, fmt.Errorf("a field of the group has the wrong type: %w", err)
	}
	typed.Spec.EKSSpec = cmp.Or(typed.Spec.EKSSpec, new(eksSpec))
	unknown := typed.unknownConfiguration()
	typed.setDefaults()

	group := templateValue(reflect.ValueOf(typed)).(sandbox.Fields)
	spec, status := group["Spec"].(sandbox.Fields), group["Status"].(sandbox.Fields)
	eks := spec["EKSSpec"].(sandbox.Fields)
	configuration := eks["EKSConfiguration"].(sandbox.Fields)
	configuration["HasExistingRole"] = typed.Spec.EKSSpec.EKSConfiguration.ExistingRoleName != ""
	maps.Copy(configuration, unknown)
	eks["IsLaunchTemplate"], eks["IsLaunchConfiguration"] = eks["Type"] == launchTemplate, eks["Type"] == launchConfiguration
	eks["HasWarmPool"] = eks["WarmPool"] != nil

	status["GetNodesReadyCondition"] = "False"
	for _, condition := range typed.Status.Conditions {
		if condition.Type == "NodesReady" {
			status["GetNodesReadyCondition"] = condition.Status
		}
	}
	stored, _ := tree["status"].(map[string]any)
	addNewerScalars(status, stored)

	meta := sandbox.Fields{}
	for name, value := range (sandbox.Fields{
		"Name": g.Name, "Namespace": g.Namespace, "UID": string(g.UID), "Labels": g.Labels, "Annotations": g.Annotations,
		"Generation": g.Generation, "ResourceVersion": g.ResourceVersion,
	}) {
		meta[name], meta["Get"+name] = value, value
	}
	managed, _ := spec["EKSManagedSpec"].(sandbox.Fields)
	maps.Copy(group, meta)
	maps.Copy(group, sandbox.Fields{
		"ObjectMeta": meta, "NamespacedName": g.Namespace + "/" + g.Name, "Locked": isLocked(g), "GetState": typed.Status.CurrentState,
		"GetEKSSpec": eks, "GetEKSConfiguration": configuration, "GetUpgradeStrategy": spec["AwsUpgradeStrategy"],
		"GetEKSManagedSpec": spec["EKSManagedSpec"], "GetEKSManagedConfiguration": managed["EKSManagedConfiguration"], "GetEKSFargateSpec": spec["EKSFargateSpec"],
	})
	return sandbox.Fields{"InstanceGroup": group, "Object": tree}, nil
}

// unknownConfiguration returns the fields and getters whose value only instance-manager has.
func (g *instanceGroup) unknownConfiguration() sandbox.Fields {
	configuration := g.Spec.EKSSpec.EKSConfiguration
	notAll := func(name string) bool { return !strings.EqualFold(name, "all") }
	unknown := sandbox.Fields{}
	for field, value := range reflect.ValueOf(configuration).Fields() {
		var why string
		switch {
		case value.IsZero() && (g.Status.ConfigHash != "" || slices.Contains(requiredConfiguration, field.Name)):
			why = "the group does not set it, and instance-manager may take it from its ConfigMap"
		case field.Name == "Image" && (strings.EqualFold(configuration.Image, "latest") || strings.HasPrefix(configuration.Image, "ssm://")):
			why = "instance-manager looks the image up in AWS"
		case field.Name == "SpotPrice" && g.Status.UsingSpotRecommendation:
			why = "instance-manager uses a recommended price"
		case field.Name == "MetricsCollection" && slices.ContainsFunc(configuration.MetricsCollection, notAll),
			field.Name == "SuspendedProcesses" && slices.ContainsFunc(configuration.SuspendedProcesses, notAll):
			why = "instance-manager filters the list"
		default:
			continue
		}
		refusal := sandbox.Unknown(fmt.Sprintf("%s is not known, because %s; what the group itself says is under .Object.spec.eks.configuration", field.Name, why))
		unknown[field.Name], unknown[cmp.Or(field.Tag.Get("getter"), field.Name)] = refusal, refusal
	}
	if refusal, is := unknown["ExistingRoleName"]; is {
		unknown["HasExistingRole"] = refusal
	}
	return unknown
}

// addNewerScalars offers the fields of a later instance-manager's status, with a capital first letter.
func addNewerScalars(status sandbox.Fields, stored map[string]any) {
	for key, value := range stored {
		switch value.(type) {
		case string, bool, int64, float64:
			if key != "" && key != "nodesInstanceRoleArn" && key != "configMD5" {
				status[strings.ToUpper(key[:1])+key[1:]] = value
			}
		}
	}
}

// templateValue turns Go values into those that the sandbox knows.
func templateValue(value reflect.Value) any {
	if either, is := value.Interface().(intstr.IntOrString); is {
		return either.String()
	}
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return nil
		}
		return templateValue(value.Elem())
	case reflect.Slice:
		list := make([]any, value.Len())
		for i := range list {
			list[i] = templateValue(value.Index(i))
		}
		return list
	case reflect.Struct:
		fields := sandbox.Fields{}
		for field, child := range value.Fields() {
			if field.IsExported() {
				fields[field.Name] = templateValue(child)
				fields[cmp.Or(field.Tag.Get("getter"), field.Name)] = fields[field.Name]
			}
		}
		return fields
	case reflect.String:
		return value.String()
	default:
		return value.Interface()
	}
}
