package cli

import (
	"maps"
	"strings"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

var (
	clusterName = withStandIn(required(text(filled, upTo(63))))
	selector    = required(object(map[string]shape{
		"matchLabels": mapOf(withStandIn(text())),
		"matchExpressions": listOf(object(map[string]shape{
			"key": required(text()), "operator": required(text()), "values": listOf(withStandIn(text())),
		})),
	}))
	// Cluster API v1.15 adds these, and checks their content itself.
	expressions = listOf(object(map[string]shape{"expression": required(text(filled)), "message": text()}))
)

func conditions(conditionType, status shape, timeoutName string, timeout shape) shape {
	list := listOf(object(map[string]shape{"type": required(conditionType), "status": required(status), timeoutName: required(timeout)}))
	list.maxItems = 100
	return list
}

func nodeConditions(timeoutName string, timeout shape) shape {
	return conditions(text(filled), text(filled), timeoutName, timeout)
}

func machineConditions(timeoutName string, timeout shape) shape {
	conditionType := text(filled, upTo(316), noneOf("Ready", "Available", "HealthCheckSucceeded", "OwnerRemediated", "ExternallyRemediated"))
	return nonEmpty(conditions(conditionType, text(oneOf("True", "False", "Unknown")), timeoutName, timeout))
}

// manifestOf takes the fields that say what is checked and how it is remediated.
func manifestOf(policy shape) shape {
	spec := policy.with("clusterName", clusterName).with("selector", selector)
	metadata := map[string]shape{
		"name": text(), "generateName": text(), "namespace": text(),
		"labels": mapOf(text()), "annotations": mapOf(text()), "finalizers": listOf(text()),
		"ownerReferences": listOf(object(map[string]shape{
			"apiVersion": text(), "kind": text(), "name": text(), "uid": text(), "controller": anything, "blockOwnerDeletion": anything,
		})),
	}
	for _, name := range []string{
		"uid", "resourceVersion", "generation", "selfLink", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields",
	} {
		metadata[name] = anything
	}
	return object(map[string]shape{
		"apiVersion": anything, "kind": anything, "metadata": required(object(metadata)), "spec": required(spec), "status": anything,
	})
}

// with returns an object's shape with one more field.
func (s shape) with(name string, field shape) shape {
	s.fields = maps.Clone(s.fields)
	s.fields[name] = field
	return s
}

var v1beta1Policy = object(map[string]shape{
	"nodeStartupTimeout":         duration,
	"unhealthyConditions":        nodeConditions(api.V1Beta1.Timeout, duration),
	"unhealthyMachineConditions": machineConditions(api.V1Beta1.Timeout, duration),
	"maxUnhealthy":               limit,
	"unhealthyRange":             unhealthyRange,
	"remediationTemplate": object(map[string]shape{
		"apiVersion": text(), "kind": text(), "name": text(), "namespace": text(), "uid": text(), "resourceVersion": text(), "fieldPath": text(),
	}),
})

var v1beta2Policy = object(map[string]shape{
	// It may be empty, because a default fills it.
	"checks": object(map[string]shape{
		"nodeStartupTimeoutSeconds":  seconds,
		"unhealthyNodeConditions":    nonEmpty(nodeConditions(api.V1Beta2.Timeout, seconds)),
		"unhealthyMachineConditions": machineConditions(api.V1Beta2.Timeout, seconds),
		"unhealthyExpressions":       expressions,
	}),
	"remediation": nonEmpty(object(map[string]shape{
		"triggerIf": nonEmpty(object(map[string]shape{"unhealthyLessThanOrEqualTo": limit, "unhealthyInRange": unhealthyRange})),
		"templateRef": object(map[string]shape{
			"apiVersion": required(text(groupVersion)), "kind": required(text(kindName)), "name": required(text(subdomain)),
		}),
	})),
})

// version is how manifests of one API version are read.
type version struct {
	*api.Version
	manifest shape
	// embeddedKey holds a health check in a ClusterClass or a topology, where enabledKey turns it on or off.
	embeddedKey, enabledKey string
	controlPlane, workers   shape
}

var versions = map[string]version{
	api.Group + "/" + api.V1Beta1.Name: {
		Version: api.V1Beta1, manifest: manifestOf(v1beta1Policy),
		embeddedKey: "machineHealthCheck", enabledKey: "enable", controlPlane: v1beta1Policy, workers: v1beta1Policy,
	},
	api.Group + "/" + api.V1Beta2.Name: {
		Version: api.V1Beta2, manifest: manifestOf(v1beta2Policy),
		embeddedKey: "healthCheck", enabledKey: "enabled", controlPlane: v1beta2Policy,
		workers: v1beta2Policy.with("remediation", v1beta2Policy.fields["remediation"].with("maxInFlight", limit)),
	},
}

// hints lead from the field names of the other version to this one's fields.
func hints(to *api.Version) map[string]string {
	from := api.V1Beta1
	if to.IsV1Beta1() {
		from = api.V1Beta2
	}
	paths := func(v *api.Version) []string {
		return []string{v.Startup, v.NodeConditions, v.MachineConditions, v.Limit, v.Range, v.Template, v.Timeout}
	}
	hints := map[string]string{}
	for i, foreign := range paths(from) {
		for name := range strings.SplitSeq(strings.TrimPrefix(foreign, "spec."), ".") {
			hints[name] = "it belongs to " + from.Name
		}
		hints[foreign[strings.LastIndex(foreign, ".")+1:]] = to.Name + " has " + paths(to)[i]
	}
	return hints
}
