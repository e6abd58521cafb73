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

func TestH1_FirstFailingStepGivesTheReason(t *testing.T) {
	w := newWorld(t)
	w.Plane.DeletionTimestamp = new(metav1.NewTime(born))
	w.Plane.Status.Conditions = nil
	w.setVPC("failed")
	w.is("false Deleting 0")
	w.Plane.DeletionTimestamp = nil
	w.is("false NotAvailable 0")
	assert.Empty(t, w.probes)
	w.setAvailable(metav1.ConditionTrue)
	w.is("false Probing 0")
	w.probe(good, good, good)
	w.is("false VpcEndpointFailed 3 true")
	assert.Empty(t, w.Stored.FirstReadyTime)
	w.setVPC("available")
	w.is("true ProbesPassed 3 true")
}

func TestH2_DeletingEndsAllProbing(t *testing.T) {
	w := passedWorld(t)
	w.awaitProbe()
	w.Plane.DeletionTimestamp = new(metav1.NewTime(w.Now))
	w.is("false Deleting 3")
	assert.Equal(t, rules.NoProbe, w.Memory.Awaited)
	assert.Zero(t, w.wake)
}

func TestH3_UnavailableDropsAnUnfinishedStreak(t *testing.T) {
	for _, status := range []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown, ""} {
		w := newWorld(t)
		w.probe(good, good)
		w.awaitProbe()
		w.setAvailable(status)
		w.is("false NotAvailable 0")
		assert.Equal(t, rules.NoProbe, w.Memory.Awaited)
		w.Now = w.Now.Add(time.Hour)
		w.is("false NotAvailable 0")
		assert.Len(t, w.probes, 3)
	}
}

func TestH4_SuccessesPassTheStreakAndEndIt(t *testing.T) {
	w := newWorld(t)
	w.policy.MonitorInterval = 0
	w.probe(good)
	w.is("false Probing 1")
	assert.Equal(t, "2026-03-02T09:00:00.001000000Z", w.Stored.LastSuccessTime)
	w.probe(good, good)
	w.Now = w.Now.Add(time.Hour)
	w.is("true ProbesPassed 3")
	assert.Len(t, w.probes, 3)
	assert.Zero(t, w.wake)
}

func TestH5_FailureResetsAndItsReasonStaysUntilTheNextResult(t *testing.T) {
	w := newWorld(t)
	w.probe(good, good, timeout)
	w.is("false Timeout 0")
	w.awaitProbe()
	w.is("false Timeout 0")
	w.restart()
	w.is("false Timeout 0")
	assert.Equal(t, timeout.Message, w.Stored.Message)
	w.probe(refused)
	w.is("false Unreachable 0")
	w.probe(good)
	w.is("false Probing 1")
}

func TestH6_ProbesAreAnIntervalApart(t *testing.T) {
	w := newWorld(t)
	w.probe(refused, good)
	w.restart()
	w.probe(good)
	const probeTime = time.Millisecond
	assert.Equal(t, []time.Time{born, born.Add(interval), born.Add(2*interval + probeTime)}, w.probes)
	w.is("false Probing 2")

	w.restart()
	w.Stored.LastSuccessTime = "2099-01-01T00:00:00.5Z"
	w.decide()
	assert.Len(t, w.probes, 4)
}

func TestH7_EditsOutliveAProbeInFlight(t *testing.T) {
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
				w := newWorld(t)
				w.probe(good, good)
				w.awaitProbe()
				if w.Stored.Count = test.count; seenFirst {
					w.decide()
				}
				w.end(test.result)
				w.is(test.want)
			})
		}
	}
}

func TestH8_AgePassesOnTime(t *testing.T) {
	w := newWorld(t)
	w.policy.SkipAge = 10 * time.Second
	w.probe(good)
	w.sleep()
	assert.Equal(t, born.Add(10*time.Second), w.Now)
	w.is("true AssumedByAge 1")
	assert.Len(t, w.probes, 1)

	w.policy.SkipAge = 0
	w.is("false Probing 1")
}

func TestH12_MissingTargetResetsOnlyWhenAProbeIsDue(t *testing.T) {
	w := newWorld(t)
	w.probe(good)
	w.Plane.Status.Endpoint.Host = ""
	w.is("false Probing 1")
	w.sleep()
	w.is("false NoEndpoint 0")
	w.Plane.Status.Endpoint.Host = "127.0.0.1"
	w.is("false Probing 0")
	assert.Len(t, w.probes, 2)
}

func TestH14_WhenTheVpcEndpointMatters(t *testing.T) {
	for name, edit := range map[string]func(*world){
		"another platform": func(w *world) { w.Plane.Spec.Platform.Type = "Azure" },
		"not served":       func(w *world) { w.VPC = rules.VPC{} },
		"turned off":       func(w *world) { w.policy.VpcEndpointName = "" },
	} {
		t.Run(name, func(t *testing.T) {
			w := passedWorld(t)
			w.setVPC("")
			w.VPC.Endpoint = nil
			w.is("false VpcEndpointPending 3 true")
			edit(w)
			w.is("true ProbesPassed 3 true")
		})
	}
}

func TestH15_VpcEndpointStates(t *testing.T) {
	w := passedWorld(t)
	for want, states := range map[api.Reason][]string{
		api.ProbesPassed:       {"available"},
		api.VpcEndpointPending: {"pendingAcceptance", "pending", "deleting", ""},
		api.VpcEndpointFailed:  {"rejected", "failed", "deleted", "expired"},
		api.VpcEndpointUnknown: {"partial", "unavailable"},
	} {
		for _, state := range states {
			for _, spelling := range []string{state, strings.ToUpper(state)} {
				w.setVPC(spelling)
				w.decide()
				assert.Equal(t, want, w.Stored.Reason, spelling)
			}
		}
	}
}

func TestH16_PassedStreakAndFirstReadyTimeAreKept(t *testing.T) {
	w := passedWorld(t)
	before := w.Stored
	assert.Equal(t, before.LastSuccessTime, before.FirstReadyTime)
	w.Now = w.Now.Add(time.Second)
	w.setAvailable(metav1.ConditionFalse)
	w.is("false NotAvailable 3 true")
	w.setAvailable(metav1.ConditionTrue)
	w.decide()
	assert.Equal(t, before, w.Stored)
}

func TestH18_EditedFailureIsRestored(t *testing.T) {
	w := newWorld(t)
	w.probe(timeout)
	before := w.Stored
	w.Stored.Ready, w.Stored.Reason, w.Stored.Message = api.True, api.BadStatus, "edited"
	w.decide()
	assert.Equal(t, before, w.Stored)
}

func TestMessageIsCutBetweenCharacters(t *testing.T) {
	w := newWorld(t)
	w.probe(api.Finding{Reason: api.TLSError, Message: strings.Repeat("é", 1000)})
	assert.Equal(t, 256, utf8.RuneCountInString(w.Stored.Message))
	assert.True(t, utf8.ValidString(w.Stored.Message))
}

func TestH22_SkipOverrulesAllButDeletion(t *testing.T) {
	w := passedWorld(t)
	w.policy.SkipChecks = true
	w.setAvailable(metav1.ConditionFalse)
	w.setVPC("failed")
	w.is("true Skipped 3")
	assert.Zero(t, w.wake)
	w.Plane.DeletionTimestamp = new(metav1.NewTime(w.Now))
	w.is("false Deleting 3")
}
