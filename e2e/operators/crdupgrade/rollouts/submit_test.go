package rollouts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

func TestASubmittedJobIsRetriedAndThenHaltsTheRollout(t *testing.T) {
	f := begin(t)
	f.sites("a", "b")
	r := f.rollout(crdupgrade.SubmitForSites)
	assert.Contains(t, r.Await(t, "Invalid 0/2").Field(".status.message"), "may not create jobs.batch")
	planned := f.command("plan", "fleet", "--allowed-kinds=jobs.batch").Must(t)
	f.allow("create jobs.batch")

	r.EndJob(t, "a", "1/1", false)
	r.EndJob(t, "a", "1/2", false)
	assert.Contains(t, r.Await(t, "TooManyFailures 0/2").Field(".status.failed[0].cause"), "no retries are left")
	f.command("retry", "fleet").Must(t)
	r.EndJob(t, "a", "2/1", true)
	r.EndJob(t, "b", "1/1", true)
	r.Await(t, "Succeeded 2/2")
	jobs := c.List(t, crdupgrade.Jobs, f.namespace)
	require.Len(t, jobs, 4)
	assert.Contains(t, planned, "name: "+jobs[3].GetName())
}

func TestAJobOutlivesItsTargetAndItsRollout(t *testing.T) {
	f := begin(t)
	f.sites("a", "b", "c")
	f.allow("create jobs.batch")
	r := f.rollout(crdupgrade.SubmitForSites)
	var job cluster.Ref
	cluster.Eventually(t, func(t cluster.T) { job = r.Attempting(t, "a", "1/1") })

	c.Delete(t, f.site("a"))
	c.Await(t, job, ".metadata.finalizers[*]", "")
	r.Await(t, "Running 0/2")
	assert.Len(t, f.writesTo("jobs"), 2, "the Job keeps its place")
	crdupgrade.End(t, c, job, true)

	cluster.Eventually(t, func(t cluster.T) { job = r.Attempting(t, "b", "1/1") })
	c.Delete(t, r.Ref)
	c.Await(t, job, ".metadata.finalizers[*]", "")
	crdupgrade.End(t, c, job, true)
	f.rollout(crdupgrade.SubmitForSites).Await(t, "Running 1/2", "c")
}

func TestAJobThatTimesOutIsLeftAloneAndTheNextRunWaitsForIt(t *testing.T) {
	f := begin(t)
	f.sites("a")
	f.allow("create jobs.batch")
	r := f.rollout(crdupgrade.SubmitForSites, "timeout: 10s")
	var job cluster.Ref
	cluster.Eventually(t, func(t cluster.T) { job = r.Attempting(t, "a", "1/1") })
	r.Await(t, "TooManyFailures 0/1")
	c.Await(t, job, ".metadata.finalizers[*]", "")
	assert.Regexp(t, `fleet +v2 +Halted +all +0/1 +TooManyFailures`, c.Kubectl(t, "", "get", "upgraderollouts", "-n", f.namespace).Must(t))

	c.Patch(t, r.Ref, "spec: {revision: v3, timeout: 1h}")
	cluster.Eventually(t, func(t cluster.T) {
		require.Contains(t, r.Is(t, "Running 0/1", "a").Field(".status.running[0].cause"), "waits for Job "+f.namespace+"/"+job.Name)
	})
	crdupgrade.End(t, c, job, false)
	r.EndJob(t, "a", "2/1", true)
	r.Await(t, "Succeeded 1/1")
}
