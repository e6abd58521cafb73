package crdupgrade

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestChartDerivesRightsFromTheAllowedKinds(t *testing.T) {
	t.Parallel()
	namespace := c.Namespace(t)
	// A second release, beside the one that owns the CRD.
	shard := c.InstallChart(t, cluster.Chart{Operator: operator, Release: "shard", Values: []string{`
watchNamespaces: [` + namespace + `]
allowedKinds: [jobs.batch]
allowedNamespaces: [shared]
allowedSources: [configmaps, rollouts.example.com]
clusterScoped: [rollouts.example.com]
`}})
	for _, right := range []struct {
		verb, resource, namespace string
		want                      bool
	}{
		{"create", "jobs.batch", namespace, true},
		{"delete", "jobs.batch", "shared", true},
		{"create", "jobs.batch", "default", false},
		{"create", "workflows.argoproj.io", namespace, false},
		{"watch", "rollouts.example.com", "default", true},
		{"create", "rollouts.example.com", "default", false},
		{"patch", "configmaps", namespace, false},
		{"get", "secrets", namespace, false},
	} {
		assert.Equal(t, right.want, shard.Can(t, right.verb, right.resource, "-n", right.namespace), "%v", right)
	}

	shard.Start(t)
	trigger := Trigger{}.Create(t, c, namespace)
	trigger.Await(t, "Baseline 0/0")
	trigger.Publish(t, "b")
	trigger.Await(t, "Running 1/1")

	refused := c.Helm(t, "", "template", cluster.Path("charts", operator), "--set", "allowedSources={secrets}")
	assert.Contains(t, refused.Stderr, "allowedSources")
}

func TestANamespaceThatIsDeletedOrCannotBeListedHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	kept, doomed, forbidden := c.Namespace(t), c.Namespace(t), c.Namespace(t)
	shard := c.InstallChart(t, cluster.Chart{Operator: operator, Release: "roles", Values: []string{
		fmt.Sprintf("{watchNamespaces: [%s, %s], allowedNamespaces: [%s]}", kept, doomed, forbidden),
	}})
	c.Kubectl(t, "", "delete", "rolebindings", "--all", "-n", forbidden).Must(t)
	cluster.Eventually(t, func(t cluster.T) {
		require.False(t, shard.Can(t, "list", cluster.RollingUpgrades.Name(), "-n", forbidden))
	})
	require.False(t, shard.Can(t, "list", "namespaces"))
	shard.Start(t)
	groups := map[string]Owner{}
	for _, namespace := range []string{kept, doomed} {
		groups[namespace] = Group{}.Create(t, c, namespace)
		groups[namespace].Await(t, "Baseline 0/0")
		groups[namespace].Launch(t, 2)
		groups[namespace].Await(t, "Running 1/1")
	}

	// No namespace controller runs here, so this only marks the namespace.
	c.Kubectl(t, "", "delete", "namespace", doomed, "--wait=false").Must(t)
	awaitResources(t, groups[doomed], RollingUpgrades, "1/1")
	groups[kept].Has(t, RollingUpgrades, "1/1*")
	groups[kept].Succeed(t)
	groups[kept].Await(t, "Succeeded 1/1")
}

func TestCRDsMayComeAndGoAndAnUnservedKindIsNotGone(t *testing.T) {
	t.Parallel()
	bare := cluster.Start(t)
	triggers := cluster.CRD{Group: "fleetops.dev", Plural: "upgradetriggers"}
	crd := cluster.Kind{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}.Ref("", triggers.Name())
	installed := bare.Install(t, operator, Suite.Values)
	installed.Start(t)

	trigger := Trigger{}.Create(t, bare, bare.Namespace(t))
	trigger.Await(t, "Baseline 0/0")
	trigger.Publish(t, "b")
	trigger.Await(t, "Running 1/1")
	assert.Contains(t, bare.Command(t, operator, "list", "-A").Must(t), "Running")

	bare.RemoveCRDs(t, triggers)
	awaitResources(t, trigger, Jobs, "1/1")
	bare.InstallCRDs(t, cluster.InstanceGroups)
	group := Group{}.Create(t, bare, trigger.Namespace)
	awaitReason(t, group, "does not serve kind RollingUpgrade")
	group.Launch(t, 2)
	bare.InstallCRDs(t, cluster.RollingUpgrades)
	group.Await(t, "Running 1/1")

	serve := func(served bool) {
		patch := fmt.Sprintf(`[{"op":"replace","path":"/spec/versions/0/served","value":%t}]`, served)
		bare.Kubectl(t, "", "patch", "crd", cluster.RollingUpgrades.Name(), "--type=json", "-p", patch).Must(t)
	}
	serve(false)
	awaitReason(t, group, "cannot be followed")
	group.Is(t, "Running 1/1")
	serve(true)
	cluster.Eventually(t, group.Succeed)
	group.Await(t, "Succeeded 1/1")

	installed.Upgrade(t)
	require.True(t, bare.Exists(t, crd), "an upgrade applies the CRD")
	bare.Kubectl(t, "", "patch", "crd", crd.Name, "--type=json", "-p", `[{"op":"remove","path":"/spec/versions/0/additionalPrinterColumns"}]`).Must(t)
	installed.Upgrade(t)
	installed.Uninstall(t)
	assert.Equal(t, "Revision", bare.Get(t, crd).Field(".spec.versions[0].additionalPrinterColumns[0].name"), "the CRD is upgraded, and kept")
}
