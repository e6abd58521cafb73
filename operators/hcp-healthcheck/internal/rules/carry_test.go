package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// assumedByFirstRelease has the verdict that 0.1.0 gave an old control plane.
func assumedByFirstRelease(t *testing.T, live string) *fixture {
	f := newFixture(t)
	f.Now = born.Add(48 * time.Hour)
	f.Stored = api.Verdict{
		Ready: api.True, Reason: api.AssumedByAge, Live: live, FirstReadyTime: "once",
		Message: "The control plane is older than --skip-age, so it needs no streak of good probes",
	}
	return f
}

func TestLivenessStoredByTheFirstReleaseIsAGoodProbe(t *testing.T) {
	for _, ownCount := range []bool{false, true} {
		f := assumedByFirstRelease(t, api.True)
		f.policy.OwnCount = ownCount
		f.is("true AssumedByAge 1 true")
		f.probe(timeout, timeout, timeout)
		f.is("true AssumedByAge 1 false Timeout")
	}
}

func TestAgeAloneHoldsUntilTheFirstProbeEnds(t *testing.T) {
	for _, live := range []string{"", api.False} {
		for want, result := range map[string]api.Finding{"true AssumedByAge 1 true": good, "false BadStatus 0": status500} {
			f := assumedByFirstRelease(t, live)
			before := f.Stored
			f.decide()
			f.restart()
			f.decide()
			assert.Equal(t, before, f.Stored)
			assert.Equal(t, []time.Time{f.Now, f.Now}, f.probes)
			f.end(result)
			f.is(want)
		}
	}
}

func TestOnlyAPassedStreakMovesToOurOwnKey(t *testing.T) {
	for name, test := range map[string]struct {
		stored api.Verdict
		want   int
	}{
		"passed":                         {api.Verdict{Reason: api.ProbesPassed, Count: 3}, 3},
		"bypassed":                       {api.Verdict{Reason: api.ProbesPassed, Count: 999}, 999},
		"passed, and reset by the other": {api.Verdict{Reason: api.ProbesPassed}, 3},
		"passed, and not available":      {api.Verdict{Reason: api.NotAvailable, Count: 3}, 3},
		"under way":                      {api.Verdict{Reason: api.Probing, Count: 2}, 0},
		"finished by the other":          {api.Verdict{Reason: api.TLSError, Count: 5}, 0},
		"only the other's":               {api.Verdict{Count: 5}, 0},
		"restarted after the move":       {api.Verdict{Reason: api.ProbesPassed, OwnCount: true}, 0},
	} {
		f := newFixture(t)
		f.policy.OwnCount, f.Stored = true, test.stored
		f.decide()
		assert.Equal(t, test.want, f.Stored.Count, name)
		assert.True(t, f.Stored.OwnCount, name)
	}
}
