package rules_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

func TestFirstFailingStepGivesTheReason(t *testing.T) {
	f := newFixture(t)
	f.Plane.DeletionTimestamp = new(metav1.NewTime(born))
	f.Plane.Status.Conditions = nil
	f.setVPC("failed")
	f.is("false Deleting 0")
	f.Plane.DeletionTimestamp = nil
	f.is("false NotAvailable 0")
	assert.Empty(t, f.probes)
	f.setAvailable(metav1.ConditionTrue)
	f.is("false Probing 0")
	f.probe(good, good, good)
	f.is("false VpcEndpointFailed 3 true")
	assert.Empty(t, f.Stored.FirstReadyTime)
	f.setVPC("available")
	f.is("true ProbesPassed 3 true")
}

func TestDeletingEndsAllProbing(t *testing.T) {
	f := passedFixture(t)
	f.awaitProbe()
	f.Plane.DeletionTimestamp = new(metav1.NewTime(f.Now))
	f.is("false Deleting 3")
	assert.False(t, f.Memory.Probing())
	assert.Zero(t, f.requeueAt)
}

func TestUnavailableDropsAnUnfinishedStreak(t *testing.T) {
	for _, status := range []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown, ""} {
		f := newFixture(t)
		f.probe(good, good)
		f.awaitProbe()
		f.setAvailable(status)
		f.is("false NotAvailable 0")
		assert.False(t, f.Memory.Probing())
		f.Now = f.Now.Add(time.Hour)
		f.is("false NotAvailable 0")
		assert.Len(t, f.probes, 3)
	}
}

func TestSuccessesPassTheStreakAndEndIt(t *testing.T) {
	f := newFixture(t)
	f.policy.MonitorInterval = 0
	f.probe(good)
	f.is("false Probing 1")
	assert.Equal(t, "2026-03-02T09:00:00.001000000Z", f.Stored.LastSuccessTime)
	f.probe(good, good)
	f.Now = f.Now.Add(time.Hour)
	f.is("true ProbesPassed 3")
	assert.Len(t, f.probes, 3)
	assert.Zero(t, f.requeueAt)
}

func TestFailureResetsAndItsReasonStaysUntilTheNextResult(t *testing.T) {
	f := newFixture(t)
	f.probe(good, good, timeout)
	f.is("false Timeout 0")
	f.awaitProbe()
	f.is("false Timeout 0")
	f.restart()
	f.is("false Timeout 0")
	assert.Equal(t, timeout.Message, f.Stored.Message)
	f.probe(refused)
	f.is("false Unreachable 0")
	f.probe(good)
	f.is("false Probing 1")
}

func TestProbesAreAnIntervalApart(t *testing.T) {
	f := newFixture(t)
	f.probe(refused, good)
	f.restart()
	f.probe(good)
	const probeTime = time.Millisecond
	assert.Equal(t, []time.Time{born, born.Add(interval), born.Add(2*interval + probeTime)}, f.probes)
	f.is("false Probing 2")

	f.restart()
	f.Stored.LastSuccessTime = "2099-01-01T00:00:00.5Z"
	f.decide()
	assert.Len(t, f.probes, 4)
}

func TestEditsOutliveARunningProbe(t *testing.T) {
	for name, test := range map[string]struct {
		count  int
		result api.Finding
		want   string
	}{
		"restart": {0, good, "false Probing 0"},
		"bypass":  {999, timeout, "true ProbesPassed 999"},
	} {
		for _, seenFirst := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				f := newFixture(t)
				f.probe(good, good)
				f.awaitProbe()
				if f.Stored.Count = test.count; seenFirst {
					f.decide()
				}
				f.end(test.result)
				f.is(test.want)
			})
		}
	}
}

func TestAgePassesOnTime(t *testing.T) {
	f := newFixture(t)
	f.policy.SkipAge = 10 * time.Second
	f.probe(good)
	f.sleep()
	assert.Equal(t, born.Add(10*time.Second), f.Now)
	f.is("true AssumedByAge 1")
	assert.Len(t, f.probes, 1)

	f.policy.SkipAge = 0
	f.is("false Probing 1")
}

func TestAgeNeverReplacesAGoodProbe(t *testing.T) {
	f := newFixture(t)
	for f.Now.Before(born.Add(4 * time.Hour)) {
		f.probe(status500)
		f.is("false BadStatus 0")
	}
	assert.Empty(t, f.Stored.FirstReadyTime)
	f.probe(good)
	f.is("true AssumedByAge 1 true")

	f.probe(timeout, timeout, timeout)
	f.setAvailable(metav1.ConditionFalse)
	f.is("false NotAvailable 1 false Timeout")
	f.setAvailable(metav1.ConditionTrue)
	f.is("true AssumedByAge 1 false Timeout")

	f.probe(good)
	f.Stored.Count = 0
	f.is("false Probing 0")
}

func TestMissingTargetResetsOnlyWhenAProbeIsDue(t *testing.T) {
	f := newFixture(t)
	f.probe(good)
	f.Plane.Status.ControlPlaneEndpoint.Host = ""
	f.is("false Probing 1")
	f.sleep()
	f.is("false NoEndpoint 0")
	f.Plane.Status.ControlPlaneEndpoint.Host = "127.0.0.1"
	f.is("false Probing 0")
	assert.Len(t, f.probes, 2)
}

func TestWhenTheVpcEndpointMatters(t *testing.T) {
	for name, edit := range map[string]func(*fixture){
		"another platform": func(f *fixture) { f.Plane.Spec.Platform.Type = "Azure" },
		"no template":      func(f *fixture) { f.VPC = rules.VPC{} },
		"turned off":       func(f *fixture) { f.policy.VpcEndpointName = "" },
	} {
		t.Run(name, func(t *testing.T) {
			f := passedFixture(t)
			f.setVPC("")
			f.VPC = rules.VPC{Template: new(api.VpcEndpointTemplate)}
			f.is("false VpcEndpointPending 3 true")
			edit(f)
			f.is("true ProbesPassed 3 true")
		})
	}
}

func TestAKindThatIsNotServedForAMomentOpensNoGate(t *testing.T) {
	f := passedFixture(t)
	f.setVPC("rejected")
	f.is("false VpcEndpointFailed 3 true")
	f.restart()
	f.VPC = rules.VPC{Hidden: true}
	f.is("false VpcEndpointFailed 3 true")
	f.VPC = rules.VPC{}
	f.is("true ProbesPassed 3 true")
}

func TestVpcEndpointStates(t *testing.T) {
	f := passedFixture(t)
	for want, states := range map[api.Reason][]string{
		api.ProbesPassed:       {"available"},
		api.VpcEndpointPending: {"pendingAcceptance", "pending", "deleting", ""},
		api.VpcEndpointFailed:  {"rejected", "failed", "deleted", "expired"},
		api.VpcEndpointUnknown: {"partial", "unavailable"},
	} {
		for _, state := range states {
			for _, spelling := range []string{state, strings.ToUpper(state)} {
				f.setVPC(spelling)
				f.decide()
				assert.Equal(t, want, f.Stored.Reason, spelling)
			}
		}
	}
}

func TestPassedStreakAndFirstReadyTimeAreKept(t *testing.T) {
	f := passedFixture(t)
	before := f.Stored
	assert.Equal(t, before.LastSuccessTime, before.FirstReadyTime)
	f.Now = f.Now.Add(time.Second)
	f.setAvailable(metav1.ConditionFalse)
	f.is("false NotAvailable 3 true")
	f.setAvailable(metav1.ConditionTrue)
	f.decide()
	assert.Equal(t, before, f.Stored)
}

func TestFailureEditedIntoAPassIsRestored(t *testing.T) {
	f := newFixture(t)
	f.probe(timeout)
	before := f.Stored
	f.Stored.Ready, f.Stored.Reason, f.Stored.Message = api.True, api.ProbesPassed, "edited"
	f.decide()
	assert.Equal(t, before, f.Stored)
}

func TestMessageIsCutBetweenCharacters(t *testing.T) {
	f := newFixture(t)
	f.probe(api.Finding{Reason: api.TLSError, Message: strings.Repeat("é", 1000)})
	assert.Equal(t, 256, utf8.RuneCountInString(f.Stored.Message))
	assert.True(t, utf8.ValidString(f.Stored.Message))
}

func TestSkipOverrulesAllButDeletion(t *testing.T) {
	f := passedFixture(t)
	f.policy.SkipChecks = true
	f.setAvailable(metav1.ConditionFalse)
	f.setVPC("failed")
	f.is("true Skipped 3")
	assert.Zero(t, f.requeueAt)
	f.Plane.DeletionTimestamp = new(metav1.NewTime(f.Now))
	f.is("false Deleting 3")
}
