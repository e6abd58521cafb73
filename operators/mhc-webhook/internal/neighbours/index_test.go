package neighbours

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

const clusterLabel = string(annotation.ClusterName)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newCheck(namespace, cluster, name string, selector *metav1.LabelSelector) *healthCheck {
	check := &healthCheck{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	check.Spec.ClusterName, check.Spec.Selector = cluster, *selector
	return check
}

func (c *healthCheck) view() *mhc.Check {
	return &mhc.Check{Namespace: c.Namespace, Name: c.Name, Spec: mhc.Spec{ClusterName: c.Spec.ClusterName, Selector: c.Spec.Selector}}
}

// world is the slow and plain way: it scans, with apimachinery's selectors.
type world struct {
	machines map[string]*served.Meta
	checks   map[string]*healthCheck
}

func (w world) matched(check *healthCheck) (names []string) {
	selector, _ := metav1.LabelSelectorAsSelector(metav1.CloneSelectorAndAddLabel(&check.Spec.Selector, clusterLabel, check.Spec.ClusterName))
	for name, machine := range w.machines {
		if machine != nil && machine.Namespace == check.Namespace && selector.Matches(labels.Set(machine.Labels)) {
			names = append(names, name)
		}
	}
	return names
}

func (w world) survey(check *healthCheck) rules.Survey {
	matched := w.matched(check)
	all := w.matched(newCheck(check.Namespace, check.Spec.ClusterName, "", &metav1.LabelSelector{}))
	survey := rules.Survey{Machines: len(all), Matched: len(matched)}
	for _, key := range slices.Sorted(maps.Keys(w.checks)) {
		other := w.checks[key]
		if other == nil || other.Name == check.Name || other.Namespace != check.Namespace || other.Spec.ClusterName != check.Spec.ClusterName {
			continue
		}
		equal := mhc.TermsOf(&other.Spec.Selector, other.Spec.ClusterName).Identity() == mhc.TermsOf(&check.Spec.Selector, check.Spec.ClusterName).Identity()
		shared := slices.ContainsFunc(w.matched(other), func(name string) bool { return slices.Contains(matched, name) })
		if (equal || shared) && len(survey.Overlaps) < maxOverlaps {
			survey.Overlaps = append(survey.Overlaps, rules.Overlap{Name: other.Name, EqualSelector: equal})
		}
	}
	return survey
}

func TestW12_W13_W14_TheIndexAgreesWithAScanThroughAnyChanges(t *testing.T) {
	random, index := rand.New(rand.NewPCG(1, 2)), newIndex()
	w := world{map[string]*served.Meta{}, map[string]*healthCheck{}}
	place := func() string { return pick(random, "a", "a", "a", "a", "b") }
	value := func() string { return pick(random, "", "a", "b", "c", "d", "e") }
	randomCheck := func() *healthCheck {
		selector := &metav1.LabelSelector{MatchLabels: pick(random, nil, map[string]string{pick(random, "x", "y", clusterLabel): value()})}
		for range random.IntN(3) {
			expression := metav1.LabelSelectorRequirement{Key: pick(random, "x", "y", "z", clusterLabel), Operator: pick(random, metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist)}
			if random.IntN(3) > 0 {
				expression.Operator, expression.Values = pick(random, metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn), []string{value(), value()}
			}
			selector.MatchExpressions = append(selector.MatchExpressions, expression)
		}
		return newCheck(place(), place(), fmt.Sprint("check-", random.IntN(8)), selector)
	}
	setMachine := func(name string, machine *served.Meta) {
		index.machineChanged(served.Change[*served.Meta]{Old: w.machines[name], New: machine})
		w.machines[name] = machine
	}
	setCheck := func(name string, check *healthCheck) {
		index.checkChanged(served.Change[*healthCheck]{Old: w.checks[name], New: check})
		w.checks[name] = check
	}

	for step := range 600 {
		for range 4 {
			machine := &served.Meta{ObjectMeta: metav1.ObjectMeta{
				Namespace: place(), Name: fmt.Sprint(random.IntN(400)), Labels: map[string]string{clusterLabel: place(), "x": value(), pick(random, "y", "z"): value()},
			}}
			setMachine(served.KeyOf(machine).String(), pick(random, machine, machine, machine, nil))
		}
		check := randomCheck()
		require.Equal(t, w.survey(check), index.survey(check.view()), "step %d: %+v", step, check.Spec)
		setCheck(served.KeyOf(check).String(), pick(random, check, check, nil))
	}
	require.Greater(t, len(index.clusters[clusterKey{"a", "a"}].slots), 2*wordSize)

	for name := range w.machines {
		setMachine(name, nil)
	}
	for name := range w.checks {
		setCheck(name, nil)
	}
	assert.Empty(t, index.clusters)
}

func TestW12_EqualSelectors(t *testing.T) {
	for _, row := range []struct {
		first, second string
		equal         bool
	}{
		{"a=1,b=2", "b in (2),a=1", true},
		{"a in (1,2)", "a in (2,1),cluster.x-k8s.io/cluster-name=c", true},
		{"a", "a,a,cluster.x-k8s.io/cluster-name", true},
		{"a", "a=", false},
		{"a", "!a", false},
		{"a in (1)", "a notin (1)", false},
		{"a=1", "a=1,b=2", false},
	} {
		first, err := metav1.ParseToLabelSelector(row.first)
		require.NoError(t, err)
		second, err := metav1.ParseToLabelSelector(row.second)
		require.NoError(t, err)
		index := newIndex()
		index.checkChanged(served.Change[*healthCheck]{New: newCheck("n", "c", "first", first)})
		assert.Equal(t, row.equal, len(index.survey(newCheck("n", "c", "second", second).view()).Overlaps) == 1, "%+v", row)
	}
}
