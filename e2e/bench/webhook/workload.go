package webhook

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

const (
	distinctWrites  = 256
	machinesPerPool = 100
	// All Machines are in one cluster, which is the worst case for looking them up.
	namespace, clusterName = "bench", "large"
)

// write is the two HTTP requests that the API server may send for one write, as they go over the wire.
type write struct {
	mutate, validate []byte
	needsDefault     bool
}

// requestsTo leaves out the call that a server's matchConditions would.
func (w write) requestsTo(s server) [][]byte {
	if s.hasMatchConditions && !w.needsDefault {
		return [][]byte{w.validate}
	}
	return [][]byte{w.mutate, w.validate}
}

// poolCheck is in v1beta2, the only version that the peer serves.
func poolCheck(random *rand.Rand, pool int) mhc.Check {
	check := mhc.Healthy(random, mhc.V1Beta2, namespace, poolName(pool))
	check.Cluster = clusterName
	return check
}

func poolName(pool int) string { return fmt.Sprintf("pool-%03d", pool) }

func writeOf(t cluster.T, defaulter *mhc.Caller, check mhc.Check, old []byte) write {
	wire := func(webhook string, object []byte) []byte {
		var text bytes.Buffer
		require.NoError(t, defaulter.Request(webhook, check.Kind, check.Review(object, old)).Write(&text))
		return text.Bytes()
	}
	defaulted := defaulter.Default(t, check, old)
	return write{wire("mutate", check.JSON()), wire("validate", defaulted), !bytes.Equal(defaulted, check.JSON())}
}

// workloads returns small creates, and updates that change the spec of a check at work, so that every rule runs.
func workloads(t cluster.T, random *rand.Rand, defaulter *mhc.Caller) (small, large []write) {
	for range distinctWrites {
		check := poolCheck(random, random.IntN(largeFleet/machinesPerPool))
		small = append(small, writeOf(t, defaulter, check, nil))

		check = atWork(random, check)
		old := check.JSON()
		check.Startup = new(time.Duration(11+random.IntN(20)) * time.Minute)
		large = append(large, writeOf(t, defaulter, check, old))
	}
	return small, large
}

// atWork adds what the API server, kubectl and Cluster API's controller put on a check of 200 Machines.
func atWork(random *rand.Rand, check mhc.Check) mhc.Check {
	const targets = 200
	now, owner := metav1.Now(), uuid.NewUUID()
	check.UID, check.ResourceVersion, check.Generation, check.CreationTimestamp = uuid.NewUUID(), fmt.Sprint(random.Uint32()), 3, now
	check.Labels, check.Startup = map[string]string{mhc.ClusterLabel: check.Cluster}, new(10*time.Minute)
	check.OwnerReferences = []metav1.OwnerReference{{APIVersion: mhc.V1Beta2.APIVersion, Kind: "Cluster", Name: check.Cluster, UID: owner}}
	managed := func(manager, subresource, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{
			Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: mhc.V1Beta2.APIVersion, Time: &now,
			FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(fields), Subresource: subresource,
		}
	}
	const conditionFields = `{".":{},"f:lastTransitionTime":{},"f:message":{},"f:observedGeneration":{},"f:reason":{},"f:status":{},"f:type":{}}`
	check.ManagedFields = []metav1.ManagedFieldsEntry{
		managed("kubectl", "", `{"f:spec":{".":{},"f:checks":{".":{},"f:nodeStartupTimeoutSeconds":{},"f:unhealthyNodeConditions":{}},"f:clusterName":{},
			"f:remediation":{".":{},"f:triggerIf":{".":{},"f:unhealthyLessThanOrEqualTo":{}}},"f:selector":{}}}`),
		managed("manager", "", `{"f:metadata":{"f:labels":{".":{},"f:cluster.x-k8s.io/cluster-name":{}},"f:ownerReferences":{".":{},"k:{\"uid\":\"`+string(owner)+`\"}":{}}}}`),
		managed("manager", "status", `{"f:status":{".":{},"f:conditions":{".":{},"k:{\"type\":\"Paused\"}":`+conditionFields+`,"k:{\"type\":\"RemediationAllowed\"}":`+conditionFields+`},
			"f:currentHealthy":{},"f:expectedMachines":{},"f:observedGeneration":{},"f:remediationsAllowed":{},"f:targets":{}}}`),
	}
	status := clusterv1.MachineHealthCheckStatus{
		ExpectedMachines: new(int32(targets)), CurrentHealthy: new(targets - random.Int32N(5)), RemediationsAllowed: new(random.Int32N(80)), ObservedGeneration: 3,
		Conditions: []metav1.Condition{
			{Type: "RemediationAllowed", Status: metav1.ConditionTrue, Reason: "RemediationAllowed", ObservedGeneration: 3, LastTransitionTime: now},
			{Type: "Paused", Status: metav1.ConditionFalse, Reason: "NotPaused", ObservedGeneration: 3, LastTransitionTime: now},
		},
	}
	for range targets {
		status.Targets = append(status.Targets, fmt.Sprintf("%s-%s-x7k2p-%05x", check.Cluster, check.Name, random.IntN(1<<20)))
	}
	check.Status = status
	return check
}

// addMachines brings the fleet from one size to another. Each pool has a check, and the pools' Machines are made in turn.
func addMachines(t cluster.T, c *cluster.Cluster, seed uint64, from, to int) {
	firstPool, pools := from/machinesPerPool, (to-from)/machinesPerPool
	cluster.Parallel(t, to-from, 16, func(t cluster.T, i int) {
		random, pool := rand.New(rand.NewPCG(seed, uint64(from+i))), firstPool+i%pools
		c.CreateObject(t, mhc.Machine(t, namespace, clusterName, poolName(pool), fmt.Sprintf("%s-%016x", poolName(pool), random.Uint64())))
		if i < pools {
			c.CreateObject(t, poolCheck(random, pool).Object(t))
		}
	})
}
