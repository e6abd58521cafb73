package rules

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// maxOverlaps is how many other checks are named for one.
const maxOverlaps = 3

// Lookup compares a check with the other objects of its namespace and cluster.
// If it cannot tell, it returns the zero value, on which no rule fires.
type Lookup func(*api.Check, api.Scope) Related

// Related says how a selector relates to its cluster.
type Related struct {
	HasMachines bool
	Matched     int
	Overlaps    []Overlap
	// Detailed lets findings name other checks and count Machines. Admission
	// leaves it unset, because any pod can call the webhook.
	Detailed bool
}

// Overlap is another MachineHealthCheck that watches the same Machines.
type Overlap struct {
	Name          string
	EqualSelector bool
}

// Overlaps finds the others that have the selector of the check called name, or match one of its Machines.
func Overlaps(name string, scope api.Scope, matched []labels.Set, others []*api.MachineHealthCheck) (overlaps []Overlap) {
	// The Machines of one pool mostly have the same labels.
	matched = slices.CompactFunc(slices.Clone(matched), maps.Equal)
	for _, other := range others {
		if other.Scope == nil || other.Name == name {
			continue
		}
		equal := other.Scope.Identity == scope.Identity
		if equal || slices.ContainsFunc(matched, func(machine labels.Set) bool { return other.Scope.Matches(machine) }) {
			overlaps = append(overlaps, Overlap{Name: other.Name, EqualSelector: equal})
		}
		if len(overlaps) == maxOverlaps {
			break
		}
	}
	return overlaps
}

func (j *judgement) related(related Related) {
	for _, other := range related.Overlaps {
		relation := "matches some of the same Machines as"
		if other.EqualSelector {
			relation = "equals that of"
		}
		name := "another MachineHealthCheck"
		if related.Detailed {
			name = fmt.Sprintf("MachineHealthCheck %q", other.Name)
		}
		detail := relation + " " + name + ", and either one can remediate regardless of the other's limit"
		j.report(invalid(overlap, api.SelectorPath, j.Selector, detail), j.sameSelector())
		if !related.Detailed {
			break
		}
	}
	if related.HasMachines && related.Matched == 0 {
		detail := fmt.Sprintf("matches none of the Machines of cluster %.63q; compare it with their labels", j.ClusterName)
		j.report(invalid(noMachines, api.SelectorPath, j.Selector, detail), j.sameSelector())
	}
	amount, valid := j.Amount()
	partial := valid && amount.IsPercent && amount.Value > 0 && amount.Value < api.Everything.Value
	if j.Range == "" && partial && related.Matched > 0 && amount.Value*related.Matched < api.Everything.Value {
		machines := "matching Machines"
		if related.Detailed {
			machines = fmt.Sprint(related.Matched, " ", machines)
		}
		j.reportLimit(limitRoundsToZero, fmt.Sprintf("%d%% of the %s rounds down to 0, so none is remediated; use a number or a higher percentage", amount.Value, machines))
	}
}
