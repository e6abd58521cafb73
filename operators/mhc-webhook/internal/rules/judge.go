package rules

import (
	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/pkg/annotation"
)

// Judge returns all that is wrong with c. old is nil for a create, and
// lookup is nil if other objects are not to be looked at.
func (p *Policy) Judge(c, old *api.Check, lookup Lookup) []Finding {
	// Every fault would be let through, and warnings are for whoever edits the spec.
	if old != nil && old.Equal(&c.Spec) {
		return nil
	}
	j := judgement{Check: c, policy: p, old: old}
	if old != nil && old.ClusterName != c.ClusterName {
		j.report(forbidden(clusterNameChanged, api.ClusterNamePath, "field is immutable"), false)
	}
	scope, selectorWorks := j.selector()
	j.checksAndRemediation()
	if selectorWorks {
		j.reach(scope)
		if lookup != nil {
			j.related(lookup(c, scope))
		}
	}
	return j.findings
}

// JudgeEmbedded is Judge for a health check in a ClusterClass or a topology, whose selector Cluster API adds.
func (p *Policy) JudgeEmbedded(c *api.Check) []Finding {
	j := judgement{Check: c, policy: p}
	j.checksAndRemediation()
	return j.findings
}

func (j *judgement) checksAndRemediation() {
	j.startup()
	j.conditions()
	j.limit()
	j.unlimited()
	j.unhealthyRange()
	j.template()
}

type judgement struct {
	*api.Check
	old      *api.Check
	policy   *Policy
	findings []Finding
}

// report gives a finding its level. unchanged says that the write leaves the field as it was.
func (j *judgement) report(f Finding, unchanged bool) {
	f.Level, f.Detail = j.policy.Levels.Of(f.Rule), shorten(f.Detail, maxDetailLength)
	if f.Level == Deny {
		if reason := j.exemption(f.Rule, unchanged); reason != "" {
			f.Detail = f.Rule.Name + " is let through, as " + reason + ": " + f.Detail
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

// exemption says why a denial is let through, if it is. Old faults are ratcheted. The topology
// controller and clusterctl move would stall on a denial that Cluster API does not make.
func (j *judgement) exemption(rule *Rule, unchanged bool) string {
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
