package certs

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var schedule = Schedule{Host: "webhook.fleetops.svc", Lifetime: 90 * time.Hour, Propagation: time.Minute}

// simulation is a cluster in which each write takes effect by itself.
type simulation struct {
	t *testing.T
	observed
	now time.Time
}

func installed(t *testing.T) *simulation {
	s := &simulation{t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	s.published = make([][]byte, 2)
	require.Equal(t, []action{stage, publish, publish, promote, wait}, s.take(5), "a first certificate waits for nothing")
	s.now, s.steady = s.now.Add(-schedule.Lifetime*2/3), 0
	return s
}

func (s *simulation) take(steps int) (actions []action) {
	for range steps {
		next, err := schedule.plan(s.observed, s.now)
		require.NoError(s.t, err)
		actions = append(actions, next.action)
		switch next.action {
		case wait:
			require.Positive(s.t, next.after)
			s.now, s.steady = s.now.Add(next.after), s.steady+next.after
		case publish:
			// One configuration at a time.
			s.published, s.steady = [][]byte{s.published[1], s.authorities}, 0
		default:
			s.stored, s.steady = next.store, 0
		}
	}
	return actions
}

func (s *simulation) isTrusted(serving pair) bool {
	for _, text := range s.published {
		if serving.verify(schedule.Host, parseBundle(s.now, text), s.now) == nil {
			return false
		}
	}
	return true
}

func TestARenewalComesWithAThirdLeftAndEndsWithOneCA(t *testing.T) {
	s := installed(t)
	began, old := s.now, s.current
	assert.Equal(t, []action{wait, stage}, s.take(2))
	assert.Equal(t, 60*time.Hour, s.now.Sub(began))
	assert.Equal(t, []action{publish, publish, wait, promote, wait, retire, publish, publish}, s.take(8))
	assert.Equal(t, 60*time.Hour+21*time.Minute, s.now.Sub(began))
	assert.True(t, s.isTrusted(s.current))
	assert.False(t, s.isTrusted(old))
	assert.Empty(t, s.next.key)
}

func TestWhatIsServedStaysTrustedThroughRestartsAndLosses(t *testing.T) {
	random, s := rand.New(rand.NewPCG(3, 4)), installed(t)
	// A slow replica may still serve the one before, and a slow API server trusts only what it has had for a while.
	serving, before, promotedAt, renewals := s.current, s.current, s.now, 0
	for range 400 {
		switch random.IntN(25) {
		case 0:
			s.stored, s.steady = stored{}, 0
		case 1, 2, 3:
			s.steady = 0
		}
		steady := s.steady
		if s.take(1)[0] == promote {
			require.GreaterOrEqual(t, steady, schedule.Propagation)
			serving, before, promotedAt = s.current, serving, s.now
			renewals++
		}
		require.True(t, s.isTrusted(serving))
		require.True(t, s.now.Sub(promotedAt) >= retireFactor*schedule.Propagation || s.isTrusted(before))
	}
	assert.Greater(t, renewals, 20)
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func(*simulation){
		"expired":      func(s *simulation) { s.now = s.now.Add(2 * schedule.Lifetime) },
		"broken key":   func(s *simulation) { s.current.key = []byte("x") },
		"broken CAs":   func(s *simulation) { s.authorities = []byte("x") },
		"wrong bundle": func(s *simulation) { s.published[0] = installed(s.t).authorities },
		"another host": func(s *simulation) {
			serving, ca, err := issue("other.svc", s.now, schedule.Lifetime)
			require.NoError(s.t, err)
			s.stored = stored{current: serving, authorities: encode(ca.Raw)}
		},
		"staged long ago": func(s *simulation) { s.take(2); s.now = s.now.Add(80 * time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			s := installed(t)
			damage(s)
			began := s.now
			for steps := 0; !s.isTrusted(s.current) || !s.isPublished(); steps++ {
				require.Less(t, steps, 5)
				s.take(1)
			}
			assert.LessOrEqual(t, s.now.Sub(began), schedule.Propagation)
		})
	}
}
