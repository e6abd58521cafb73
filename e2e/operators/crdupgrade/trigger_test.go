package crdupgrade

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

const ready = `.status.conditions[?(@.type=="Ready")]`

func TestTriggerRunsAJobForEveryChange(t *testing.T) {
	s := begin(t)
	trigger := s.trigger(t, Trigger{})
	trigger.Publish(t, "b: [x]")
	job := c.Get(t, trigger.Await(t, "Running 1/1").Attempted())
	assert.Equal(t, `["b: [x]","rotate"]`, job.Field(".spec.template.spec.containers[0].args"))
	assert.NotContains(t, job.GetAnnotations(), "instancemgr.keikoproj.io/upgrade-scope")
	trigger.Fail(t)
	trigger.Await(t, "Running 1/2")
	trigger.Succeed(t)
	trigger.Await(t, "Succeeded 1/2")

	c.Patch(t, trigger.Ref, "spec: {suspend: true}")
	c.Await(t, trigger.Ref, ready+".reason", "Suspended")
	trigger.Publish(t, "a")
	awaitReason(t, trigger, "suspended")
	c.Patch(t, trigger.Ref, "spec: {suspend: false}")
	trigger.Await(t, "Running 2/1")
	assert.Equal(t, "3", c.Get(t, trigger.Ref).Field(".status.observedGeneration"))

	table := strings.Fields(c.Kubectl(t, "", "get", "upgradetriggers", "-n", s.namespace).Must(t))
	assert.Equal(t, []string{"NAME", "REVISION", "PHASE", "ATTEMPT", "AGE", "rotate", "a", "Running", "1"}, table[:9])
}

func TestSucceededSaysHowTheCurrentRevisionWent(t *testing.T) {
	const succeeded = `.status.conditions[?(@.type=="Succeeded")]`
	s := begin(t)
	trigger := s.trigger(t, Trigger{})
	c.Patch(t, trigger.Ref, "spec: {maxRetries: 0}")
	trigger.Publish(t, "b")
	c.PatchStatus(t, trigger.Await(t, "Running 1/1").Attempted(), `status: {startTime: "2026-03-01T12:00:00Z",
  conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True", message: the backoff limit was reached}]}`)
	assert.Contains(t, c.Await(t, trigger.Ref, succeeded+".reason", "Failed").Field(".status.reason"), "(the backoff limit was reached)")

	trigger.Publish(t, "c")
	trigger.Await(t, "Running 2/1")
	trigger.Succeed(t)
	c.Kubectl(t, "", "wait", "-n", s.namespace, "upgradetrigger/rotate", "--for=condition=Succeeded", "--timeout=90s").Must(t)

	c.Patch(t, trigger.Ref, "spec: {suspend: true}")
	c.Await(t, trigger.Ref, succeeded+".observedGeneration", "3")
	trigger.Publish(t, "d")
	c.Await(t, trigger.Ref, succeeded+".status", "False")
}

func TestTriggerNeedsItsAccountsRights(t *testing.T) {
	s := begin(t)
	trigger := Owner{c.Create(t, ConfigMap(s.namespace, "rotate", "hidden")+Trigger{}.YAML(s.namespace))[1].Ref(), c}
	awaitWarning(t, trigger, "Invalid", "ServiceAccount runner may not get configmaps/rotate")
	assert.NotContains(t, c.Await(t, trigger.Ref, ready+".status", "False").Field(".status"), "hidden")
	assert.Empty(t, s.calls("get", "configmaps"))

	Allow(t, c, "", s.namespace, "get configmaps")
	trigger.Annotate(t, "look", "again")
	trigger.Await(t, "Baseline 0/0")
	trigger.Publish(t, "b")
	awaitWarning(t, trigger, "Invalid", "ServiceAccount runner may not create jobs.batch")
	c.Await(t, trigger.Ref, ready+".reason", "Invalid")
	assert.Equal(t, "hidden", trigger.Is(t, "Baseline 0/0").Revision)
	assert.Empty(t, s.calls("create", "jobs"))

	Allow(t, c, "", s.namespace, "create jobs.batch")
	trigger.Annotate(t, "look", "once more")
	trigger.Await(t, "Running 1/1")

	// Each attempt is reviewed anew.
	c.Delete(t, cluster.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding"}.Ref(s.namespace, s.namespace+"-create-jobs"))
	awaitRight(t, c, s.namespace, "runner", "create jobs.batch", false)
	trigger.Fail(t)
	awaitReason(t, trigger, "may not create")
	trigger.Is(t, "Retrying 1/1")
	assert.Len(t, s.calls("create", "jobs"), 1)
}

func TestARecreatedOrRenamedSourceIsTheSameSource(t *testing.T) {
	s := begin(t)
	trigger := s.trigger(t, Trigger{})
	recreate := func(image string) {
		c.Delete(t, cluster.ConfigMaps.Ref(s.namespace, "rotate"))
		c.Await(t, trigger.Ref, ready+".reason", "NoRevision")
		c.Create(t, ConfigMap(s.namespace, "rotate", image))
		c.Await(t, trigger.Ref, ready+".status", "True")
	}
	recreate("b")
	trigger.Await(t, "Running 1/1")
	recreate("b")
	trigger.Succeed(t)
	trigger.Await(t, "Succeeded 1/1")

	c.Create(t, ConfigMap(s.namespace, "rotate-5h7k", "c"))
	c.Patch(t, trigger.Ref, "spec: {source: {name: rotate-5h7k}}")
	assert.Equal(t, "c", trigger.Await(t, "Running 2/1").Revision)

	// Another path is another source, but the attempt is followed to its end first.
	c.Patch(t, trigger.Ref, "spec: {source: {revisionPath: .metadata.name}}")
	c.Await(t, trigger.Ref, ".status.observedGeneration", "3")
	trigger.Is(t, "Running 2/1")
	trigger.Succeed(t)
	assert.Equal(t, "rotate-5h7k", trigger.Await(t, "Baseline 2/0").Revision)
	assert.Len(t, s.calls("create", "jobs"), 2)

	c.Patch(t, trigger.Ref, "spec: {source: {kind: ServiceAccount}}")
	awaitWarning(t, trigger, "Invalid", "serviceaccounts is not in --allowed-sources")
}

func TestClusterScopedKindsInAVersionThatIsNotPreferred(t *testing.T) {
	s := begin(t)
	Allow(t, c, "Cluster", s.namespace, "get rollouts.example.com", "create rollouts.example.com")
	source := c.Create(t, fmt.Sprintf("{apiVersion: example.com/v1, kind: Rollout, metadata: {name: %s}, status: {amis: [{id: b}, {id: a}, {id: b}]}}", s.namespace))[0].Ref()
	manifest := cluster.Parse(t, Trigger{
		Source:   fmt.Sprintf(`{apiVersion: example.com/v1, kind: Rollout, name: %s, revisionPath: ".status.amis[*].id"}`, s.namespace),
		Template: "{apiVersion: example.com/v1beta1, kind: Rollout, metadata: {namespace: ignored}}",
	}.YAML(s.namespace))[0]
	trigger := Owner{c.CreateObject(t, manifest).Ref(), c}
	// Only the version that was submitted can show this.
	c.Patch(t, trigger.Ref, "spec: {statusPath: .apiVersion, successValues: [example.com/v1beta1], failureValues: [example.com/v1]}")
	assert.Equal(t, "a+b", trigger.Await(t, "Baseline 0/0").Revision)

	c.PatchStatus(t, source, "status: {amis: [{id: c}]}")
	record := trigger.Await(t, "Succeeded 1/1")
	assert.Empty(t, record.Resource.Namespace)
	cluster.Eventually(t, func(t cluster.T) { require.Empty(t, c.Get(t, record.Attempted()).GetFinalizers()) })
}

func TestTheCRDRefusesBadTriggers(t *testing.T) {
	t.Parallel()
	namespace := c.Namespace(t)
	good := Trigger{}.YAML(namespace)
	for want, manifest := range map[string]string{
		"a Secret cannot be a source":       strings.Replace(good, "kind: ConfigMap", "kind: Secret", 1),
		"no value in common":                strings.Replace(good, "[Failed]", "[complete]", 1),
		"spec.serviceAccountName: Required": strings.Replace(good, "serviceAccountName: runner", "", 1),
		"spec.maxRetries":                   good + "  maxRetries: -2\n",
		"spec.concurrencyPolicy":            good + "  concurrencyPolicy: Queue\n",
	} {
		assert.Contains(t, c.Kubectl(t, manifest, "create", "-f", "-").Stderr, want)
	}
	created := c.Create(t, good)[0]
	assert.Equal(t, "Forbid 3 false", created.Field(".spec.concurrencyPolicy")+" "+created.Field(".spec.maxRetries")+" "+created.Field(".spec.suspend"))
}

func TestUnreadableTriggerIsReportedAndLeftAlone(t *testing.T) {
	s := begin(t)
	trigger := s.trigger(t, Trigger{})
	// The API server takes a time without a fraction.
	c.PatchStatus(t, trigger.Ref, `status: {startedAt: "2027-01-01T00:00:00Z"}`)
	awaitWarning(t, trigger, "Invalid", "status.startedAt")
	trigger.Publish(t, "b")
	s.catchUp(t)
	assert.Empty(t, s.calls("create", "jobs"))
	assert.Contains(t, c.Command(t, operator, "list", "-n", s.namespace).Must(t), "a field cannot be read")

	c.PatchStatus(t, trigger.Ref, "status: {startedAt: null}")
	trigger.Await(t, "Running 1/1")
}
