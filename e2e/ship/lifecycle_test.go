package ship_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

// tenant is an operator with objects to work on, in a namespace of their own.
type tenant struct {
	suite.Suite
	c       *cluster.Cluster
	release *cluster.Release
	process *cluster.Process
	// works makes a change that only a running operator answers.
	works func()
}

const healthCheck = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {generateName: workers-, namespace: %s}
spec: {clusterName: edge, selector: {matchLabels: {pool: workers}}}
`

// newTenant installs and starts an operator. works may be called up to changes times.
func newTenant(t *testing.T, c *cluster.Cluster, operator suite.Suite, chart cluster.Chart, changes int) *tenant {
	chart.Operator, chart.Values = operator.Operator, []string{operator.Values}
	n := &tenant{Suite: operator, c: c, release: c.InstallChart(t, chart)}
	n.start(t)
	namespace := c.Namespace(t)
	if operator.Fleet == nil {
		n.works = func() {
			cluster.Eventually(t, func(t cluster.T) {
				require.Equal(t, "edge", c.Create(t, fmt.Sprintf(healthCheck, namespace))[0].GetLabels()["cluster.x-k8s.io/cluster-name"])
			})
		}
		return n
	}
	fleet := operator.Fleet(t, c)
	unchanged := fleet.Populate(t, suite.Population{Size: changes, Seed: 1, Prefix: namespace, Namespaces: []string{namespace}})
	fleet.AwaitRest(t, c, namespace, changes)
	n.works = func() {
		fleet.Exercise(t, c, unchanged[0])
		unchanged = unchanged[1:]
	}
	return n
}

func (n *tenant) start(t *testing.T) {
	n.process = n.release.Start(t)
	n.process.AwaitLeading(t)
}

// roll replaces the process as a Deployment would, and returns the new one's image.
func (n *tenant) roll(t *testing.T) string {
	old := n.process
	n.process = n.release.Start(t)
	old.Stop(t)
	n.process.AwaitLeading(t)
	return n.release.Deployment(t).Spec.Template.Spec.Containers[0].Image
}

func (n *tenant) awaitRest(t *testing.T) {
	cluster.AwaitSilence(t, time.Second, n.process.Proxy.Writes)
}

func TestOneIsUpgradedRolledBackAndRemovedWhileTheOthersWork(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t, operators.CRDs(operators.All)...)
	var tenants sync.Map
	together(t, operators.All, func(operator suite.Suite) {
		tenants.Store(operator.Operator, newTenant(t, c, operator, cluster.Chart{}, 4))
	})
	each := func(suites []suite.Suite, do func(*tenant)) {
		together(t, suites, func(operator suite.Suite) {
			n, _ := tenants.Load(operator.Operator)
			do(n.(*tenant))
		})
	}
	one := operators.Controllers()[:1]
	others := slices.DeleteFunc(slices.Clone(operators.All), func(s suite.Suite) bool { return s.Operator == one[0].Operator })
	work := func(n *tenant) { n.works() }
	untouched := released(t, c, "app.kubernetes.io/name!="+one[0].Operator)

	each(one, func(n *tenant) {
		n.release.Path = packageChart(t, c, n.release.Path, "--version", "99.0.0", "--app-version", "99.0.0")
		n.release.Upgrade(t, "workers: 3")
		require.Regexp(t, `:99\.0\.0$`, n.roll(t))
	})
	each(operators.All, work)

	each(one, func(n *tenant) {
		n.release.Rollback(t)
		require.Equal(t, "localhost/fleetops/"+n.Operator+":"+versionOf(t, n.Operator), n.roll(t))
	})
	each(operators.All, work)

	each(operators.All, func(n *tenant) { n.awaitRest(t) })
	stored := usersObjects(t, c)
	uninstall := func(n *tenant) {
		n.awaitRest(t)
		n.process.Stop(t)
		n.release.Uninstall(t)
	}
	each(one, uninstall)
	require.Equal(t, untouched, released(t, c), "the other releases are as they were, and nothing of the removed one is left")
	require.Equal(t, stored, usersObjects(t, c))
	each(others, work)

	// Removal and return hold for every one of them.
	each(others, func(n *tenant) { n.awaitRest(t) })
	stored = usersObjects(t, c)
	each(others, uninstall)
	require.Empty(t, released(t, c))
	require.Equal(t, stored, usersObjects(t, c))
	each(operators.All, func(n *tenant) {
		n.release = c.Install(t, n.Operator, n.Values)
		n.start(t)
		if n.Fleet != nil {
			n.awaitRest(t)
			require.Empty(t, n.process.Proxy.Writes(), "%s did not pick up its stored state", n.Operator)
		}
		n.works()
	})
}

// released returns the generation of each object that Helm has installed.
func released(t *testing.T, c *cluster.Cluster, selectors ...string) map[cluster.Ref]int64 {
	kinds := map[cluster.Kind]bool{}
	for _, release := range releases {
		for _, object := range cluster.Parse(t, local.Helm(t, "", "get", "manifest", release.Release, "--namespace", home).Must(t)) {
			kinds[object.Ref().Of] = object.GroupVersionKind().Group != serviceMonitors.Group && object.GetKind() != "CustomResourceDefinition"
		}
	}
	generations := map[cluster.Ref]int64{}
	for kind, wanted := range kinds {
		if wanted {
			for _, object := range c.List(t, kind, "", append(selectors, "app.kubernetes.io/managed-by=Helm")...) {
				generations[object.Ref()] = object.GetGeneration()
			}
		}
	}
	return generations
}

// usersObjects returns the UID of each CRD, custom object, ConfigMap and Secret outside the operators' namespace.
func usersObjects(t *testing.T, c *cluster.Cluster) map[cluster.Ref]types.UID {
	crds := cluster.Kind{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}
	kinds := []cluster.Kind{crds, cluster.ConfigMaps, cluster.Secrets}
	for _, crd := range c.List(t, crds, "") {
		version := crd.Field(".spec.versions[?(@.storage==true)].name")
		kinds = append(kinds, cluster.Kind{APIVersion: crd.Field(".spec.group") + "/" + version, Kind: crd.Field(".spec.names.kind")})
	}
	uids := map[cluster.Ref]types.UID{}
	for _, kind := range kinds {
		for _, object := range c.List(t, kind, "") {
			if object.GetNamespace() != home && object.GetNamespace() != metav1.NamespaceSystem && object.GetDeletionTimestamp() == nil {
				uids[object.Ref()] = object.GetUID()
			}
		}
	}
	return uids
}

func packageChart(t *testing.T, c *cluster.Cluster, chart string, flags ...string) string {
	out := t.TempDir()
	c.Helm(t, "", append([]string{"package", chart, "--destination", out}, flags...)...).Must(t)
	archives, err := filepath.Glob(filepath.Join(out, "*.tgz"))
	require.NoError(t, err)
	require.Len(t, archives, 1)
	return archives[0]
}

// This one sees only what is committed.
func TestAFreshCloneGivesAChartAndABinaryThatWorkWithoutIt(t *testing.T) {
	t.Parallel()
	operator := operators.Controllers()[0]
	clone, binary := filepath.Join(t.TempDir(), "clone"), filepath.Join(t.TempDir(), operator.Operator)
	cluster.Exec(t, exec.Command("git", "clone", "--quiet", cluster.Path(), clone)).Must(t)

	build := exec.Command("go", "build", "-o", binary, ".")
	build.Dir, build.Env = filepath.Join(clone, "operators", operator.Operator), append(os.Environ(), "GOWORK=off")
	cluster.Exec(t, build).Must(t)
	charts := map[string]string{}
	for _, each := range operators.All {
		charts[each.Operator] = packageChart(t, local, filepath.Join(clone, "charts", each.Operator))
	}
	require.NoError(t, os.RemoveAll(clone))

	for _, chart := range charts {
		require.Contains(t, local.Helm(t, "", "template", chart).Must(t), "kind: Deployment")
	}
	c := cluster.Start(t, operator.CRDs...)
	newTenant(t, c, operator, cluster.Chart{Path: charts[operator.Operator], Binary: binary}, 1).works()
}
