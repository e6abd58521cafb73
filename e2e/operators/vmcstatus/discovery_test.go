package vmcstatus

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const (
	vmcPlural = "verrazzanomanagedclusters"
	// quiet is how long an operator gets to do something that it must not.
	quiet = 500 * time.Millisecond
)

func (r *run) discoverProd(t *testing.T, labels map[string]string) (owner cluster.Object) {
	r.createControlPlane(t, "prod", "v1.34.2")
	owner = r.createCluster(t, "prod", labels)
	r.await(t, "prod", provisioned("v1.34.2"))
	return owner
}

func (r *run) awaitProdDeleted(t *testing.T) {
	cluster.Eventually(t, func(t cluster.T) { require.False(t, r.Exists(t, r.vmc("prod"))) })
}

func (r *run) requireNo(t *testing.T, verb string) {
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Empty(t, r.requests(verb, vmcPlural)) })
}

func TestADiscoveredVMCLastsAsLongAsItsClusterMatches(t *testing.T) {
	r := begin(t, full, "--discover-selector=env=prod")
	r.createCluster(t, "unselected", map[string]string{"env": "test"})
	owner := r.discoverProd(t, map[string]string{"env": "prod"})

	vmc := r.Get(t, r.vmc("prod"))
	require.Equal(t, map[string]string{"app.kubernetes.io/managed-by": operator, "env": "prod"}, vmc.GetLabels())
	require.Equal(t, []metav1.OwnerReference{owner.AsOwner()}, vmc.GetOwnerReferences())
	require.True(t, r.Exists(t, cluster.Leases.Ref(full.Namespace, vmc.GetAnnotations()["fleetops.dev/discovered-by"])))
	require.JSONEq(t, `{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"Cluster","name":"prod","namespace":"`+r.namespace+`"}`, vmc.Field(".status.clusterRef"))

	r.PatchStatus(t, r.vmc("prod"), "status: {clusterRef: null}")
	r.Await(t, r.vmc("prod"), ".status.clusterRef.name", "prod")
	r.Delete(t, r.vmc("prod"))
	r.await(t, "prod", provisioned("v1.34.2"))

	r.Patch(t, r.cluster("prod"), "metadata: {labels: {env: test}}")
	r.awaitProdDeleted(t)
	r.Patch(t, r.cluster("prod"), "metadata: {labels: {env: prod}}")
	r.await(t, "prod", provisioned("v1.34.2"))
	r.Delete(t, r.cluster("prod"))
	r.awaitProdDeleted(t)

	require.Len(t, r.requests("create", vmcPlural), 3)
	for _, write := range r.proxy.Writes() {
		require.Equal(t, vmcPlural, write.Resource)
		require.NotContains(t, string(write.Body), "Imported")
	}
}

func TestAnothersVMCIsNeitherDoubledNorAdopted(t *testing.T) {
	r := prepare(t, full)
	r.create(t, vmcs, "by-hand", nil, referringTo("listed"))
	r.createCluster(t, "listed", nil)
	r.create(t, vmcs, "taken", nil, "")
	r.createCluster(t, "taken", nil)
	r.start(t)

	require.Equal(t, "Warning", r.AwaitEvent(t, r.cluster("taken"), "NameTaken").Type)
	r.await(t, "taken", row{"Pending", "Unknown", "", "Imported", "True"})
	r.requireNo(t, "create")
	require.Len(t, r.Events(t, r.cluster("taken")), 1)

	r.Delete(t, r.vmc("by-hand"))
	r.Await(t, r.vmc("listed"), ".status.state", "Provisioned")
	r.Delete(t, r.cluster("taken"))
	r.requireNo(t, "delete")
}

func TestOnlyItsOwnReleaseWithDiscoveryOnDeletesAVMC(t *testing.T) {
	r := begin(t, full)
	r.discoverProd(t, nil)
	r.restart(t, "--discover=false")
	r.createCluster(t, "new", nil)
	r.Delete(t, r.cluster("prod"))
	r.await(t, "prod", row{"Unknown", "Unknown", "", "", "ClusterNotFound"})
	r.requireNo(t, "delete")
	require.Empty(t, r.requests("create", vmcPlural))

	// Other namespaces make another Lease.
	r.restart(t, "--watch-namespace="+local.Namespace(t))
	r.Await(t, r.vmc("new"), ".status.state", "Provisioned")
	r.requireNo(t, "delete")

	r.restart(t)
	r.awaitProdDeleted(t)
}

func TestAFailedReadDeletesNothing(t *testing.T) {
	r := begin(t, full)
	r.discoverProd(t, nil)

	r.fail("list", "clusters", proxy.Fault{Status: http.StatusInternalServerError})
	r.restart(t)
	r.await(t, "prod", row{"Provisioned", "Unknown", "v1.34.2", kubeadmOnDocker, "ReadFailed"})
	r.requireNo(t, "delete")

	r.fail("get", "clusters", proxy.Fault{Status: http.StatusInternalServerError})
	r.Delete(t, r.cluster("prod"))
	cluster.Eventually(t, func(t cluster.T) { require.Greater(t, len(r.requests("get", "clusters")), 1) })
	require.Empty(t, r.requests("delete", vmcPlural))
	r.proxy.Intercept(nil)
	r.awaitProdDeleted(t)
}

func TestAStaleCacheRevivesNoVMC(t *testing.T) {
	r := begin(t, full)
	r.discoverProd(t, nil)
	r.proxy.Reset()
	defer r.proxy.HoldWatches("clusters")()
	// As the garbage collector would.
	r.Delete(t, r.cluster("prod"))
	r.Delete(t, r.vmc("prod"))
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, r.requests("get", "clusters")) })
	r.requireNo(t, "create")
}

func TestARefusedCreateIsReportedOnTheClusterAndRetried(t *testing.T) {
	r := begin(t, full)
	r.fail("create", vmcPlural, proxy.Fault{Status: http.StatusForbidden})
	r.createCluster(t, "prod", nil)
	r.AwaitEvent(t, r.cluster("prod"), "CreateRefused")
	r.proxy.Intercept(nil)
	r.Await(t, r.vmc("prod"), ".status.state", "Provisioned")
}

func TestADiscoveredVMCFollowsItsClustersLabels(t *testing.T) {
	r := begin(t, full)
	r.discoverProd(t, map[string]string{"env": "prod", "tier": "gold"})
	r.Patch(t, r.vmc("prod"), "metadata: {labels: {by-hand: kept}, annotations: {note: kept}}")
	r.Patch(t, r.cluster("prod"), "metadata: {labels: {env: test, tier: null}}")
	vmc := r.Await(t, r.vmc("prod"), ".metadata.labels.env", "test")
	require.Equal(t, map[string]string{"app.kubernetes.io/managed-by": operator, "env": "test", "by-hand": "kept"}, vmc.GetLabels())
	require.Equal(t, "kept", vmc.GetAnnotations()["note"])
}

func TestAVMCRestoredWithNoOwnerOrStatusIsAdoptedAgain(t *testing.T) {
	r := begin(t, full)
	r.discoverProd(t, nil)
	r.process.Stop(t)
	backup := r.Get(t, r.vmc("prod"))
	r.Delete(t, r.vmc("prod"))
	r.Delete(t, r.cluster("prod"))
	r.create(t, vmcs, "prod", backup.GetLabels(), "")
	restored := r.Patch(t, r.vmc("prod"), "metadata: {annotations: "+backup.Field(".metadata.annotations")+"}")

	r.start(t)
	r.await(t, "prod", row{"Unknown", "Unknown", "", "", "ClusterNotFound"})
	owner := r.createCluster(t, "prod", nil)
	r.await(t, "prod", provisioned("v1.34.2"))
	adopted := r.Await(t, r.vmc("prod"), ".metadata.ownerReferences[*].uid", string(owner.GetUID()))
	require.Equal(t, restored.GetUID(), adopted.GetUID())
}
