package hcphealthcheck

import (
	"net/http"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var scenarios = []suite.Scenario{
	scenario("streak", streakSteps),
	scenario("private", privateSteps),
	scenario("edits", editSteps),
	scenario("deletion", deletionSteps),
}

func scenario(name string, steps func(cluster.T, *cluster.Cluster, string) []suite.Step) suite.Scenario {
	return suite.Scenario{
		Name:     name,
		Compared: []cluster.Kind{cluster.ConfigMaps},
		Steps: func(t cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
			trust(t, c, namespace, authorityPEM())
			return steps(t, c, namespace)
		},
	}
}

func settlesAs(c *cluster.Cluster, p plane, want string) func(cluster.T) {
	return func(t cluster.T) { verdictIs(t, c, p.ref(), want) }
}

func streakSteps(t cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	target := startServer(t, loopback, http.StatusServiceUnavailable)
	p := plane{namespace: namespace, name: "main", endpoint: target.address}
	return []suite.Step{{
		Name: "a control plane is created", Do: func(t cluster.T) { p.create(t, c) },
		Settled: settlesAs(c, p, badStatus),
	}, {
		Name: "its API server comes up", Do: func(cluster.T) { target.answer(http.StatusOK) },
		Settled: settlesAs(c, p, passed), Blind: true,
	}, {
		Name: "it stops being available", Do: func(t cluster.T) { setAvailable(t, c, p.ref(), metav1.ConditionFalse) },
		Settled: settlesAs(c, p, "ready=false reason=NotAvailable count=3 live=true"),
	}}
}

func privateSteps(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	p := plane{namespace: namespace, name: "main", awsAccess: "Private"}
	return []suite.Step{{
		Name: "a private control plane is created", Do: func(t cluster.T) { setVpcEndpoint(t, c, namespace, "pending"); p.create(t, c) },
		Settled: settlesAs(c, p, "ready=false reason=NoEndpoint count=0"),
	}, {
		Name: "it gets its Service", Do: func(t cluster.T) { serveService(t, c, namespace, http.StatusOK) },
		Settled: settlesAs(c, p, vpcPending), Blind: true,
	}, {
		Name: "its VpcEndpoint becomes available", Do: func(t cluster.T) { setVpcEndpoint(t, c, namespace, "Available") },
		Settled: settlesAs(c, p, passed), Blind: true,
	}}
}

func editSteps(t cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	p := plane{namespace: namespace, name: "main", endpoint: startServer(t, loopback, http.StatusOK).address}
	return []suite.Step{{
		Name: "a running streak is taken over", Do: func(t cluster.T) { leaveCount(t, c, p.ref(), "1"); p.create(t, c) },
		Settled: settlesAs(c, p, passed),
	}, {
		Name: "the verdict is deleted", Do: func(t cluster.T) { c.Delete(t, verdictOf(p.ref())) },
		Settled: settlesAs(c, p, passed), Blind: true,
	}, {
		Name: "its labels and its count are removed",
		Do: func(t cluster.T) {
			c.Patch(t, verdictOf(p.ref()), "{metadata: {labels: null, annotations: {"+countAnnotation+": null}}, data: {note: kept}}")
		},
		Settled: func(t cluster.T) { require.Equal(t, "kept", verdictIs(t, c, p.ref(), passed).Field(".data.note")) },
	}}
}

func deletionSteps(t cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	healthy, sick := startServer(t, loopback, http.StatusOK), startServer(t, loopback, http.StatusInternalServerError)
	first, other := plane{namespace: namespace, name: "main", endpoint: healthy.address}, plane{namespace: namespace, name: "other", endpoint: sick.address}
	second := plane{namespace: namespace, name: first.name, endpoint: sick.address, finalizers: []string{"example.com/hold"}}
	var uid string
	return []suite.Step{{
		Name: "two control planes are created", Do: func(t cluster.T) { first.create(t, c); other.create(t, c) },
		Settled: func(t cluster.T) { verdictIs(t, c, first.ref(), passed); verdictIs(t, c, other.ref(), badStatus) },
	}, {
		Name: "one is replaced under its name",
		Do:   func(t cluster.T) { c.Delete(t, first.ref()); uid = string(second.create(t, c).GetUID()) },
		Settled: func(t cluster.T) {
			require.Equal(t, uid, verdictIs(t, c, second.ref(), badStatus).GetAnnotations()[ownerAnnotation])
		},
		Blind: true,
	}, {
		Name: "both are deleted, and one is collected",
		Do: func(t cluster.T) {
			c.Delete(t, other.ref())
			c.Delete(t, verdictOf(other.ref()))
			c.Delete(t, second.ref())
		},
		Settled: func(t cluster.T) {
			require.Empty(t, verdictIs(t, c, second.ref(), "ready=false reason=Deleting count=0").Field(".data.firstReadyTime"))
			require.False(t, c.Exists(t, verdictOf(other.ref())))
		},
	}}
}
