package mhcwebhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/proxy"
)

func TestEachVersionHasItsOwnEntries(t *testing.T) {
	t.Parallel()
	for kind, words := range map[cluster.Kind][2]string{mutating: {"default", "mutate"}, validating: {"validation", "validate"}} {
		configuration := local.Get(t, kind.Ref("", mhc.ConfigurationName(t, shared)))
		assert.Len(t, configuration.Object["webhooks"], 2)
		for i, version := range []string{"v1beta1", "v1beta2"} {
			for field, want := range map[string]string{
				"name":                      words[0] + "." + version + ".mhc-webhook",
				"clientConfig.service.path": "/" + words[1] + "-cluster-x-k8s-io-" + version + "-machinehealthcheck",
				"rules[*].apiVersions":      `["` + version + `"]`,
				"rules[*].resources":        `["machinehealthchecks"]`,
				"rules[*].operations":       `["CREATE","UPDATE"]`,
				"admissionReviewVersions":   `["v1"]`,
				"matchPolicy":               "Exact", "sideEffects": "None", "timeoutSeconds": "5", "failurePolicy": "Ignore",
			} {
				assert.Equal(t, want, configuration.Field(fmt.Sprintf(".webhooks[%d].%s", i, field)), field)
			}
		}
	}
	assert.EqualValues(t, 2, *shared.Deployment(t).Spec.Replicas)
	assert.True(t, local.Exists(t, cluster.Kind{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"}.Ref(shared.Namespace, mhc.Operator)))
}

func TestByDefaultItRunsOnControlPlaneNodesAndClaimsNoSelector(t *testing.T) {
	t.Parallel()
	assert.Contains(t, shared.Deployment(t).Spec.Template.Spec.Tolerations,
		corev1.Toleration{Key: "node-role.kubernetes.io/control-plane", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
	for _, values := range []string{"{}", "webhook: {namespaceSelector: {matchLabels: {}}}"} {
		rendered := local.Helm(t, values, "template", cluster.Path("charts", mhc.Operator), "--values", "-", "--show-only", "templates/webhooks.yaml").Must(t)
		assert.NotContains(t, rendered, "Selector:")
	}
}

func TestRightsEndAtItsOwnObjects(t *testing.T) {
	t.Parallel()
	for _, request := range []string{
		"create secrets", "list secrets", "get secrets/other", "patch validatingwebhookconfigurations/other",
		"list mutatingwebhookconfigurations", "create mutatingwebhookconfigurations", "patch machinehealthchecks",
	} {
		assert.False(t, shared.Can(t, append(strings.Fields(request), "--namespace", shared.Namespace)...), request)
	}
}

func TestValuesReachTheWebhook(t *testing.T) {
	t.Parallel()
	release := private(t, `
rules: {limit-above-100: deny, range-invalid: warn, limit-ignored: off}
minNodeStartupTimeout: 2s
lookups: false
leaderElection: {namespace: default}
webhook: {failurePolicy: Ignore, objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}`)
	check := healthy(mhc.V1Beta2, release.Namespace, "workers")
	check.Limit = new(intstr.FromString("150%"))
	_, err := dryRun(t, check)
	require.NoError(t, err, "with no replica, Ignore admits")

	process := release.Start(t)
	mhc.AwaitAdmitting(t, local, release.Namespace)
	_, err = dryRun(t, check)
	require.ErrorContains(t, err, "[limit-above-100]")
	check.Labels = map[string]string{"skip": ""}
	skipped, err := dryRun(t, check)
	require.NoError(t, err)
	assert.NotContains(t, skipped.GetLabels(), mhc.ClusterLabel)

	check.Labels, check.Limit, check.Range, check.Startup = nil, new(intstr.FromInt32(1)), "[5-2]", new(2*time.Second)
	assert.Regexp(t, `^Warning: [^\n]*\[range-invalid\]\n$`, warnings(t, check))

	assert.False(t, release.Can(t, "list", "machines", "--all-namespaces"))
	for _, request := range process.Proxy.Requests() {
		assert.NotContains(t, request.Resource, "machine")
	}
	metrics := process.Metrics(t)
	assert.Equal(t, 1.0, metrics.Sum("mhc_webhook_findings_total", "version=v1beta2", "operation=CREATE", "rule=limit-above-100", "level=deny"))
	assert.Equal(t, 1.0, metrics.Sum("mhc_webhook_decisions_total", "version=v1beta2", "operation=CREATE", "decision=warned"))
	assert.Equal(t, metrics.Sum("mhc_webhook_decisions_total"), metrics.Sum("mhc_webhook_request_duration_seconds"))
	assert.Greater(t, metrics.Sum("mhc_webhook_certificate_expiry_timestamp_seconds"), float64(time.Now().AddDate(0, 0, 89).Unix()))
}

func TestTheChartKnowsEveryRuleThatCanBeChanged(t *testing.T) {
	t.Parallel()
	refusal := cluster.Offline(t, mhc.Operator, "", "--rule", "nonsense=off")
	require.Equal(t, 2, refusal.ExitCode)
	_, names, found := strings.Cut(refusal.Stderr, "these can be changed: ")
	require.True(t, found, refusal.Stderr)
	names, _, _ = strings.Cut(names, ", field-unknown")
	template := []string{"template", cluster.Path("charts", mhc.Operator), "--values", "-"}
	local.Helm(t, "rules: {"+strings.ReplaceAll(names+",", ",", ": warn,")+"}", template...).Must(t)
	assert.NotZero(t, local.Helm(t, "rules: {selector-empty: warn}", template...).ExitCode)
}

func TestReadsThatFailOrHangDelayNothing(t *testing.T) {
	t.Parallel()
	release, front := private(t), local.NewProxy(t)
	front.Intercept(func(request proxy.Request) proxy.Fault {
		return map[string]proxy.Fault{"machines": {Hang: true}, "machinehealthchecks": {Status: http.StatusForbidden}}[request.Resource]
	})
	process := release.Launch(t, cluster.Replica{Proxy: front})
	process.AwaitReady(t)
	mhc.AwaitAdmitting(t, local, release.Namespace)
	local.CreateObject(t, mhc.Machine(t, release.Namespace, "harbour", "spare", "first"))
	assert.Empty(t, warnings(t, healthy(mhc.V1Beta2, release.Namespace, "workers")))
	assert.Positive(t, process.Metrics(t).Sum("mhc_webhook_lookups_skipped_total"))
}

func TestUninstallLeavesNothingThatBlocksWrites(t *testing.T) {
	t.Parallel()
	release := private(t)
	secret, process := secretOf(release), release.Start(t)
	mhc.AwaitAdmitting(t, local, release.Namespace)
	kept := local.CreateObject(t, healthy(mhc.V1Beta2, release.Namespace, "kept").Object(t))
	// One that the leader brought back must go too.
	local.Delete(t, secret)
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, local.Get(t, secret).Field(".data")) })

	release.Uninstall(t)
	process.Stop(t)
	check := healthy(mhc.V1Beta2, release.Namespace, "unchecked")
	check.Selector = metav1.LabelSelector{}
	cluster.Eventually(t, func(t cluster.T) { local.CreateObject(t, check.Object(t)) })
	assert.False(t, local.Exists(t, secret))
	assert.True(t, local.Exists(t, kept.Ref()))
}
