package rules

import (
	"fmt"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
)

// Neighbours knows the other objects of a MachineHealthCheck's namespace and cluster.
type Neighbours interface {
	// Survey is given a check whose selector parses. It returns the zero
	// Survey, on which no rule fires, if it cannot tell.
	Survey(*mhc.Check) Survey
}

// Survey says how a selector relates to its cluster.
type Survey struct {
	Machines, Matched int
	Overlaps          []Overlap
}

// Overlap is another MachineHealthCheck that watches the same Machines.
type Overlap struct {
	Name          string
	EqualSelector bool
}

func (j *judgement) neighbours(neighbours Neighbours) {
	survey := neighbours.Survey(j.Check)
	for _, other := range survey.Overlaps {
		relation := "matches some of the same Machines as"
		if other.EqualSelector {
			relation = "equals that of"
		}
		detail := fmt.Sprintf("%s MachineHealthCheck %q, and either one can remediate regardless of the other's limit", relation, other.Name)
		j.report(invalid(overlap, mhc.SelectorPath, j.Selector, detail), j.sameSelector())
	}
	if survey.Machines > 0 && survey.Matched == 0 {
		detail := fmt.Sprintf("matches none of the %d Machines of cluster %.63q; compare it with their labels", survey.Machines, j.ClusterName)
		j.report(invalid(noMachines, mhc.SelectorPath, j.Selector, detail), j.sameSelector())
	}
	amount, valid := j.Amount()
	partial := valid && amount.IsPercent && amount.Value > 0 && amount.Value < mhc.Everything.Value
	if j.Range == "" && partial && survey.Matched > 0 && amount.Value*survey.Matched < mhc.Everything.Value {
		j.reportLimit(limitRoundsToZero, fmt.Sprintf("%d%% of the %d matching Machines rounds down to 0, so none is remediated; use a number or a higher percentage", amount.Value, survey.Matched))
	}
}
