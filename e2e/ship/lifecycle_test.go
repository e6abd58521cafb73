package ship_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

// tenant is an operator with objects to work on, in a namespace of their own.
type tenant struct {
	suite.Suite
	release *cluster.Release
	process *cluster.Process
	// works makes a change that only a running operator answers.
	works func()
	// finished is in the name of each object of a unit that is at rest, and is never changed.
	finished string
}

const healthCheck = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {generateName: workers-, namespace: %s}
spec: {clusterName: edge, selector: {matchLabels: {pool: workers}}}
`

// moveIn installs and starts the operator. works may then be called up to changes times.
func (n *tenant) moveIn(t *testing.T, c *cluster.Cluster, chart cluster.Chart, changes int) {
	chart.Operator, chart.Values = n.Operator, []string{n.Values}
	n.release = c.InstallChart(t, chart)
	n.start(t)
	namespace := c.Namespace(t)
	if n.Fleet == nil {
		n.works = func() {
			cluster.Eventually(t, func(t cluster.T) {
				require.Equal(t, "edge", c.Create(t, fmt.Sprintf(healthCheck, namespace))[0].GetLabels()["cluster.x-k8s.io/cluster-name"])
			})
		}
		return
	}
	fleet := n.Fleet(t, c)
	unchanged := fleet.Populate(t, suite.Population{Size: changes + 1, Seed: 1, Prefix: namespace, Namespaces: []string{namespace}})
	fleet.AwaitRest(t, c, namespace, len(unchanged))
	n.finished = unchanged[changes].Name
	n.works = func() {
		fleet.Exercise(t, c, unchanged[0])
		unchanged = unchanged[1:]
	}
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

func TestOneIsUpgradedRolledBackAndRemovedWhileTheOthersWork(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t, operators.CRDs(operators.All)...)
	tenants := map[string]*tenant{}
	for _, operator := range operators.All {
		tenants[operator.Operator] = &tenant{Suite: operator}
	}
	each := func(suites []suite.Suite, do func(*tenant)) {
		together(t, suites, func(operator suite.Suite) { do(tenants[operator.Operator]) })
	}
	each(operators.All, func(n *tenant) { n.moveIn(t, c, cluster.Chart{}, 5) })
	one := operators.Controllers()[:1]
	others := slices.DeleteFunc(slices.Clone(operators.All), func(s suite.Suite) bool { return s.Operator == one[0].Operator })
	work := func(n *tenant) { n.works() }
	// Once the webhook answers, it has written its CA bundles.
	each(others, work)
	untouched := released(t, c, "app.kubernetes.io/name!="+one[0].Operator)
	require.NotEmpty(t, untouched)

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

	uninstall := func(suites []suite.Suite) {
		each(suites, func(n *tenant) { n.process.Stop(t) })
		stored := usersObjects(t, c)
		each(suites, func(n *tenant) { n.release.Uninstall(t) })
		require.Subset(t, usersObjects(t, c), stored)
	}
	uninstall(one)
	require.Equal(t, untouched, released(t, c), "the other releases are as they were, and nothing of the removed one is left")
	each(others, work)

	// Removal and return hold for every one of them.
	uninstall(others)
	require.Empty(t, released(t, c))
	each(operators.All, func(n *tenant) {
		n.release = c.Install(t, n.Operator, n.Values)
		n.start(t)
		n.works()
	})
	each(operators.Controllers(), func(n *tenant) {
		cluster.AwaitSilence(t, time.Second, n.process.Proxy.Writes)
		require.NotEmpty(t, n.process.Proxy.Writes())
		for _, write := range n.process.Proxy.Writes() {
			require.NotContains(t, write.URI+string(write.Body), n.finished, "%s did not pick up its stored state", n.Operator)
		}
	})
}

// released returns the generation of each object that Helm has installed, CRDs aside.
func released(t *testing.T, c *cluster.Cluster, selectors ...string) map[cluster.Ref]int64 {
	const kinds = "deployments,services,serviceaccounts,secrets,configmaps,poddisruptionbudgets,roles,rolebindings," +
		"clusterroles,clusterrolebindings,mutatingwebhookconfigurations,validatingwebhookconfigurations"
	selector := strings.Join(append(selectors, "app.kubernetes.io/managed-by=Helm"), ",")
	var list unstructured.UnstructuredList
	require.NoError(t, list.UnmarshalJSON([]byte(c.Kubectl(t, "", "get", kinds, "-A", "-l", selector, "-o", "json").Must(t))))
	generations := map[cluster.Ref]int64{}
	for _, item := range list.Items {
		generations[cluster.Object{Unstructured: &item}.Ref()] = item.GetGeneration()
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
	n := &tenant{Suite: operator}
	n.moveIn(t, c, cluster.Chart{Path: charts[operator.Operator], Binary: binary}, 1)
	n.works()
}
