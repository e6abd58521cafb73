package rollout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/annotation"
)

const modelSpec = `
stages:
  - {name: canary, selector: {matchLabels: {ring: canary}}, soak: 1h, maxParallel: %d}
  - {name: production, approval: true, maxParallel: %d}
windows: [{kind: Allow, schedule: "0 6 * * *", duration: 16h}]
`

var (
	errConflict = errors.New("conflict")
	errLost     = errors.New("no answer")
)

// defect takes away one thing that the protocol relies on.
type defect int

const (
	noDefect defect = iota
	unguardedStatus
	unguardedTargets
	wrongClock
	misreadSpec
	restoreDropsRecords
)

// model is a cluster, an operator and the people around both. It is also the operator's Client, and the judge.
type model struct {
	random *rand.Rand
	defect defect
	plan   *Plan
	limits [2]int
	now    time.Time

	// The cluster. A stored Target is never changed.
	version  int
	rollout  *api.UpgradeRollout
	targets  map[types.NamespacedName]*Target
	created  int
	inFlight []func()

	// The operator. events are those that its watch has not delivered yet.
	fleet  *Fleet
	known  *api.UpgradeRollout
	events []event
	calm   bool
	dead   bool

	// The judge. visit counts the changes of revision that the operator has recorded.
	revision string
	visit    int
	started  map[types.NamespacedName]start
	founders []types.NamespacedName
	failures int32
	broken   error
}

type event struct {
	key    types.NamespacedName
	target *Target
}

type start struct {
	visit   int
	request string
}

func (m *model) chance(percent int) bool { return m.random.IntN(100) < percent }

func (m *model) require(holds bool, rule string) {
	if !holds && m.broken == nil {
		m.broken = errors.New(rule)
	}
}

func (m *model) nextVersion() string {
	m.version++
	return strconv.Itoa(m.version)
}

func (m *model) store(target Target) *Target {
	target.Version = m.nextVersion()
	m.targets[target.Key] = &target
	m.events = append(m.events, event{target.Key, &target})
	return &target
}

func (m *model) create(stage int) types.NamespacedName {
	m.created++
	return m.store(Target{Key: types.NamespacedName{Namespace: "fleet", Name: fmt.Sprint(m.random.IntN(9), "-", m.created)}, Stage: stage}).Key
}

func (m *model) all() []*Target { return slices.SortedFunc(maps.Values(m.targets), byName) }

func (m *model) editRollout(edit func(*api.UpgradeRollout)) {
	m.rollout = m.rollout.DeepCopy()
	edit(m.rollout)
	m.rollout.ResourceVersion = m.nextVersion()
}

// request carries out a request, which may be refused, lose its answer, or be the operator's last.
func (m *model) request(do func() error) error {
	switch {
	case m.dead:
		return errLost
	case m.calm || m.chance(88):
		return do()
	case m.chance(50):
		_ = do()
	}
	m.dead = m.chance(50)
	return errLost
}

func (m *model) Read(_ context.Context, key types.NamespacedName) (target *Target, err error) {
	err = m.request(func() error { target = m.targets[key]; return nil })
	return target, err
}

func (*model) HasResource(context.Context, types.NamespacedName) (bool, error) { return false, nil }

func (m *model) Prepare(context.Context, *Target) (Change, error) {
	return Change{Patch: map[string]any{}}, m.request(func() error { return nil })
}

func (*model) Each(count int, do func(int)) {
	for i := range count {
		do(i)
	}
}

func (m *model) WriteStatus(_ context.Context, status api.RolloutStatus) error {
	err := m.request(func() error {
		if m.known.ResourceVersion != m.rollout.ResourceVersion && m.defect != unguardedStatus {
			return errConflict
		}
		m.editRollout(func(r *api.UpgradeRollout) { r.Status = status })
		if status.Revision != m.revision {
			m.revision, m.visit = status.Revision, m.visit+1
		}
		m.failures = 0
		for key, t := range m.targets {
			if m.started[key].visit == m.visit && !t.Skipped && t.Stage >= 0 && t.Record.Phase == api.Failed && t.Record.Request == RequestOf(m.rollout) {
				m.failures++
			}
		}
		return nil
	})
	if err == nil {
		m.known = m.rollout
	}
	return err
}

func (m *model) Write(_ context.Context, seen *Target, record Record, patch map[string]any) (written *Target, err error) {
	this := start{m.visit, record.Request}
	land := func() error {
		current := m.targets[seen.Key]
		if current == nil || current.Version != seen.Version && m.defect != unguardedTargets {
			return errConflict
		}
		changed := *current
		changed.Record = &record
		if record.Withdrawn != seen.Version {
			changed.Verdict = Verdict{}
		}
		written = m.store(changed)
		if patch != nil {
			m.judgeLanding(current, this)
		}
		return nil
	}
	if patch != nil && !m.dead {
		m.judgeSending(seen, record)
		if !m.calm && m.chance(10) {
			m.inFlight, m.dead = append(m.inFlight, func() { _ = land() }), m.chance(50)
			return nil, errLost
		}
	}
	err = m.request(land)
	return written, err
}

func (m *model) judgeSending(target *Target, record Record) {
	spec := m.rollout.Spec
	m.require(m.now.Hour() >= 6 && m.now.Hour() < 22, "a start outside the window")
	m.require(!spec.Suspend, "a start while suspended")
	m.require(record.Revision == spec.Revision, "a start of an old revision")
	m.require(m.failures <= spec.MaxFailures && m.rollout.Status.Phase != api.RolloutHalted, "a start after a halt")
	if target.Stage == 0 {
		return
	}
	m.require(spec.Approved["production"] == spec.Revision, "a start before the approval")
	for _, key := range m.founders {
		if canary := m.targets[key]; canary != nil && canary.Stage == 0 && !canary.Skipped {
			m.require(canary.Record != nil && canary.Record.Revision == spec.Revision && !canary.isRunning(), "a start before the canary")
		}
	}
}

func (m *model) judgeLanding(before *Target, this start) {
	running := 0
	for _, target := range m.targets {
		if target.isRunning() {
			running++
		}
	}
	m.require(before.Stage >= 0 && !before.Skipped && before.Unhealthy == "", "a start of a target that must wait")
	m.require(running <= m.limits[max(0, before.Stage)], "more than maxParallel")
	last := m.started[before.Key]
	retried := before.Record != nil && before.Record.Phase == api.Failed && last.request != this.request
	m.require(last.visit != this.visit || retried, "twice for one revision")
	m.started[before.Key] = this
}

func (m *model) restart() {
	m.fleet, m.known, m.events, m.dead = NewFleet(m.plan), m.rollout, nil, false
	for _, target := range m.all() {
		m.fleet.Set(target)
	}
}

func (m *model) deliver(count int) {
	for _, e := range m.events[:count] {
		if known := m.fleet.Get(e.key); e.target == nil {
			m.fleet.Remove(e.key)
		} else if known == nil || isOlder(known.Version, e.target.Version) {
			m.fleet.Set(e.target)
		}
	}
	m.events = m.events[count:]
}

func (m *model) reconcile() {
	if m.dead {
		m.restart()
	}
	if m.calm || m.chance(70) {
		m.known = m.rollout
	}
	if m.calm || m.chance(60) {
		m.deliver(len(m.events))
	} else {
		m.deliver(m.random.IntN(len(m.events) + 1))
	}
	in := Inputs{Now: m.now, Rollout: m.known, Plan: m.plan, Fleet: m.fleet}
	if m.defect == wrongClock {
		in.Now = in.Now.Add(time.Hour)
	}
	if m.defect == misreadSpec {
		in.Rollout = in.Rollout.DeepCopy()
		in.Rollout.Spec.MaxFailures++
		approve(in.Rollout)
	}
	_, _ = Drive(context.Background(), m, in)
}

func (m *model) endRun(target Target, phase api.Phase) {
	if target.isRunning() && target.Verdict.Phase == "" {
		target.Verdict.Phase = phase
		m.store(target)
	}
}

func approve(r *api.UpgradeRollout) {
	r.Spec.Approved = map[string]string{"production": r.Spec.Revision}
}

func (m *model) retry(r *api.UpgradeRollout) {
	r.Annotations = map[string]string{string(annotation.RunRequest): m.nextVersion()}
}

func (m *model) restore() {
	m.inFlight, m.dead = nil, true
	m.editRollout(func(r *api.UpgradeRollout) { r.Status = api.RolloutStatus{} })
	for _, target := range m.all() {
		restored := *target
		if m.defect == restoreDropsRecords {
			restored.Record = &Record{}
		}
		m.store(restored)
	}
}

func (m *model) happen() {
	targets := m.all()
	target := *targets[m.random.IntN(len(targets))]
	switch roll := m.random.IntN(100); {
	case roll < 35:
		for _, running := range targets {
			if m.chance(60) {
				m.endRun(*running, []api.Phase{api.Succeeded, api.Succeeded, api.Succeeded, api.Succeeded, api.Failed}[m.random.IntN(5)])
			}
		}
	case roll < 53:
		m.now = m.now.Add(time.Duration(m.random.IntN(200)-20) * time.Minute)
	case roll < 61:
		m.editRollout(approve)
	case roll < 66:
		m.editRollout(m.retry)
	case roll < 70:
		m.editRollout(func(r *api.UpgradeRollout) { r.Spec.Revision = fmt.Sprint("v", m.random.IntN(3)) })
	case roll < 74:
		m.editRollout(func(r *api.UpgradeRollout) { r.Spec.Suspend = m.chance(40) })
	case roll < 82 && len(m.inFlight) > 0:
		m.inFlight[0]()
		m.inFlight = m.inFlight[1:]
	case roll < 86:
		target.Unhealthy = []string{"", "", "down"}[m.random.IntN(3)]
		m.store(target)
	case roll < 89:
		m.create(m.random.IntN(2))
	case roll < 91 && len(targets) > 1:
		delete(m.targets, target.Key)
		m.events = append(m.events, event{key: target.Key})
	case roll < 92:
		target.Stage = Unselected
		m.store(target)
	case roll < 94:
		target.Skipped = true
		m.store(target)
	case roll < 97:
		m.dead = true
	default:
		m.restore()
	}
}

// settle takes every obstacle away, after which the rollout must end.
func (m *model) settle() {
	m.calm = true
	m.create(0)
	m.editRollout(func(r *api.UpgradeRollout) { approve(r); r.Spec.Suspend = false })
	for _, target := range m.all() {
		healed := *target
		healed.Unhealthy = ""
		m.store(healed)
	}
	for range 60 {
		m.reconcile()
		switch status := m.rollout.Status; {
		case status.Phase == api.RolloutSucceeded:
			for _, target := range m.targets {
				ended := target.Record != nil && target.Record.Revision == m.rollout.Spec.Revision && !target.isRunning()
				m.require(ended || target.Skipped || target.Stage < 0, "success with a target left out")
			}
			m.require(len(status.Places) == 0, "a place is left taken")
			return
		case status.Phase == api.RolloutHalted:
			m.editRollout(m.retry)
		case status.WaitingUntil != nil:
			m.now = status.WaitingUntil.Time
		}
		for _, target := range m.all() {
			m.endRun(*target, api.Succeeded)
		}
	}
	m.require(false, "no end: "+m.rollout.Status.Message)
}

// histories returns a function that plays the history of one seed, and returns the first rule that it breaks.
func histories(t *testing.T, flaw defect) func(seed uint64) (*model, error) {
	variants := [][2]int{{1, 1}, {1, 3}, {2, 2}, {3, 1}}
	var fixtures []*fixture
	for _, limits := range variants {
		fixtures = append(fixtures, newFixture(t, fmt.Sprintf(modelSpec, limits[0], limits[1])))
	}
	return func(seed uint64) (*model, error) {
		variant := seed % uint64(len(variants))
		m := &model{
			random: rand.New(rand.NewPCG(seed, 0)), defect: flaw, plan: fixtures[variant].Plan, limits: variants[variant], now: noon, dead: true,
			rollout: fixtures[variant].Rollout, targets: map[types.NamespacedName]*Target{}, started: map[types.NamespacedName]start{},
		}
		m.editRollout(func(r *api.UpgradeRollout) { r.Spec.MaxFailures = m.random.Int32N(2) })
		for i := range 4 + m.random.IntN(3) {
			m.founders = append(m.founders, m.create(min(1, i/2)))
		}
		for range 24 {
			m.reconcile()
			m.happen()
			m.happen()
		}
		m.settle()
		return m, m.broken
	}
}

func TestNoHistoryBreaksARule(t *testing.T) {
	t.Parallel()
	play, revisions := histories(t, noDefect), 0
	for seed := range uint64(10_000) {
		m, broken := play(seed)
		require.NoError(t, broken, "seed %d", seed)
		revisions += m.visit
	}
	require.Greater(t, revisions, 15_000, "the histories hardly change the revision")
}

func TestTheModelNoticesAMissingSafeguard(t *testing.T) {
	t.Parallel()
	for rule, flaw := range map[string]defect{
		"a start of an old revision":         unguardedStatus,
		"a start while suspended":            unguardedStatus,
		"a start of a target that must wait": unguardedTargets,
		"more than maxParallel":              unguardedTargets,
		"twice for one revision":             restoreDropsRecords,
		"a start outside the window":         wrongClock,
		"a start after a halt":               misreadSpec,
		"a start before the approval":        misreadSpec,
	} {
		play, noticed := histories(t, flaw), false
		for seed := uint64(0); seed < 10_000 && !noticed; seed++ {
			_, broken := play(seed)
			noticed = broken != nil && broken.Error() == rule
		}
		require.True(t, noticed, rule)
	}
}
