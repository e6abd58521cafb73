package vmcstatus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestGaugesFollowTheStatusAndVanishWithIt(t *testing.T) {
	r := begin(t, plain)
	gauges := func(reachable, heartbeat []float64, info ...string) {
		cluster.Eventually(t, func(t cluster.T) {
			metrics, identity := r.process.Metrics(t), []string{"vmc_namespace=" + r.namespace, "vmc=prod"}
			require.Len(t, metrics.Values("vmc_status_info"), 1)
			require.Equal(t, []float64{1}, metrics.Values("vmc_status_info", append(info, identity...)...))
			require.Equal(t, []float64{1}, metrics.Values("vmc_status_resolved", identity...))
			require.Equal(t, reachable, metrics.Values("vmc_status_reachable", identity...))
			require.Equal(t, heartbeat, metrics.Values("vmc_status_heartbeat_timestamp_seconds", identity...))
		})
	}
	r.createRunning(t, "prod", "v1.33.6")
	gauges(nil, nil, "state=Provisioned", "provider="+kubeadmOnDocker, "version=v1.33.6", "imported=false")

	fresh, stale := time.Now().Add(time.Hour), time.Now().Add(-time.Hour)
	r.heartbeat(t, "prod", fresh, "v1.34.2")
	gauges([]float64{1}, []float64{float64(fresh.Unix())}, "version=v1.34.2")
	r.heartbeat(t, "prod", stale, "v1.34.2")
	gauges([]float64{0}, []float64{float64(stale.Unix())}, "version=v1.33.6")

	r.Delete(t, r.cluster("prod"))
	cluster.Eventually(t, func(t cluster.T) {
		require.Equal(t, []float64{0}, r.process.Metrics(t).Values("vmc_status_resolved", "reason=ClusterNotFound"))
	})
	r.Delete(t, r.vmc("prod"))
	cluster.Eventually(t, func(t cluster.T) {
		for name := range r.process.Metrics(t) {
			require.NotRegexp(t, "^vmc_status_(info|reachable|resolved|heartbeat)", name)
		}
	})
}
