package rules

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// ObjectFinding is a finding on a stored object.
type ObjectFinding struct {
	Kind, Name string
	Finding
}

// Audit judges the checks and Machines of one namespace.
func (p *Policy) Audit(checks []*api.Check, machines []metav1.ObjectMeta) (findings []ObjectFinding) {
	index := map[string][]*metav1.ObjectMeta{}
	for i := range machines {
		if skippedBy(&machines[i]) == "" {
			for _, key := range api.MachineKeys(machines[i].Labels) {
				index[key] = append(index[key], &machines[i])
			}
		}
	}
	coveredBy, matched, byCluster := map[string][]string{}, map[string][]labels.Set{}, map[string][]*api.MachineHealthCheck{}
	for _, check := range checks {
		scope, err := api.ScopeOf(&check.Selector, check.ClusterName)
		if err != nil {
			continue
		}
		byCluster[check.ClusterName] = append(byCluster[check.ClusterName], &api.MachineHealthCheck{ObjectMeta: metav1.ObjectMeta{Name: check.Name}, Scope: &scope})
		for _, machine := range index[check.MachineKey()] {
			if scope.Matches(labels.Set(machine.Labels)) {
				coveredBy[machine.Name] = append(coveredBy[machine.Name], check.Name)
				matched[check.Name] = append(matched[check.Name], machine.Labels)
			}
		}
	}

	lookup := func(check *api.Check, scope api.Scope) Related {
		return Related{
			HasMachines: len(index[check.ClusterName]) > 0, Matched: len(matched[check.Name]), Detailed: true,
			Overlaps: Overlaps(check.Name, scope, matched[check.Name], byCluster[check.ClusterName]),
		}
	}
	for _, check := range checks {
		for _, finding := range p.judgeStored(*check, len(matched[check.Name]), lookup) {
			findings = append(findings, ObjectFinding{api.Kind, check.Name, finding})
		}
	}
	for i := range machines {
		for _, finding := range p.judgeMachine(&machines[i], coveredBy[machines[i].Name]) {
			findings = append(findings, ObjectFinding{api.MachineKind.Kind, machines[i].Name, finding})
		}
	}
	return findings
}

func (p *Policy) judgeStored(check api.Check, matched int, lookup Lookup) []Finding {
	// Every stored check has a Cluster as its owner, and there is no write to let through.
	check.OwnedByCluster, check.Labels = false, nil
	j := judgement{Check: &check, policy: p, findings: p.Judge(&check, nil, lookup)}
	// A range blocks also while too few Machines are unhealthy, or none.
	if check.Status.Blocked && check.Status.Unhealthy > 0 {
		path := check.Version.Limit
		if check.Range != "" {
			path = check.Version.Range
		}
		detail := fmt.Sprintf("is blocking remediation now: %d of its %d Machines are unhealthy or have not started", check.Status.Unhealthy, matched)
		j.report(forbidden(remediationBlocked, path, detail), false)
	}
	return j.findings
}

func (p *Policy) judgeMachine(machine *metav1.ObjectMeta, coveredBy []string) []Finding {
	j := judgement{Check: new(api.Check), policy: p}
	switch annotation := skippedBy(machine); {
	case machine.DeletionTimestamp != nil:
	case annotation != "":
		j.report(forbidden(machineUncovered, "metadata.annotations", "no MachineHealthCheck covers it while it has "+annotation), false)
	case len(coveredBy) == 0:
		detail := fmt.Sprintf("no MachineHealthCheck of cluster %q matches it, so it is never remediated", machine.Labels[api.ClusterLabel])
		j.report(forbidden(machineUncovered, "metadata.labels", detail), false)
	case len(coveredBy) > 1:
		detail := fmt.Sprintf("%d MachineHealthChecks match it: %s", len(coveredBy), strings.Join(coveredBy, ", "))
		j.report(forbidden(machineShared, "metadata.labels", detail), false)
	}
	return j.findings
}

// skippedBy returns the annotation for which Cluster API leaves a Machine out of every check, if it has one.
func skippedBy(machine *metav1.ObjectMeta) string {
	for _, key := range []string{clusterv1.MachineSkipRemediationAnnotation, clusterv1.PausedAnnotation} {
		if metav1.HasAnnotation(*machine, key) {
			return key
		}
	}
	return ""
}
