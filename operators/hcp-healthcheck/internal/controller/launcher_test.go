package controller

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
