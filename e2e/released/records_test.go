package released_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/proxy"
)

const (
	atRest  = "at-rest"
	midStep = "mid-step"
)

// storedRecord is a state that one group and one trigger of that name were left in.
type storedRecord struct {
	namespace, name, was string
	// next is what happens after the upgrade, besides the passing of time.
	next    func(crdupgrade.Owner, cluster.T)
	becomes string
	// resources are all that the owner has in the end, and submits how many of them are new.
	resources []string
	submits   int
}

var storedRecords = []storedRecord{
	{atRest, "baseline", "Baseline 0/0", revise, "Running 1/1", []string{"1/1*"}, 1},
	{atRest, "running", "Running 1/1", crdupgrade.Owner.Succeed, "Succeeded 1/1", []string{"1/1"}, 0},
	{atRest, "waiting", "Running 1/1", crdupgrade.Owner.Succeed, "Running 2/1", []string{"1/1", "2/1*"}, 1},
	{atRest, "retrying", "Retrying 1/1", nil, "Running 1/2", []string{"1/1", "1/2*"}, 1},
	{atRest, "succeeded", "Succeeded 1/1", revise, "Running 2/1", []string{"1/1", "2/1*"}, 1},
	{atRest, "requested", "Succeeded 1/1", nil, "Succeeded 1/1", []string{"1/1"}, 0},
	{atRest, "failed", "Failed 1/1", requestRun, "Running 2/1", []string{"1/1", "2/1*"}, 1},
	{atRest, "cancelled", "Cancelled 1/1", revise, "Running 2/1", []string{"2/1*"}, 1},
	{midStep, "named", "Pending 1/1", nil, "Running 1/1", []string{"1/1*"}, 1},
	{midStep, "submitted", "Pending 1/1", nil, "Running 1/1", []string{"1/1*"}, 0},
}

func revise(owner crdupgrade.Owner, t cluster.T) {
	if owner.Of == crdupgrade.Groups {
		owner.Launch(t, 9)
	} else {
		owner.Publish(t, "v9")
	}
}

func requestRun(owner crdupgrade.Owner, t cluster.T) {
	owner.Annotate(t, "fleetops.dev/run-request", "again")
}

func forEachOwner(each func(crdupgrade.Owner, storedRecord)) {
	for _, record := range storedRecords {
		for _, kind := range []cluster.Kind{crdupgrade.Groups, crdupgrade.Triggers} {
			each(crdupgrade.Owner{Ref: kind.Ref(record.namespace, record.name), Cluster: c}, record)
		}
	}
}

// records returns the fixture after the changelog's upgrade step, which gives each group's template a namespace.
func records(t *testing.T, age time.Duration) string {
	const (
		line      = "\n        "
		namespace = "namespace: {{ .InstanceGroup.Namespace }}"
	)
	return strings.NewReplacer(
		line+"kind: RollingUpgrade", line+"kind: RollingUpgrade"+line+"metadata:"+line+"  "+namespace,
		line+"kind: Workflow"+line+"metadata:", line+"kind: Workflow"+line+"metadata:"+line+"  "+namespace,
	).Replace(fixture(t, "records.yaml", age))
}

// requireMigrated asserts that a trigger has gained only the condition Succeeded and a new hash of its source.
func requireMigrated(t *testing.T, before cluster.Object) {
	want, got := before.DeepCopy(), c.Get(t, before.Ref())
	require.NotEmpty(t, got.Field(`.status.conditions[?(@.type=="Succeeded")].status`))
	require.Equal(t, before.Field(".status.conditions[0]"), got.Field(".status.conditions[0]"))
	for _, path := range [][]string{{"status", "source"}, {"status", "conditions"}, {"metadata", "resourceVersion"}, {"metadata", "managedFields"}} {
		unstructured.RemoveNestedField(want.Object, path...)
		unstructured.RemoveNestedField(got.Object, path...)
	}
	require.Equal(t, want.Object, got.Object)
}

func TestRecordsCarryOn(t *testing.T) {
	t.Parallel()
	restore(t, fixture(t, "records-crd.yaml", 0))
	before := restore(t, records(t, 0))
	for _, namespace := range []string{atRest, midStep} {
		crdupgrade.Allow(t, c, "", namespace, "get configmaps", "create jobs.batch")
	}
	release := c.Install(t, "crd-upgrade", noElection, "allowedKinds: [rollingupgrades.upgrademgr.keikoproj.io, workflows.argoproj.io, jobs.batch]")

	// While nothing is due, only the triggers are written, once. The retries are five minutes away.
	process := launch(t, release, "--watch-namespace="+atRest)
	var resting float64
	forEachOwner(func(owner crdupgrade.Owner, record storedRecord) {
		owner.Is(t, record.was)
		if record.namespace == atRest {
			resting++
		}
	})
	awaitSum(t, process, resting, "crd_upgrade_owner_phase")
	require.Len(t, landed(t, process, proxy.Request.IsWrite), int(resting)/2)
	for ref, object := range before {
		if ref.Of == crdupgrade.Triggers && ref.Namespace == atRest {
			requireMigrated(t, object)
		} else {
			before.requireUnchanged(t, ref)
		}
	}
	process.Kill()

	// A month later, each owner takes its next step, once.
	before = restore(t, records(t, 30*24*time.Hour))
	process = launch(t, release)
	var submits int
	forEachOwner(func(owner crdupgrade.Owner, record storedRecord) {
		submits += record.submits
		if record.next != nil {
			record.next(owner, t)
		}
	})
	forEachOwner(func(owner crdupgrade.Owner, record storedRecord) {
		attempt := owner.Await(t, record.becomes).Attempted()
		cluster.Eventually(t, func(t cluster.T) { owner.Has(t, attempt.Of, record.resources...) })
		if record.namespace == midStep {
			require.Equal(t, crdupgrade.RecordOf(before[owner.Ref]).Attempted(), attempt, "the attempt has the name that was recorded")
		}
		if record.was == record.becomes {
			before.requireUnchanged(t, attempt)
			require.Equal(t, crdupgrade.RecordOf(before[owner.Ref]), owner.Record(t))
		}
	})
	require.Len(t, landed(t, process, func(write proxy.Request) bool { return write.Verb == "create" }), submits)
	for ref, object := range before {
		require.Equal(t, object.GetUID(), c.Get(t, ref).GetUID(), ref.String())
	}
}
