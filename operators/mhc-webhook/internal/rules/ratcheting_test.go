package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

const (
	fromTopology = `metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}`
	fromMove     = "metadata: {ownerReferences: [{apiVersion: v1, kind: Secret}, {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}]}"
	otherOwners  = "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Cluster}, {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet}]}"
)

// strictest denies all that can be denied, but for the lack of a limit, which the clean object has.
func strictest(t *testing.T) *rules.Policy {
	p := policy(t)
	for _, rule := range rules.All {
		if !rule.Fixed && rule.Name != "no-limit" {
			p.Levels[rule.Name] = rules.Deny
		}
	}
	return p
}

func summary(findings []rules.Finding) (lines []string) {
	for _, finding := range findings {
		lines = append(lines, string(finding.Level)+" "+finding.Rule.Name+" "+finding.Field)
	}
	return lines
}

func TestEveryFaultCanBeLetThrough(t *testing.T) {
	test := func(t *testing.T, version *api.Version, patch string, row row) {
		p := strictest(t)
		view := func(more ...string) *api.Check { return apitest.View(t, version, append([]string{patch}, more...)...) }
		faults := p.Judge(view(), nil, row.lookup)
		var unchanged, owned []string
		for _, fault := range faults {
			require.Equal(t, rules.Deny, fault.Level)
			unchanged = append(unchanged, "warn excused "+fault.Field)
			if fault.Rule.Fixed {
				owned = append(owned, summary([]rules.Finding{fault})...)
			} else {
				owned = append(owned, "warn excused "+fault.Field)
			}
		}

		// The write changes a field that is not at fault.
		old := view(startup(77)[version])
		if len(faults) > 0 && faults[0].Field == version.Startup {
			old = view(limit("7")[version])
		}
		assert.Equal(t, unchanged, summary(p.Judge(view(), old, row.lookup)))
		assert.Empty(t, p.Judge(view("metadata: {finalizers: [a]}"), view(), row.lookup))

		clean := apitest.View(t, version, "spec: {selector: {matchLabels: {before: x}}}")
		assert.Equal(t, summary(faults), summary(p.Judge(view(fromMove), clean, row.lookup)), "a new fault, and an owner counts only on create")
		assert.Equal(t, summary(faults), summary(p.Judge(view(otherOwners), nil, row.lookup)))
		assert.Equal(t, owned, summary(p.Judge(view(fromMove), nil, row.lookup)))
		assert.Equal(t, owned, summary(p.Judge(view(fromTopology), nil, row.lookup)))
		assert.Equal(t, owned, summary(p.Judge(view(fromTopology), clean, row.lookup)))
	}
	forEach(t, denials, test)
	forEach(t, warnings, test)
}

func TestWhatCountsAsUnchanged(t *testing.T) {
	for name, row := range map[string]struct {
		old, next edit
		want      rules.Level
	}{
		"a duration respelled":            {v1beta1("nodeStartupTimeout: 10s"), v1beta1("nodeStartupTimeout: 10000ms"), rules.Warn},
		"another short duration":          {startup(10), startup(11), rules.Deny},
		"zero to nearly zero":             {startup(0), v1beta1("nodeStartupTimeout: 1ms"), rules.Deny},
		"an entry moved":                  {nodes("A True -60"), nodes("B True 1", "A True -60"), rules.Warn},
		"an entry of another type":        {nodes("A True -60"), nodes("B True -60"), rules.Deny},
		"an entry from the other list":    {conditions(nil, []string{"A True -60"}), nodes("A True -60"), rules.Deny},
		"the last entry removed":          {conditions(nil, []string{"A True 60"}), nodes(), rules.Deny},
		"the selector is one field":       {onCluster("In", "[b]"), selector("{extra: x}", "[{key: pool, operator: Exists}, {key: cluster.x-k8s.io/cluster-name, operator: In, values: [b]}]"), rules.Deny},
		"empty values are absent":         {onCluster("DoesNotExist", "null"), onCluster("DoesNotExist", "[]"), rules.Warn},
		"the template is one field":       {template("name: a, kind: XTemplate"), template("name: b, kind: XTemplate"), rules.Deny},
		"a partial template's namespace":  {template("name: a, kind: XTemplate, namespace: other"), template("name: a, kind: XTemplate, namespace: team"), rules.Warn},
		"a namespace that we defaulted":   {template("apiVersion: x/v1, name: a, kind: X"), template("apiVersion: x/v1, name: a, kind: X, namespace: team"), rules.Warn},
		"a foreign template renamed":      {template(whole + ", namespace: other"), template("apiVersion: x.io/v1, kind: RebootTemplate, name: z, namespace: other"), rules.Deny},
		"a number against its own string": {limit("3"), limit(`"3"`), rules.Deny},
	} {
		t.Run(name, func(t *testing.T) {
			old := apitest.View(t, api.V1Beta1, `spec: {unhealthyRange: "[1-2]"}`, row.old[api.V1Beta1])
			findings := strictest(t).Judge(apitest.View(t, api.V1Beta1, row.next[api.V1Beta1]), old, nil)
			require.Len(t, findings, 1)
			assert.Equal(t, row.want, findings[0].Level)
		})
	}
}

func TestFlagsChangeLevels(t *testing.T) {
	backwards := inRange("[5-2]")[api.V1Beta2]
	judge := func(owner string, levels ...string) []string {
		return summary(policy(t, levels...).Judge(apitest.View(t, api.V1Beta2, backwards, owner), nil, nil))
	}
	assert.Equal(t, []string{"warn range-invalid " + api.V1Beta2.Range}, judge("", "range-invalid=off", "range-invalid=warn"))
	assert.Empty(t, judge("", "range-invalid=off"))
	assert.Empty(t, judge(fromTopology, "excused=off"))

	for flag, message := range map[string]string{
		"overlaps=off": `no rule is named "overlaps"`, "overlap": "write overlap=deny", "overlap=error": "write overlap=deny",
		"selector-invalid=off": "fixed", "selector-empty=off": "fixed", "selector-other-cluster=off": "fixed",
		"cluster-name-changed=warn": "fixed", "startup-too-short=warn": "fixed", "limit-invalid=warn": "fixed",
	} {
		assert.ErrorContains(t, rules.Levels{}.Set(flag), message)
	}
}

// The check command relies on this.
func TestNoVerdictDependsOnADefault(t *testing.T) {
	test := func(t *testing.T, version *api.Version, patch string, row row) {
		p := strictest(t)
		p.MinStartup = api.DefaultStartup
		bare := apitest.View(t, version, "metadata: {labels: null}", spelled("nodeStartupTimeout: null, maxUnhealthy: null", "checks: {nodeStartupTimeoutSeconds: null}")[version], patch)
		assert.Equal(t, summary(p.Judge(apitest.View(t, version, patch), nil, row.lookup)), summary(p.Judge(bare, nil, row.lookup)))
	}
	forEach(t, denials, test)
	forEach(t, warnings, test)
}
