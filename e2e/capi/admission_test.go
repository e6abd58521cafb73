package capi_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

// healthCheck breaks no rule, and lacks its defaults. Its timeout is under a
// minute, because the builder writes seconds and conversion would respell 480s as 8m0s.
func healthCheck(kind cluster.Kind, namespace string) mhc.Check {
	return mhc.Check{
		Kind:       kind,
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "general"},
		Cluster:    "harbour",
		Selector:   metav1.LabelSelector{MatchLabels: map[string]string{mhc.PoolLabel: "general"}},
		Nodes:      []mhc.Condition{{Type: "Ready", Status: "Unknown", Timeout: 45 * time.Second}},
		Template:   &corev1.ObjectReference{APIVersion: "infrastructure.cluster.x-k8s.io/v1beta1", Kind: "Metal3RemediationTemplate", Name: "reboot"},
	}
}

// dryRun creates the check, or updates it if it exists.
func dryRun(t cluster.T, check mhc.Check) (cluster.Object, error) {
	options := metav1.ApplyOptions{FieldManager: "test", Force: true, DryRun: []string{metav1.DryRunAll}}
	applied, err := management.Client(t, check.Kind, check.Namespace).Apply(t.Context(), check.Name, check.Object(t).Unstructured, options)
	return cluster.Object{Unstructured: applied}, err
}

// awaitOurWebhooks looks for a default and a denial that Cluster API's webhooks do not give.
func awaitOurWebhooks(t cluster.T) {
	cluster.Eventually(t, func(t cluster.T) {
		check := healthCheck(mhc.V1Beta1, metav1.NamespaceDefault)
		defaulted, err := dryRun(t, check)
		require.NoError(t, err)
		require.Equal(t, "100%", defaulted.Field(".spec.maxUnhealthy"))
		check.Range = "[5-2]"
		_, err = dryRun(t, check)
		require.ErrorContains(t, err, "[range-invalid]")
	})
}

func forEachVersion(t *testing.T, test func(t *testing.T, check mhc.Check)) {
	t.Parallel()
	for _, kind := range mhc.Versions {
		t.Run(kind.APIVersion, func(t *testing.T) { test(t, healthCheck(kind, management.Namespace(t))) })
	}
}

func TestAWriteMustPassBothWebhooks(t *testing.T) {
	forEachVersion(t, func(t *testing.T, check mhc.Check) {
		reversedRange, shortStartup := check, check
		reversedRange.Range = "[5-2]"
		shortStartup.Startup = new(20 * time.Second)
		requireDenials := func(operation string) {
			_, err := dryRun(t, reversedRange)
			require.ErrorContains(t, err, "[range-invalid]", operation)
			_, err = dryRun(t, shortStartup)
			require.ErrorContains(t, err, `"validation.machinehealthcheck.cluster.x-k8s.io" denied`, operation)
			require.ErrorContains(t, err, "must be at least 30s", operation)
		}
		requireDenials("create")
		management.CreateObject(t, check.Object(t))
		requireDenials("update")
	})
}

func TestOurWarningsReachTheUserBesideClusterAPI(t *testing.T) {
	forEachVersion(t, func(t *testing.T, check mhc.Check) {
		check.Limit = new(intstr.FromString("150%"))
		result := management.Kubectl(t, string(check.JSON()), "apply", "--filename=-")
		result.Must(t)
		require.Contains(t, result.Stderr, "[limit-above-100]")
	})
}

func TestDefaultsSurviveConversion(t *testing.T) {
	forEachVersion(t, func(t *testing.T, check mhc.Check) {
		management.CreateObject(t, check.Object(t))
		limit := map[cluster.Kind]string{mhc.V1Beta1: "100%", mhc.V1Beta2: ""}[check.Kind]

		v1beta1 := management.Get(t, mhc.V1Beta1.Ref(check.Namespace, check.Name))
		require.Equal(t, check.Cluster, v1beta1.GetLabels()[mhc.ClusterLabel])
		require.Equal(t, "10m0s", v1beta1.Field(".spec.nodeStartupTimeout"))
		require.Equal(t, limit, v1beta1.Field(".spec.maxUnhealthy"))
		require.Equal(t, check.Namespace, v1beta1.Field(".spec.remediationTemplate.namespace"))

		v1beta2 := management.Get(t, mhc.V1Beta2.Ref(check.Namespace, check.Name))
		require.Equal(t, "600", v1beta2.Field(".spec.checks.nodeStartupTimeoutSeconds"))
		require.Equal(t, limit, v1beta2.Field(".spec.remediation.triggerIf.unhealthyLessThanOrEqualTo"))
	})
}

func TestApplyingAHealthCheckTwiceChangesNothing(t *testing.T) {
	forEachVersion(t, func(t *testing.T, check mhc.Check) {
		for name, flag := range map[string]string{"client-side": "--server-side=false", "server-side": "--server-side=true"} {
			check.Name = name
			apply := func() cluster.Object {
				return cluster.Parse(t, management.Kubectl(t, string(check.JSON()), "apply", flag, "--filename=-", "--output=json").Must(t))[0]
			}
			first, second := apply(), apply()
			for _, field := range []string{".spec", ".metadata.generation", ".metadata.labels", ".metadata.annotations"} {
				require.Equal(t, first.Field(field), second.Field(field), "%s after a %s apply", field, name)
			}
		}
	})
}
