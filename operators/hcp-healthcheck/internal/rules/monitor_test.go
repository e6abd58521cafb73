package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestH23_ThreeFailuresInARowEndLiveness(t *testing.T) {
	w := passedWorld(t)
	before := w.Stored
	w.probe(timeout, timeout, good, timeout, timeout)
	w.is("true ProbesPassed 3 true")
	w.probe(refused)
	w.is("true ProbesPassed 3 false Unreachable")
	w.probe(timeout)
	w.is("true ProbesPassed 3 false Timeout")
	w.probe(good)
	assert.Equal(t, before, w.Stored)
	for i := 4; i < len(w.probes); i++ {
		assert.Equal(t, time.Minute, w.probes[i].Sub(w.probes[i-1]))
	}
}

func TestH23_RestartKeepsLiveness(t *testing.T) {
	w := passedWorld(t)
	w.probe(timeout, timeout, timeout)
	w.restart()
	w.is("true ProbesPassed 3 false Timeout")
	assert.Len(t, w.probes, 6, "a restart starts no wave of probes")
	w.probe(refused)
	w.is("true ProbesPassed 3 false Unreachable")
}

func TestH23_MissingTargetIsAFailure(t *testing.T) {
	w := passedWorld(t)
	w.Plane.Status.Endpoint.Host = ""
	for _, want := range []string{"true", "true", "false NoEndpoint"} {
		w.sleep()
		w.is("true ProbesPassed 3 " + want)
		w.is("true ProbesPassed 3 " + want)
	}
}

func TestH23_EveryRouteIsMonitored(t *testing.T) {
	for want, pass := range map[string]func(*world){
		"true ProbesPassed 999": func(w *world) { w.Stored.Count = 999 },
		"true AssumedByAge 0":   func(w *world) { w.Now = born.Add(4 * time.Hour) },
		"false NotAvailable 3":  func(w *world) { w.Stored.Count = 3; w.setAvailable(metav1.ConditionFalse) },
	} {
		w := newWorld(t)
		pass(w)
		w.is(want)
		w.probe(good)
		w.is(want + " true")
		assert.Empty(t, w.Stored.LastSuccessTime)
	}
}

func TestH23_RestartedStreakHasNoLiveness(t *testing.T) {
	w := passedWorld(t)
	w.probe(timeout, timeout, timeout)
	w.awaitProbe()
	w.Stored.Count = 0
	w.end(good)
	w.is("false Probing 0")
}
