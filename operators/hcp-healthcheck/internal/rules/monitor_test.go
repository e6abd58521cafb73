package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestThreeFailuresInARowEndLiveness(t *testing.T) {
	f := passedFixture(t)
	before := f.Stored
	f.probe(timeout, timeout, good, timeout, timeout)
	f.is("true ProbesPassed 3 true")
	f.probe(refused)
	f.is("true ProbesPassed 3 false Unreachable")
	f.probe(timeout)
	f.is("true ProbesPassed 3 false Timeout")
	f.probe(good)
	assert.Equal(t, before, f.Stored)
	for i := 4; i < len(f.probes); i++ {
		assert.Equal(t, time.Minute, f.probes[i].Sub(f.probes[i-1]))
	}
}

func TestRestartKeepsLiveness(t *testing.T) {
	f := passedFixture(t)
	f.probe(timeout, timeout, timeout)
	f.restart()
	f.is("true ProbesPassed 3 false Timeout")
	assert.Len(t, f.probes, 6, "a restart starts no wave of probes")
	f.probe(refused)
	f.is("true ProbesPassed 3 false Unreachable")
}

func TestMissingTargetIsAFailure(t *testing.T) {
	f := passedFixture(t)
	f.Plane.Status.ControlPlaneEndpoint.Host = ""
	for _, want := range []string{"true", "true", "false NoEndpoint"} {
		f.sleep()
		f.is("true ProbesPassed 3 " + want)
		f.is("true ProbesPassed 3 " + want)
	}
}

func TestEveryRouteIsMonitored(t *testing.T) {
	for want, pass := range map[string]func(*fixture){
		"true ProbesPassed 999": func(f *fixture) { f.Stored.Count = 999 },
		"true AssumedByAge 1":   func(f *fixture) { f.Stored.Count, f.Now = 1, born.Add(4*time.Hour) },
		"false NotAvailable 3":  func(f *fixture) { f.Stored.Count = 3; f.setAvailable(metav1.ConditionFalse) },
	} {
		f := newFixture(t)
		pass(f)
		f.is(want)
		f.probe(good)
		f.is(want + " true")
		assert.Empty(t, f.Stored.LastSuccessTime)
	}
}

func TestRestartedStreakHasNoLiveness(t *testing.T) {
	f := passedFixture(t)
	f.probe(timeout, timeout, timeout)
	f.awaitProbe()
	f.Stored.Count = 0
	f.end(good)
	f.is("false Probing 0")
}
