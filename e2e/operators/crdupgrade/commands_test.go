package crdupgrade

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestRenderPrintsWhatIsThenSubmitted(t *testing.T) {
	s := begin(t)
	group := s.baseline(t, Group{Strategy: ByWorkflow})
	group.Annotate(t, mode, "paused")
	group.Launch(t, 2)
	listed := c.Kubectl(t, "", "get", "instancegroups", "-n", s.namespace, "-o", "yaml").Must(t)
	rendered := cluster.Parse(t, cluster.Offline(t, operator, listed, "render", "-").Must(t))
	require.Len(t, rendered, 1)

	group.Annotate(t, mode, "enabled")
	submitted := c.Get(t, group.Await(t, "Running 1/1").Attempted())
	for _, field := range []string{".metadata.name", ".metadata.labels", ".metadata.annotations", ".metadata.finalizers", ".spec"} {
		assert.Equal(t, submitted.Field(field), rendered[0].Field(field), field)
	}
}

func TestRenderExitStatus(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		input, want string
		status      int
	}{
		"template line":    {Group{Strategy: ByRollingUpgrade.With("  x: {{ .InstanceGroup.Nope }}")}.YAML("a"), "InstanceGroup a/nodes: spec.strategy.crd.spec: template line 7: there is no field Nope", 1},
		"no source":        {Trigger{}.YAML("a") + ConfigMap("b", "rotate", "x"), `there is no ConfigMap "rotate" among the files`, 1},
		"kind not allowed": {Trigger{}.YAML("a") + ConfigMap("a", "rotate", "x"), "jobs.batch is not in --allowed-kinds", 1},
		"not YAML":         {"a: [", "<stdin>", 2},
		"nothing":          {ConfigMap("a", "b", "c"), "no UpgradeTrigger", 2},
	} {
		result := cluster.Offline(t, operator, test.input, "render", "-")
		assert.Equal(t, test.status, result.ExitCode, name)
		assert.Contains(t, result.Stderr, test.want, name)
		assert.Empty(t, result.Stdout, name)
	}
}

func TestRenderPreviewsAGroupFromGit(t *testing.T) {
	t.Parallel()
	fromGit, _, _ := strings.Cut(Group{Strategy: ByRollingUpgrade.With("metadata: {name: roll, namespace: a}")}.YAML("a"), "\nstatus:")
	result := cluster.Offline(t, operator, fromGit, "render", "-")
	assert.Contains(t, result.Must(t), "# A preview")
	assert.Equal(t, "stand-in-scaling-group", cluster.Parse(t, result.Stdout)[0].Field(".spec.asgName"))
	assert.Empty(t, result.Stderr)
}

func TestRenderSaysWhatWouldBreakAfterAHandBack(t *testing.T) {
	t.Parallel()
	result := cluster.Offline(t, operator, Group{Strategy: ByWorkflow}.YAML("a"), "render", "-")
	assert.NotContains(t, result.Must(t), "preview")
	assert.Contains(t, result.Stderr, "instance-manager could not run this strategy: it has no function quote; it has no .Object\n")
}

func TestRenderTakesPluralAndScopeFromACRDAmongTheFiles(t *testing.T) {
	t.Parallel()
	input := Group{Strategy: Strategy{"herds", ".status.x", "ok", "bad", "{apiVersion: example.com/v1, kind: Cattle}"}}.YAML("a") + `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: herds.example.com}
spec: {group: example.com, scope: Cluster, names: {kind: Cattle, plural: herds}}
`
	rendered := cluster.Parse(t, cluster.Offline(t, operator, input, "render", "-", "--allowed-kinds=herds.example.com").Must(t))
	require.Len(t, rendered, 1)
	assert.Empty(t, rendered[0].GetNamespace())
}

func TestRenderTakesEverySample(t *testing.T) {
	t.Parallel()
	for _, file := range cluster.Samples(t, operator) {
		output := cluster.Offline(t, operator, "", "render", file, "--allowed-kinds=jobs.batch,workflows.argoproj.io,rollingupgrades.upgrademgr.keikoproj.io").Must(t)
		rendered := cluster.Parse(t, output)
		require.Len(t, rendered, 1, file)
		c.EnsureNamespace(t, rendered[0].GetNamespace())
		c.Kubectl(t, output, "create", "--dry-run=server", "--validate=strict", "-f", "-").Must(t)
	}
	generated := Suite.Offline.Manifests(rand.New(rand.NewPCG(1, 2)), 40)
	assert.Greater(t, len(cluster.Parse(t, cluster.Offline(t, operator, generated, "render", "-").Must(t))), 20)
}

func TestListShowsBothKindsOfOwner(t *testing.T) {
	s := begin(t)
	Group{Name: "withheld", Withheld: true}.Create(t, c, s.namespace)
	resource := s.running(t, Group{}).Record(t).Attempted()
	s.trigger(t, Trigger{})

	table := c.Command(t, operator, "list", "-n", s.namespace).Must(t)
	assert.Equal(t, "NAME KIND REVISION PHASE ATTEMPT RESOURCE REASON "+
		"nodes InstanceGroup nodes-lt:2 Running 1 "+resource.String()+" attempt 1 was submitted "+
		"rotate UpgradeTrigger a Baseline 0 - the first revision seen does not run", strings.Join(strings.Fields(table), " "))

	var rows []Record
	require.NoError(t, json.Unmarshal([]byte(c.Command(t, operator, "list", "-n", s.namespace, "-o", "json").Must(t)), &rows))
	require.Len(t, rows, 2)
	assert.Equal(t, resource, rows[0].Attempted())
}

func TestBadFlags(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--allowed-sources=secrets", "--allowed-kinds=Job", "--allowed-namespaces=*", "--retry-delay=0s", "--history-limit=-1"} {
		result := cluster.Offline(t, operator, "", flag)
		assert.Equal(t, 2, result.ExitCode, flag)
		assert.Contains(t, result.Stderr, strings.Split(flag, "=")[0])
	}
}
