package rules_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

func TestFailedChecksChangeOnlyOnceTheyRepeat(t *testing.T) {
	for name, f := range map[string]*fixture{"in the streak": newFixture(t), "after it": passedFixture(t)} {
		fail := func(checks string) { f.probeWith(rules.Outcome{Failure: status500, FailedChecks: checks}) }
		for range 3 {
			fail("etcd")
		}
		before := f.Stored
		assert.Equal(t, "etcd", before.FailedChecks, name)
		for i := range 20 {
			fail(fmt.Sprint("check-", i))
			fail("")
			assert.Equal(t, before, f.Stored, name)
		}
		for _, want := range []string{"etcd", "etcd", "log"} {
			fail("log")
			assert.Equal(t, want, f.Stored.FailedChecks, name)
		}
		f.probe(good)
		assert.Empty(t, f.Stored.FailedChecks, name)
	}
}

func TestANewFailureNamesItsChecksAtOnce(t *testing.T) {
	f := newFixture(t)
	f.probe(refused)
	f.probeWith(rules.Outcome{Failure: status500, FailedChecks: "etcd"})
	f.restart()
	f.decide()
	assert.Equal(t, "status 500; failed checks: etcd", f.Stored.Message)
}

func TestTheEarliestExpiryOfSeveralReplicasIsKept(t *testing.T) {
	f := passedFixture(t)
	soon, late := born.Add(24*time.Hour), born.AddDate(1, 0, 0)
	for _, step := range []struct{ seen, want time.Time }{
		{late, late}, {soon, soon}, {late, soon}, {late, soon}, {soon, soon}, {time.Time{}, soon}, {late, soon}, {late, soon}, {late, late},
	} {
		f.probeWith(rules.Outcome{CertificateExpiry: step.seen})
		assert.Equal(t, step.want.Format(time.RFC3339), f.Stored.CertificateExpiryTime)
	}
	f.policy.MonitorInterval = 0
	f.decide()
	assert.Empty(t, f.Stored.CertificateExpiryTime, "nothing would keep it current")
}
