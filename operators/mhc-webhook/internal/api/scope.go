package api

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/pkg/annotation"
)

// ClusterLabel is what Cluster API finds a cluster's Machines by.
const ClusterLabel = string(annotation.ClusterName)

// Scope is a selector as it acts on the Machines of its cluster.
type Scope struct {
	labels.Selector
	// Identity is the same for selectors that differ only in spelling and order.
	Identity string
}

// ScopeOf parses a selector. Cluster API sets the cluster label in matchLabels
// itself, so requirements that only repeat it are left out.
func ScopeOf(selector *metav1.LabelSelector, cluster string) (Scope, error) {
	parsed, err := parseSelector(selector)
	if err != nil {
		return Scope{}, err
	}
	requirements, _ := parsed.Requirements()
	requirements = slices.DeleteFunc(requirements, func(r labels.Requirement) bool {
		return r.Key() == ClusterLabel && (r.Operator() == selection.Equals || r.Matches(labels.Set{ClusterLabel: cluster}))
	})
	terms := make([]string, len(requirements))
	for i, requirement := range requirements {
		operator := requirement.Operator()
		if operator == selection.Equals {
			operator = selection.In
		}
		values := requirement.ValuesUnsorted()
		slices.Sort(values)
		terms[i] = requirement.Key() + " " + string(operator) + " " + strings.Join(slices.Compact(values), ",")
	}
	slices.Sort(terms)
	return Scope{labels.NewSelector().Add(requirements...), strings.Join(slices.Compact(terms), ";")}, nil
}

// MachineKeys are what an index files a Machine under: its cluster's name, and that name with each other label.
func MachineKeys(machine map[string]string) []string {
	keys := []string{machine[ClusterLabel]}
	for key, value := range machine {
		if key != ClusterLabel {
			keys = append(keys, machineKey(machine[ClusterLabel], key, value))
		}
	}
	return keys
}

// MachineKey returns one of the MachineKeys that every Machine has which the selector matches.
func (s *Spec) MachineKey() string {
	for _, key := range slices.Sorted(maps.Keys(s.Selector.MatchLabels)) {
		if key != ClusterLabel {
			return machineKey(s.ClusterName, key, s.Selector.MatchLabels[key])
		}
	}
	return s.ClusterName
}

func machineKey(cluster, key, value string) string { return cluster + " " + key + "=" + value }

func isInvalidValue(value string) bool { return len(validation.IsValidLabelValue(value)) > 0 }

// ExcludesCluster reports whether an expression rules out every Machine of a cluster.
func ExcludesCluster(expression metav1.LabelSelectorRequirement, cluster string) bool {
	if expression.Key != ClusterLabel {
		return false
	}
	parsed, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{expression}})
	return err == nil && !parsed.Matches(labels.Set{ClusterLabel: cluster})
}

// parseSelector names the same fault each time, unlike apimachinery's parser, which walks a map.
func parseSelector(selector *metav1.LabelSelector) (labels.Selector, error) {
	// That parser also names every invalid value of an expression, in quadratic time.
	for _, expression := range selector.MatchExpressions {
		if i := slices.IndexFunc(expression.Values, isInvalidValue); i >= 0 {
			_, err := labels.NewRequirement(expression.Key, selection.In, expression.Values[i:i+1])
			return nil, err
		}
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err == nil {
		return parsed, nil
	}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		if _, err := labels.NewRequirement(key, selection.Equals, []string{selector.MatchLabels[key]}); err != nil {
			return nil, err
		}
	}
	return nil, err
}
