package rules_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

// An edit is a merge patch to a clean object, for each version that can say it.
type edit map[*api.Version]string

func both(patch string) edit   { return edit{api.V1Beta1: patch, api.V1Beta2: patch} }
func v1beta1(spec string) edit { return edit{api.V1Beta1: "spec: {" + spec + "}"} }
func v1beta2(spec string) edit { return edit{api.V1Beta2: "spec: {" + spec + "}"} }

func spelled(first, second string) edit {
	return edit{api.V1Beta1: "spec: {" + first + "}", api.V1Beta2: "spec: {" + second + "}"}
}

func selector(labels, expressions string) edit {
	return both("spec: {selector: {matchLabels: " + labels + ", matchExpressions: " + expressions + "}}")
}

func onCluster(operator, values string) edit {
	return selector("{}", "[{key: pool, operator: Exists}, {key: cluster.x-k8s.io/cluster-name, operator: "+operator+", values: "+values+"}]")
}

func startup(seconds int) edit {
	return spelled(fmt.Sprintf("nodeStartupTimeout: %ds", seconds), fmt.Sprintf("checks: {nodeStartupTimeoutSeconds: %d}", seconds))
}

func trigger(limit, bounds string) edit {
	return spelled("maxUnhealthy: "+limit+", unhealthyRange: "+bounds,
		"remediation: {triggerIf: {unhealthyLessThanOrEqualTo: "+limit+", unhealthyInRange: "+bounds+"}}")
}

func limit(value string) edit   { return trigger(value, "null") }
func inRange(value string) edit { return trigger("null", `"`+value+`"`) }

func template(fields string) edit {
	return spelled("remediationTemplate: {"+fields+"}", "remediation: {templateRef: {"+fields+"}}")
}

// conditions takes each list as entries of "type status seconds".
func conditions(nodes, machines []string) edit {
	list := func(entries []string, timeout string) string {
		var parts []string
		for _, entry := range entries {
			words := strings.Fields(entry)
			parts = append(parts, fmt.Sprintf("{type: %s, status: %q, "+timeout+"}", words[0], words[1], words[2]))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return spelled("unhealthyConditions: "+list(nodes, "timeout: %ss")+", unhealthyMachineConditions: "+list(machines, "timeout: %ss"),
		"checks: {unhealthyNodeConditions: "+list(nodes, "timeoutSeconds: %s")+", unhealthyMachineConditions: "+list(machines, "timeoutSeconds: %s")+"}")
}

func nodes(entries ...string) edit { return conditions(entries, nil) }

func only(version *api.Version, e edit) edit { return edit{version: e[version]} }

// The paths are written out here, so that a wrong one in the product fails a test.
var paths = map[*api.Version]*strings.Replacer{
	api.V1Beta1: strings.NewReplacer("STARTUP", "spec.nodeStartupTimeout", "NODES", "spec.unhealthyConditions", "MACHINES", "spec.unhealthyMachineConditions",
		"TIMEOUT", "timeout", "LIMIT", "spec.maxUnhealthy", "RANGE", "spec.unhealthyRange", "TEMPLATE", "spec.remediationTemplate"),
	api.V1Beta2: strings.NewReplacer("STARTUP", "spec.checks.nodeStartupTimeoutSeconds", "NODES", "spec.checks.unhealthyNodeConditions",
		"MACHINES", "spec.checks.unhealthyMachineConditions", "TIMEOUT", "timeoutSeconds", "LIMIT", "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo",
		"RANGE", "spec.remediation.triggerIf.unhealthyInRange", "TEMPLATE", "spec.remediation.templateRef"),
}

func lookupOf(related rules.Related) rules.Lookup {
	return func(*api.Check, api.Scope) rules.Related { return related }
}

type row struct {
	edit edit
	// want holds each finding as Kubernetes would print it, with * for any text.
	want   []string
	lookup rules.Lookup
}

func finds(e edit, want ...string) row { return row{edit: e, want: want} }

func (r row) among(machines, matched int, overlaps ...rules.Overlap) row {
	r.lookup = lookupOf(rules.Related{HasMachines: machines > 0, Matched: matched, Overlaps: overlaps, Detailed: true})
	return r
}

const whole = "apiVersion: x.io/v1, kind: RebootTemplate, name: x"

var denials = map[string]row{
	"clean":                      finds(both("")),
	"invalid selector, operator": finds(selector("{}", "[{key: a, operator: in}]"), `spec.selector: Invalid value: *"in" is not a valid label selector operator [selector-invalid]`),
	"invalid selector, the same fault each run": finds(selector("{-c: a, -a: a, -b: a}", "null"), `spec.selector: Invalid value: *key: Invalid value: "-a"*[selector-invalid]`),
	"empty selector":                        finds(selector("null", "[]"), "spec.selector: Required value: selector must not be empty [selector-empty]"),
	"selector names a cluster":              finds(selector("{cluster.x-k8s.io/cluster-name: b}", "null"), "spec.selector: Invalid value: *names another cluster*[selector-other-cluster]"),
	"selector names a cluster, its own":     finds(selector("{cluster.x-k8s.io/cluster-name: a}", "null")),
	"startup timeout, 29":                   finds(startup(29), "STARTUP: Invalid value: *must be at least 30s*[startup-too-short]"),
	"startup timeout, negative":             finds(startup(-60), "STARTUP: Invalid value: *must be at least 30s*[startup-too-short]"),
	"startup timeout, 29.9":                 finds(v1beta1("nodeStartupTimeout: 29.9s"), "STARTUP: *[startup-too-short]"),
	"startup timeout, 30":                   finds(startup(30)),
	"startup timeout, zero":                 finds(startup(0)),
	"limit spelling, quoted":                finds(limit(`"3"`), `LIMIT: Invalid value: "3": must be either an int or a percentage*[limit-invalid]`),
	"limit spelling, fraction":              finds(limit("2.5%"), "LIMIT: *[limit-invalid]"),
	"limit spelling, two signs":             finds(limit("5%%"), "LIMIT: *[limit-invalid]"),
	"limit spelling, plus":                  finds(limit("+5%")),
	"negative limit, number":                finds(limit("-1"), "LIMIT: Invalid value: -1: *[limit-negative]"),
	"negative limit, percentage":            finds(limit("-5%"), "LIMIT: Invalid value: *[limit-negative]"),
	"range, order":                          finds(inRange("[10-9]"), "RANGE: Invalid value: *[range-invalid]"),
	"range, size":                           finds(inRange("[0-4294967296]"), "RANGE: Invalid value: *[range-invalid]"),
	"range, past 64 bits":                   finds(inRange("[0-99999999999999999999]"), "RANGE: *[range-invalid]"),
	"range, widest":                         finds(inRange("[4294967295-4294967295]")),
	"range, shape is the schema's":          finds(inRange("5-2")),
	"cluster expression, In":                finds(onCluster("In", "[b]"), "spec.selector.matchExpressions[1]: Invalid value: *[selector-excludes-cluster]"),
	"cluster expression, NotIn":             finds(onCluster("NotIn", "[b, a]"), "spec.selector.matchExpressions[1]: *[selector-excludes-cluster]"),
	"cluster expression, DoesNotExist":      finds(onCluster("DoesNotExist", "[]"), "spec.selector.matchExpressions[1]: *[selector-excludes-cluster]"),
	"cluster expression, In with it":        finds(onCluster("In", "[b, a]")),
	"cluster expression, NotIn without it":  finds(onCluster("NotIn", "[b]")),
	"cluster expression, Exists":            finds(onCluster("Exists", "[]")),
	"cluster expression, only if it parses": finds(onCluster("DoesNotExist", "[a]"), "spec.selector: *[selector-invalid]"),
	"negative timeout": finds(only(api.V1Beta1, conditions([]string{"A True -1"}, []string{"A True -0.9", "B True -5"})),
		"NODES[0].TIMEOUT: Invalid value: *[timeout-negative]", "MACHINES[1].TIMEOUT: Invalid value: *[timeout-negative]"),
	"negative timeout, not in v1beta2": finds(only(api.V1Beta2, nodes("A True -1"))),
	"partial template": finds(only(api.V1Beta1, template("kind: RebootTemplate")),
		"TEMPLATE.apiVersion: Required value: *[template-incomplete]", "TEMPLATE.name: Required value: *[template-incomplete]"),
	"partial template, none is no template": finds(template("namespace: other")),
	"partial template, not in v1beta2":      finds(only(api.V1Beta2, template("name: x, namespace: other"))),
	"no conditions, machine entries only":   finds(conditions(nil, []string{"A True 5"})),
	"template namespace":                    finds(only(api.V1Beta1, template(whole+", namespace: other")), "TEMPLATE.namespace: Invalid value: *must match metadata.namespace; remove this field*[template-other-namespace]"),
	"template namespace, its own":           finds(template(whole + ", namespace: team")),
	"startup under a second":                finds(v1beta1("nodeStartupTimeout: 500ms"), "STARTUP: Invalid value: *must be at least 30s*[startup-cut-to-zero]"),
	"startup under a second, negative":      finds(v1beta1("nodeStartupTimeout: -1ns"), "STARTUP: *[startup-cut-to-zero]"),
}

var warnings = map[string]row{
	"zero limit, number":                                 finds(limit("0"), "LIMIT: *[never-remediates]"),
	"zero limit, percentage":                             finds(limit("0%"), "LIMIT: *[never-remediates]"),
	"zero limit, range":                                  finds(inRange("[0-0]"), "RANGE: *[never-remediates]"),
	"over 100%":                                          finds(limit("101%"), "LIMIT: *[limit-above-100]"),
	"over 100%, not for a number":                        finds(limit("101")),
	"limit beside a range":                               finds(trigger("100", `"[1-2]"`), "LIMIT: *RANGE is set*[limit-ignored]"),
	"limit beside a range, in place of limit-negative":   finds(trigger("-1", `"[1-2]"`), "LIMIT: *[limit-ignored]"),
	"limit beside a range, in place of never-remediates": finds(trigger("0", `"[1-2]"`), "LIMIT: *[limit-ignored]"),
	"limit beside a range, not for 100%":                 finds(trigger("100%", `"[1-2]"`)),
	"healthy condition, Ready":                           finds(nodes("Ready False 9", "Ready True 9"), "NODES[1]: *[condition-healthy]"),
	"healthy condition, pressure":                        finds(nodes("MemoryPressure False 9", "DiskPressure False 9", "PIDPressure False 9", "NetworkUnavailable False 9"), slices.Repeat([]string{"NODES[*[condition-healthy]"}, 4)...),
	"healthy condition, unhealthy states":                finds(nodes("DiskPressure True 9", "Custom False 9")),
	"node rules spare machine entries":                   finds(conditions(nil, []string{"DiskPressure False 9", "Ready false 0"})),
	"misspelt status":                                    finds(nodes("Ready false 9"), "NODES[0].status: *[status-misspelled]"),
	"Ready with no timeout":                              finds(nodes("Custom True 0", "Ready False 0"), "NODES[1].TIMEOUT: *[ready-timeout-zero]"),
	"Ready with no timeout, cut to zero":                 finds(only(api.V1Beta1, nodes("Ready False 0.9")), "NODES[0].TIMEOUT: *[ready-timeout-zero]"),
	"repeated condition":                                 finds(conditions([]string{"A True 1", "A False 1", "A True 2"}, []string{"A True 1", "A True 1"}), "NODES[2]: *entry 0*[condition-repeated]", "MACHINES[1]: *[condition-repeated]"),
	"startup only":                                       finds(v1beta2("checks: {unhealthyNodeConditions: null}"), "NODES: *[startup-only]"),
	"no conditions":                                      finds(only(api.V1Beta1, nodes()), "NODES: *no condition is checked*[conditions-missing]"),
	"expressions are checks":                             finds(v1beta2("checks: {unhealthyNodeConditions: null, unhealthyExpressions: [{expression: 'true'}]}")),
	"whole cluster":                                      finds(selector("null", "[{key: cluster.x-k8s.io/cluster-name, operator: Exists}]"), "spec.selector: *[whole-cluster]"),
	"whole cluster, not with a limit":                    finds(v1beta1("maxUnhealthy: 99%, selector: {matchLabels: {pool: null, cluster.x-k8s.io/cluster-name: a}}")),
	"whole cluster, not with a range":                    finds(v1beta1(`unhealthyRange: "[0-2]", selector: {matchLabels: {pool: null, cluster.x-k8s.io/cluster-name: a}}`)),
	"template kind":                                      finds(template("apiVersion: x.io/v1, kind: Reboot, name: x"), "TEMPLATE.kind: *[template-kind]"),
	"overlap":                                            finds(both(""), `spec.selector: *equals*"twin"*[overlap]`, `spec.selector: *same Machines*"wide"*[overlap]`).among(1, 1, rules.Overlap{Name: "twin", EqualSelector: true}, rules.Overlap{Name: "wide"}),
	"no Machines":                                        finds(both(""), "spec.selector: *none of the Machines*[no-machines]").among(3, 0),
	"rounding":                                           finds(limit("33%"), "LIMIT: *33% of the 3 *[limit-rounds-to-zero]").among(9, 3),
	"rounding, rounds to one":                            finds(limit("25%")).among(9, 4),
	"rounding, not with no match":                        finds(limit("25%")),
	"rounding, not with a range":                         finds(trigger("33%", `"[1-2]"`), "LIMIT: *[limit-ignored]").among(9, 3),
}

func policy(t *testing.T, levels ...string) *rules.Policy {
	p := rules.DefaultPolicy()
	for _, level := range levels {
		require.NoError(t, p.Levels.Set(level))
	}
	return p
}

func forEach(t *testing.T, rows map[string]row, test func(*testing.T, *api.Version, string, row)) {
	for name, row := range rows {
		for version, patch := range row.edit {
			t.Run(name+" "+version.Name, func(t *testing.T) { test(t, version, patch, row) })
		}
	}
}

func assertFinds(t *testing.T, version *api.Version, want []string, level rules.Level, findings []rules.Finding) {
	require.Len(t, findings, len(want), "%v", findings)
	for i, finding := range findings {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(paths[version].Replace(want[i])), `\*`, ".*")
		assert.Regexp(t, "^"+pattern+"$", finding.Error().Error())
		assert.Equal(t, level, finding.Level)
	}
}

func TestDenials(t *testing.T) {
	forEach(t, denials, func(t *testing.T, version *api.Version, patch string, row row) {
		assertFinds(t, version, row.want, rules.Deny, policy(t).Judge(apitest.View(t, version, patch), nil, nil))
	})
}

func TestWarnings(t *testing.T) {
	forEach(t, warnings, func(t *testing.T, version *api.Version, patch string, row row) {
		view, p := apitest.View(t, version, patch), policy(t, "whole-cluster=warn")
		assertFinds(t, version, row.want, rules.Warn, p.Judge(view, nil, row.lookup))
		assert.Empty(t, p.Judge(view, apitest.View(t, version, patch, "metadata: {labels: null}"), row.lookup), "the spec is unchanged")
	})
}

func TestWholeClusterIsOffByDefault(t *testing.T) {
	assert.Empty(t, policy(t).Judge(apitest.View(t, api.V1Beta2, warnings["whole cluster"].edit[api.V1Beta2]), nil, nil))
}

func TestAnAbsentLimitAndAHundredPercentAreAlikeToNoLimit(t *testing.T) {
	unlimited := []string{"LIMIT: Required value: *[no-limit]"}
	rows := map[string]row{
		"absent": finds(limit("null"), unlimited...), "100%": finds(limit("100%"), unlimited...),
		"99%": finds(limit("99%")), "a number": finds(limit("100")), "a range": finds(inRange("[0-3]")),
	}
	forEach(t, rows, func(t *testing.T, version *api.Version, patch string, row row) {
		view := apitest.View(t, version, patch)
		assert.Empty(t, policy(t).Judge(view, nil, nil), "it is off by default")
		assertFinds(t, version, row.want, rules.Deny, policy(t, "no-limit=deny").Judge(view, nil, nil))
		assert.NotContains(t, fmt.Sprint(summary(policy(t, "no-limit=deny").Judge(view, apitest.View(t, version, patch, startup(77)[version]), nil))), "deny")
	})
}

func TestAdmissionNamesNoOtherObjectAndCountsNoMachine(t *testing.T) {
	related := rules.Related{HasMachines: true, Matched: 7, Overlaps: []rules.Overlap{{Name: "secret"}, {Name: "secret-too"}}}
	findings := policy(t).Judge(apitest.View(t, api.V1Beta2, limit("10%")[api.V1Beta2]), nil, lookupOf(related))
	assertFinds(t, api.V1Beta2, []string{"*another MachineHealthCheck*[overlap]", "*10% of the matching Machines*[limit-rounds-to-zero]"}, rules.Warn, findings)
	assert.NotRegexp(t, "secret|7", findings[0].Warning()+findings[1].Warning())
}

func TestClusterNameIsImmutableWithNoExemption(t *testing.T) {
	for version := range paths {
		moved := apitest.View(t, version, "spec: {clusterName: b}", fromTopology)
		assertFinds(t, version, []string{"spec.clusterName: Forbidden: field is immutable [cluster-name-changed]"}, rules.Deny, policy(t).Judge(moved, apitest.View(t, version), nil))
	}
}

func TestTheShortestStartupTimeoutIsAFlag(t *testing.T) {
	p := policy(t)
	for minimum, want := range map[time.Duration][]string{0: nil, 5 * time.Second: nil, time.Minute: {"STARTUP: *must be at least 60s*"}} {
		p.MinStartup = minimum
		require.NoError(t, p.Validate())
		assertFinds(t, api.V1Beta2, want, rules.Deny, p.Judge(apitest.View(t, api.V1Beta2, startup(5)[api.V1Beta2]), nil, nil))
	}
	for _, p.MinStartup = range []time.Duration{-time.Second, 1500 * time.Millisecond, 11 * time.Minute} {
		assert.ErrorContains(t, p.Validate(), "--min-node-startup-timeout")
	}
}

func TestAWarningIsOneShortLineFromFieldToName(t *testing.T) {
	long := strings.Repeat("é\\n", 200)
	findings := policy(t).Judge(
		apitest.View(t, api.V1Beta1, fromTopology, `spec: {unhealthyConditions: [{type: a, status: "`+long+`"}], remediationTemplate: {kind: "`+long+`"}}`),
		nil, lookupOf(rules.Related{Detailed: true, Overlaps: []rules.Overlap{{Name: strings.Repeat("é", 253)}, {Name: "a" + strings.Repeat("é", 253)}}}))
	require.Len(t, findings, 6)
	for _, finding := range findings {
		line := finding.Warning()
		assert.Regexp(t, `^spec\.\S+: [^\n]+ \[`+finding.Rule.Name+`\]$`, line)
		assert.LessOrEqual(t, len(line), 256)
		assert.True(t, utf8.ValidString(line))
	}
}

func TestTheManualExplainsEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/mhc-webhook.md")
	require.NoError(t, err)
	for _, rule := range rules.All {
		assert.Contains(t, string(manual), "\n| `"+rule.Name+"` |")
	}
}
