package mhc

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/annotation"
)

// Term is one demand of a selector: that a label has one of Values, or any
// value if there are none, or the opposite.
type Term struct {
	Key     string
	Values  []string
	Negated bool
}

// TermOf restates an expression that parses.
func TermOf(expression metav1.LabelSelectorRequirement) Term {
	return Term{
		Key:     expression.Key,
		Values:  slices.Compact(slices.Sorted(slices.Values(expression.Values))),
		Negated: expression.Operator == metav1.LabelSelectorOpNotIn || expression.Operator == metav1.LabelSelectorOpDoesNotExist,
	}
}

// Accepts reports whether a label with this value, or the lack of it, meets the term.
func (t Term) Accepts(value string, present bool) bool {
	return t.Negated != (present && (len(t.Values) == 0 || slices.Contains(t.Values, value)))
}

// ExcludesCluster reports whether the term rules out every Machine of a cluster.
func (t Term) ExcludesCluster(name string) bool {
	return t.Key == string(annotation.ClusterName) && !t.Accepts(name, true)
}

// Terms is a selector as it acts on the Machines of its cluster.
type Terms []Term

// TermsOf restates a selector that parses. Cluster API sets the cluster label
// in matchLabels itself, so terms that only repeat it are left out.
func TermsOf(selector *metav1.LabelSelector, cluster string) Terms {
	terms := make(Terms, 0, len(selector.MatchLabels)+len(selector.MatchExpressions))
	for key, value := range selector.MatchLabels {
		if key != string(annotation.ClusterName) {
			terms = append(terms, Term{Key: key, Values: []string{value}})
		}
	}
	for _, expression := range selector.MatchExpressions {
		if term := TermOf(expression); term.Key != string(annotation.ClusterName) || term.ExcludesCluster(cluster) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Match reports whether labels meet every term.
func (terms Terms) Match(labels map[string]string) bool {
	for _, term := range terms {
		if value, present := labels[term.Key]; !term.Accepts(value, present) {
			return false
		}
	}
	return true
}

// Identity is the same for selectors that differ only in spelling and order.
func (terms Terms) Identity() string {
	parts := make([]string, len(terms))
	for i, term := range terms {
		parts[i] = term.Key
		if len(term.Values) > 0 {
			parts[i] += "=" + strings.Join(term.Values, ",")
		}
		if term.Negated {
			parts[i] = "!" + parts[i]
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " ")
}

// SelectorError says why a selector does not parse. Unlike the parser, which
// walks a map, it names the same fault each time.
func SelectorError(selector *metav1.LabelSelector) error {
	_, err := metav1.LabelSelectorAsSelector(selector)
	if err == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		if _, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchLabels: map[string]string{key: selector.MatchLabels[key]}}); err != nil {
			return err
		}
	}
	return err
}
