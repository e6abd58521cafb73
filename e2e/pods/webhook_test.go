package pods_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/pods"
)

func TestTheWebhookLosesNoRequest(t *testing.T) {
	t.Parallel()
	webhook := f.Install(t, pods.Released, mhcwebhook.Operator)
	namespace := f.Namespace(t)
	webhook.AwaitRunning(t, pods.Released)
	mhcwebhook.AwaitAdmitting(t, f.Cluster, namespace)
	secret := cluster.Secrets.Ref(pods.Home, "mhc-webhook-tls")
	certificate := f.Get(t, secret).Field(`.data.tls\.crt`)
	require.NotEmpty(t, certificate)

	traffic := f.StartTraffic(t, namespace)
	survived := func(step string) {
		t.Helper()
		traffic.RequireNoneLost(t, step)
		require.Equal(t, certificate, f.Get(t, secret).Field(`.data.tls\.crt`), "the certificate after %s", step)
	}

	webhook.UpgradeTo(t, pods.Current)
	replicas := webhook.AwaitRunning(t, pods.Current)
	survived("the upgrade")

	// Each in turn, because the API server may hold connections to only one of them.
	require.Len(t, replicas, 2)
	for _, pod := range replicas {
		// The disruption budget refuses until it has seen the last replacement become ready.
		cluster.Eventually(t, func(t cluster.T) {
			eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
			require.NoError(t, f.Clientset.CoreV1().Pods(pod.Namespace).EvictV1(t.Context(), eviction))
		})
		f.AwaitGone(t, pods.Pods.Ref(pod.Namespace, pod.Name))
		webhook.AwaitRunning(t, pods.Current)
		survived("the loss of " + pod.Name)
	}

	webhook.Rollback(t)
	webhook.AwaitRunning(t, pods.Released)
	survived("the rollback")
}
