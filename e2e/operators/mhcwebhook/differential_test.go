package mhcwebhook_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Clusters still serve it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	capi "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/core/webhooks/conversion"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

var badRanges = []string{"[5-2]", "[0-4294967296]", "[99999999999999999999-1]"}

// edits each set one field to a value at or near some rule's edge.
var edits = []func(*rand.Rand, *mhc.Check){
	func(r *rand.Rand, c *mhc.Check) { c.Cluster = pick(r, "a", "a", "b") },
	func(r *rand.Rand, c *mhc.Check) {
		c.Labels = pick(r, nil, map[string]string{mhc.ClusterLabel: "b", "x": "y"}, map[string]string{mhc.ClusterLabel: "a"}, map[string]string{clusterv1.ClusterTopologyOwnedLabel: ""})
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.OwnerReferences = []metav1.OwnerReference{{APIVersion: pick(r, "cluster.x-k8s.io/v1beta2", "example.com/v1"), Kind: pick(r, "Cluster", "MachineSet"), Name: "a"}}
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.Selector.MatchLabels = pick(r, nil, nil, map[string]string{pick(r, mhc.ClusterLabel, mhc.ClusterLabel, "pool", "-bad"): pick(r, "a", "b", "", "no good")})
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.Selector.MatchExpressions = append(slices.Clone(c.Selector.MatchExpressions), metav1.LabelSelectorRequirement{
			Key:      pick(r, mhc.ClusterLabel, mhc.ClusterLabel, "pool"),
			Operator: pick[metav1.LabelSelectorOperator](r, "In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "in"),
			Values:   pick(r, nil, []string{"a"}, []string{"b"}, []string{"b", "a"}),
		})
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.Startup = new(pick[time.Duration](r, -30_000, -1000, -400, 0, 400, 1000, 29_000, 29_900, 30_000, 30_100, 600_000) * time.Millisecond)
	},
	func(r *rand.Rand, c *mhc.Check) {
		list := pick(r, &c.Nodes, &c.Machines)
		entry := mhc.Condition{Type: pick(r, "Ready", "Rebooting"), Status: pick(r, "True", "False"), Timeout: pick[time.Duration](r, -5000, -400, 0, 300_000) * time.Millisecond}
		*list = pick(r, nil, append([]mhc.Condition{entry}, *list...))
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.Limit = pick(r, nil, new(intstr.FromInt32(pick[int32](r, -1, 0, 3))),
			new(intstr.FromString(pick(r, "-5%", "-0%", "+5%", "40%", "100%", "150%"))),
			new(intstr.FromString(pick(r, "", "3", "%", "2.5%", "5%%", " 5%", "1e2%", "99999999999999999999%"))))
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.Range = pick(r, "", pick(r, "[0-0]", "[2-2]", "[0-4294967295]"), pick(r, badRanges...))
	},
	func(r *rand.Rand, c *mhc.Check) {
		c.Template = &corev1.ObjectReference{APIVersion: pick(r, "", "example.com/v1"), Kind: pick(r, "", "RebootTemplate"), Name: pick(r, "", "reboot")}
		if c.Kind == mhc.V1Beta1 {
			c.Template.Namespace = pick(r, "", c.Namespace, "elsewhere")
		}
	},
}

func edited(random *rand.Rand, check mhc.Check, most int) mhc.Check {
	for range random.IntN(most + 1) {
		pick(random, edits...)(random, &check)
	}
	return check
}

func hub(t cluster.T, kind cluster.Kind, object []byte) *clusterv1.MachineHealthCheck {
	converted := new(clusterv1.MachineHealthCheck)
	if kind == mhc.V1Beta2 {
		require.NoError(t, json.Unmarshal(object, converted))
	} else {
		var spoke clusterv1beta1.MachineHealthCheck
		require.NoError(t, json.Unmarshal(object, &spoke))
		require.NoError(t, conversion.ConvertMachineHealthCheckV1Beta1ToHub(t.Context(), &spoke, converted))
	}
	return converted
}

// upstreamFaults runs Cluster API's validation, and gives each fault our name for it. Those that an update leaves as they were are apart.
func upstreamFaults(t cluster.T, next, old *clusterv1.MachineHealthCheck) (fresh, unchanged []string) {
	_, err := new(capi.MachineHealthCheck).ValidateUpdate(t.Context(), old, next)
	if err == nil {
		return nil, nil
	}
	var denial *apierrors.StatusError
	require.ErrorAs(t, err, &denial)
	for _, cause := range denial.Status().Details.Causes {
		rule, field := "selector-invalid", func(c *clusterv1.MachineHealthCheck) any { return c.Spec.Selector }
		switch {
		case cause.Field == "spec.clusterName":
			rule, field = "cluster-name-changed", func(c *clusterv1.MachineHealthCheck) any { return c.Spec.ClusterName }
		case strings.HasPrefix(cause.Field, "spec.checks"):
			rule, field = "startup-too-short", func(c *clusterv1.MachineHealthCheck) any { return c.Spec.Checks.NodeStartupTimeoutSeconds }
		case strings.HasPrefix(cause.Field, "spec.remediation"):
			rule, field = "limit-invalid", func(c *clusterv1.MachineHealthCheck) any {
				return c.Spec.Remediation.TriggerIf.UnhealthyLessThanOrEqualTo
			}
		case cause.Type == metav1.CauseTypeFieldValueRequired:
			rule = "selector-empty"
		case strings.Contains(cause.Message, "cannot specify a cluster selector"):
			rule = "selector-other-cluster"
		}
		if old != nil && reflect.DeepEqual(field(old), field(next)) {
			unchanged = append(unchanged, rule)
		} else {
			fresh = append(fresh, rule)
		}
	}
	return fresh, unchanged
}

// extraFaults are the denials that Cluster API does not make. old is nil for a create.
func extraFaults(c mhc.Check, old *mhc.Check) (rules []string) {
	_, owned := c.Labels[clusterv1.ClusterTopologyOwnedLabel]
	if owned || old == nil && len(c.OwnerReferences) > 0 && c.OwnerReferences[0].Kind == "Cluster" && c.OwnerReferences[0].APIVersion != "example.com/v1" {
		return nil
	}
	fault := func(rule string, broken bool, field func(mhc.Check) any) {
		if broken && (old == nil || !reflect.DeepEqual(field(c), field(*old))) {
			rules = append(rules, rule)
		}
	}
	limit, err := intstr.GetScaledValueFromIntOrPercent(c.Limit, 100, false)
	fault("limit-negative", c.Range == "" && err == nil && limit < 0, func(c mhc.Check) any { return c.Limit })
	fault("range-invalid", slices.Contains(badRanges, c.Range), func(c mhc.Check) any { return c.Range })
	if _, err := metav1.LabelSelectorAsSelector(&c.Selector); err == nil {
		for i, expression := range c.Selector.MatchExpressions {
			alone, _ := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: c.Selector.MatchExpressions[i : i+1]})
			excludes := expression.Key == mhc.ClusterLabel && !alone.Matches(labels.Set{mhc.ClusterLabel: c.Cluster})
			fault("selector-excludes-cluster", excludes, func(c mhc.Check) any { return c.Selector })
		}
	}
	if c.Kind == mhc.V1Beta2 {
		return rules
	}
	for _, list := range []func(mhc.Check) []mhc.Condition{func(c mhc.Check) []mhc.Condition { return c.Nodes }, func(c mhc.Check) []mhc.Condition { return c.Machines }} {
		for _, entry := range list(c) {
			fault("timeout-negative", entry.Timeout <= -time.Second, func(c mhc.Check) any { return slices.Contains(list(c), entry) })
		}
	}
	subSecond := func(c mhc.Check) any { return c.Startup != nil && *c.Startup != 0 && c.Startup.Abs() < time.Second }
	fault("startup-cut-to-zero", subSecond(c) == true, subSecond)
	parts := func(c mhc.Check) any {
		if c.Template == nil {
			return [3]string{}
		}
		return [3]string{c.Template.APIVersion, c.Template.Kind, c.Template.Name}
	}
	if set := parts(c).([3]string); set != [3]string{} {
		for _, part := range set {
			fault("template-incomplete", part == "", parts)
		}
		fault("template-other-namespace", c.Template.Namespace == "elsewhere", func(c mhc.Check) any { return c.Template })
	}
	return rules
}

var ruleName = regexp.MustCompile(`\[([a-z0-9-]+)\]$`)

func TestItDiffersFromClusterAPIOnlyWhereIntended(t *testing.T) {
	t.Parallel()
	const writes, seed = 12000, 4
	caller := mhc.CallerOf(t, local, shared, replica)
	var mu sync.Mutex
	seen := map[string]int{}

	cluster.Parallel(t, writes, 2, func(t cluster.T, i int) {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		check := mhc.Healthy(random, mhc.Versions[i%2], "differential", "workers")
		check.Cluster = "a"
		check = edited(random, check, 5)
		var old *mhc.Check
		var oldJSON []byte
		var oldHub *clusterv1.MachineHealthCheck
		if i%4 >= 2 {
			old, oldJSON, oldHub = new(check), check.JSON(), hub(t, check.Kind, check.JSON())
			check = edited(random, check, 3)
		}
		story := []any{"write %d\nnew: %s\nold: %s", i, check.JSON(), oldJSON}

		theirs := hub(t, check.Kind, check.JSON())
		require.NoError(t, new(capi.MachineHealthCheck).Default(t.Context(), theirs))
		fresh, unchanged := upstreamFaults(t, theirs, oldHub)
		if check.Kind == mhc.V1Beta1 && check.Limit == nil {
			theirs.Spec.Remediation.TriggerIf.UnhealthyLessThanOrEqualTo = new(intstr.FromString("100%"))
		}
		defaulted := caller.Default(t, check, oldJSON)
		require.Equal(t, theirs, hub(t, check.Kind, defaulted), story...)

		response := caller.Ask(t, "validate", check.Kind, check.Review(defaulted, oldJSON))
		var ours []string
		if !response.Allowed {
			for _, cause := range response.Result.Details.Causes {
				ours = append(ours, ruleName.FindStringSubmatch(cause.Message)[1])
			}
		}
		require.ElementsMatch(t, append(fresh, extraFaults(check, old)...), ours, story...)

		mu.Lock()
		defer mu.Unlock()
		for _, rule := range ours {
			seen[rule]++
		}
		seen["(excused)"] += len(unchanged)
		if response.Allowed {
			seen["(allowed)"]++
		}
	})

	t.Log(seen)
	assert.Len(t, seen, 13+2, "the generator misses a denial")
	assert.GreaterOrEqual(t, slices.Min(slices.Collect(maps.Values(seen))), 20)
}
