package pods_test

import (
	"testing"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/pods"
)

// quiet is how long a test watches for a write that must not come.
const quiet = 3 * time.Second

const jobValues = "{retryDelay: 1s, allowedKinds: [rollingupgrades.upgrademgr.keikoproj.io, jobs.batch]}"

var (
	installs  = cluster.AgentClusterInstalls.Stored()
	imageSets = cluster.ClusterImageSets.Stored()
	vmcs      = cluster.ManagedClusters.Stored()
)

var f pods.Fixture

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) { f = pods.SetUp(t) })
}
