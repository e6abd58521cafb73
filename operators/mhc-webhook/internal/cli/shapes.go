package cli

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// text is a string that passes each test.
func text(tests ...func(string) (fault string)) shape {
	return shape{scalar: func(value any) string {
		typed, isString := value.(string)
		switch value.(type) {
		case bool, int64, float64:
			return "must be a string, not " + describe(value) + "; put it in quotes"
		}
		if !isString {
			return "must be a string, not " + describe(value)
		}
		for _, test := range tests {
			if fault := test(typed); fault != "" {
				return fault
			}
		}
		return ""
	}}
}

func unless(holds bool, fault string) string {
	if holds {
		return ""
	}
	return fault
}

func filled(value string) string { return unless(value != "", "must not be empty") }

func upTo(length int) func(string) string {
	fault := fmt.Sprintf("must be at most %d characters", length)
	return func(value string) string { return unless(utf8.RuneCountInString(value) <= length, fault) }
}

func oneOf(allowed ...string) func(string) string {
	fault := "must be one of " + strings.Join(allowed, ", ")
	return func(value string) string { return unless(slices.Contains(allowed, value), fault) }
}

func noneOf(reserved ...string) func(string) string {
	fault := "must not be one of " + strings.Join(reserved, ", ")
	return func(value string) string { return unless(!slices.Contains(reserved, value), fault) }
}

func subdomain(value string) string {
	return unless(len(validation.IsDNS1123Subdomain(value)) == 0, "must be a name of lower-case letters, digits, '-' and '.', at most 253 long")
}

func kindName(value string) string {
	return unless(len(validation.IsDNS1035Label(strings.ToLower(value))) == 0, "must be the name of a kind, such as ExampleRemediationTemplate")
}

func groupVersion(value string) string {
	group, version, _ := strings.Cut(value, "/")
	return unless(subdomain(group) == "" && len(validation.IsDNS1035Label(version)) == 0, "must be GROUP/VERSION")
}

func isInt32(value any, minimum int64) bool {
	number, isWhole := value.(int64)
	return isWhole && number >= minimum && number <= math.MaxInt32
}

var (
	anything shape
	seconds  = shape{scalar: func(value any) string {
		return unless(isInt32(value, 0), "must be a number of seconds from 0 to 2147483647, not "+describe(value))
	}}
	duration = shape{scalar: func(value any) string {
		typed, _ := value.(string)
		_, err := time.ParseDuration(typed)
		return unless(err == nil, "must be a duration with a unit, such as 300s or 5m, not "+describe(value))
	}}
	limit = shape{scalar: func(value any) string {
		_, isString := value.(string)
		return unless(isString || isInt32(value, math.MinInt32), "must be either an int or a percentage, not "+describe(value))
	}}
	unhealthyRange = shape{scalar: func(value any) string {
		typed, _ := value.(string)
		_, _, wellFormed := api.Bounds(typed)
		return unless(wellFormed && len(typed) <= 32, `must be a quoted range of at most 32 characters, such as "[1-3]", not `+describe(value))
	}}
	clusterName = required(text(filled, upTo(63)))
	selector    = required(object(map[string]shape{
		"matchLabels": mapOf(text()),
		"matchExpressions": listOf(object(map[string]shape{
			"key": required(text()), "operator": required(text()), "values": listOf(text()),
		})),
	}))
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

func manifestOf(spec map[string]shape) shape {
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
		"apiVersion": anything, "kind": anything, "metadata": required(object(metadata)), "spec": required(object(spec)), "status": anything,
	})
}

// version is how manifests of one API version are read.
type version struct {
	shape shape
	hints map[string]string
	*api.Version
}

var versions = map[string]version{
	path.Join(api.Group, api.V1Beta1.Name): {
		Version: api.V1Beta1,
		hints:   hints(api.V1Beta2, api.V1Beta1),
		shape: manifestOf(map[string]shape{
			"clusterName": clusterName, "selector": selector,
			"nodeStartupTimeout":         duration,
			"unhealthyConditions":        nodeConditions(api.V1Beta1.Timeout, duration),
			"unhealthyMachineConditions": machineConditions(api.V1Beta1.Timeout, duration),
			"maxUnhealthy":               limit,
			"unhealthyRange":             unhealthyRange,
			"remediationTemplate": object(map[string]shape{
				"apiVersion": text(), "kind": text(), "name": text(), "namespace": text(), "uid": text(), "resourceVersion": text(), "fieldPath": text(),
			}),
		}),
	},
	path.Join(api.Group, api.V1Beta2.Name): {
		Version: api.V1Beta2,
		hints:   hints(api.V1Beta1, api.V1Beta2),
		shape: manifestOf(map[string]shape{
			"clusterName": clusterName, "selector": selector,
			// It may be empty, because a default fills it.
			"checks": object(map[string]shape{
				"nodeStartupTimeoutSeconds":  seconds,
				"unhealthyNodeConditions":    nonEmpty(nodeConditions(api.V1Beta2.Timeout, seconds)),
				"unhealthyMachineConditions": machineConditions(api.V1Beta2.Timeout, seconds),
			}),
			"remediation": nonEmpty(object(map[string]shape{
				"triggerIf": nonEmpty(object(map[string]shape{"unhealthyLessThanOrEqualTo": limit, "unhealthyInRange": unhealthyRange})),
				"templateRef": object(map[string]shape{
					"apiVersion": required(text(groupVersion)), "kind": required(text(kindName)), "name": required(text(subdomain)),
				}),
			})),
		}),
	},
}

// hints lead from the field names of one version to the other's fields.
func hints(from, to *api.Version) map[string]string {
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
