package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

func TestH20_RestartKeepsHungTargetsInTheirOwnLane(t *testing.T) {
	for stored, want := range map[api.Verdict]pace{
		{Reason: api.NotAvailable}:                                           untried,
		{Reason: api.AssumedByAge}:                                           untried,
		{Reason: api.Probing, Count: 2}:                                      answering,
		{Reason: api.BadStatus}:                                              answering,
		{Reason: api.AssumedByAge, Live: api.True}:                           answering,
		{Reason: api.Timeout}:                                                hanging,
		{Reason: api.ProbesPassed, Live: api.False, LiveReason: api.Timeout}: hanging,
	} {
		assert.Equal(t, want, paceOf(stored), stored)
	}
}

func TestH20_NewcomersAreNotBehindTheBacklog(t *testing.T) {
	l := &launcher{started: time.Date(2026, 3, 2, 9, 0, 0, 5e8, time.UTC)}
	createdAt := func(moment time.Time) *api.ControlPlane {
		return &api.ControlPlane{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(moment.Truncate(time.Second))}}
	}
	old := createdAt(l.started.Add(-time.Hour))
	assert.Equal(t, backlog, l.laneOf(old, &track{}))
	assert.Equal(t, untried, l.laneOf(createdAt(l.started), &track{}), "created since the start")
	assert.Equal(t, untried, l.laneOf(old, &track{settled: true}), "available since the start")
	assert.Equal(t, answering, l.laneOf(old, &track{pace: answering}))
}
