package rules

import (
	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/pkg/annotation"
)

// Judge returns all that is wrong with c. old is nil for a create, and
// neighbours is nil if other objects are not to be looked at.
func (p *Policy) Judge(c, old *mhc.Check, neighbours Neighbours) []Finding {
	// Every fault would be excused, and warnings are for whoever edits the spec.
	if old != nil && old.Equal(&c.Spec) {
		return nil
	}
	j := judgement{Check: c, policy: p, old: old}
	if old != nil && old.ClusterName != c.ClusterName {
		j.report(forbidden(clusterNameChanged, mhc.ClusterNamePath, "field is immutable"), false)
	}
	selectorWorks := j.selector()
	j.startup()
	j.conditions()
	j.limit()
	j.unhealthyRange()
	j.template()
	if selectorWorks {
		j.reach()
		if neighbours != nil {
			j.neighbours(neighbours)
		}
	}
	return j.findings
}

type judgement struct {
	*mhc.Check
	old      *mhc.Check
	policy   *Policy
	findings []Finding
}

// report gives a finding its level. unchanged says that the write leaves the field as it was.
func (j *judgement) report(f Finding, unchanged bool) {
	f.Level = j.policy.Levels.Of(f.Rule)
	if f.Level == Deny {
		if excuse := j.excuse(f.Rule, unchanged); excuse != "" {
			f.Detail = f.Rule.Name + " is let through, as " + excuse + ": " + f.Detail
			f.Rule, f.Level = excused, Warn
			if j.policy.Levels.Of(excused) == Off {
				return
			}
		}
	}
	if f.Level != Off {
		j.findings = append(j.findings, f)
	}
}

// excuse spares old faults, and the writes of the topology controller and of
// clusterctl move, which would stall on a denial that Cluster API does not make.
func (j *judgement) excuse(rule *Rule, unchanged bool) string {
	_, fromTopology := j.Labels[string(annotation.TopologyOwned)]
	switch {
	case unchanged:
		return "the field is unchanged"
	case rule.Fixed:
		return ""
	case fromTopology:
		return "a ClusterClass sets it"
	case j.old == nil && j.OwnedByCluster:
		return "a Cluster owns it"
	}
	return ""
}
