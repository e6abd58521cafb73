// Package contention notices another controller undoing the operator's writes,
// and spaces the next ones out so that the two do not race without end.
package contention

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

const (
	// tolerated is how often one value is written in a row before it counts as disputed.
	tolerated = 3
	// memory is how long a write must stand, past any wait, to be forgotten.
	memory      = 10 * time.Minute
	firstWait   = time.Minute
	longestWait = 16 * time.Minute
)

// Tracker remembers the recent patches for each ClusterDeployment. The zero value is ready.
type Tracker struct {
	mu      sync.Mutex
	streaks map[types.NamespacedName][]*streak
}

// streak is one value being written to one field again and again.
type streak struct {
	object    types.UID
	path      []string
	value     uint64
	writes    int
	notBefore time.Time
	// message is set once the dispute has been described.
	message string
}

// Dispute is a write that must wait.
type Dispute struct {
	Write rules.Write
	Field rules.Field
	Wait  time.Duration
	// Described says that Describe has been called for it.
	Described bool
}

var seed = maphash.MakeSeed()

// Wrote records a write that the API server has accepted.
func (t *Tracker) Wrote(deployment types.NamespacedName, write rules.Write, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.streaks == nil {
		t.streaks = map[types.NamespacedName][]*streak{}
	}
	for _, field := range write.Fields() {
		current := t.find(deployment, write, field)
		if current == nil || !current.repeatedBy(field, now) {
			current = &streak{object: write.Object.GetUID(), path: field.Path, value: maphash.Bytes(seed, field.Value)}
			t.streaks[deployment] = append(slices.DeleteFunc(t.streaks[deployment], current.overlaps), current)
		}
		current.writes++
		current.notBefore = now.Add(waitAfter(current.writes))
	}
}

// Blocking returns the first of writes that would restore a disputed value too soon, or nil.
func (t *Tracker) Blocking(deployment types.NamespacedName, writes []rules.Write, now time.Time) *Dispute {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.streaks[deployment]) == 0 {
		return nil
	}
	for _, write := range writes {
		for _, field := range write.Fields() {
			if known := t.find(deployment, write, field); known != nil && known.repeatedBy(field, now) && now.Before(known.notBefore) {
				return &Dispute{Write: write, Field: field, Wait: known.notBefore.Sub(now), Described: t.message(deployment) != ""}
			}
		}
	}
	return nil
}

// Describe sets the message that Review gives for as long as the dispute goes on.
func (t *Tracker) Describe(deployment types.NamespacedName, dispute *Dispute, message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.find(deployment, dispute.Write, dispute.Field); known != nil {
		known.message = message
	}
}

// Review forgets the writes that have stood. It returns the message of a dispute
// that has not been forgotten, and how long until it should be called again, or 0.
func (t *Tracker) Review(deployment types.NamespacedName, now time.Time) (message string, again time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	recent := slices.DeleteFunc(t.streaks[deployment], func(s *streak) bool { return s.remaining(now) <= 0 })
	if len(recent) == 0 {
		delete(t.streaks, deployment)
		return "", 0
	}
	t.streaks[deployment] = recent
	again = recent[0].remaining(now)
	for _, s := range recent {
		again = min(again, s.remaining(now))
	}
	return t.message(deployment), again
}

// Forget drops all about a ClusterDeployment that is gone.
func (t *Tracker) Forget(deployment types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.streaks, deployment)
}

func (t *Tracker) find(deployment types.NamespacedName, write rules.Write, field rules.Field) *streak {
	for _, s := range t.streaks[deployment] {
		if s.object == write.Object.GetUID() && slices.Equal(s.path, field.Path) {
			return s
		}
	}
	return nil
}

func (t *Tracker) message(deployment types.NamespacedName) string {
	for _, s := range t.streaks[deployment] {
		if s.message != "" {
			return s.message
		}
	}
	return ""
}

// overlaps is true of a field and those inside it. Setting one part after removing the whole is a new value.
func (s *streak) overlaps(other *streak) bool {
	depth := min(len(s.path), len(other.path))
	return s.object == other.object && slices.Equal(s.path[:depth], other.path[:depth])
}

func (s *streak) remaining(now time.Time) time.Duration { return s.notBefore.Add(memory).Sub(now) }

func (s *streak) repeatedBy(field rules.Field, now time.Time) bool {
	return s.remaining(now) > 0 && s.value == maphash.Bytes(seed, field.Value)
}

func waitAfter(writes int) time.Duration {
	if writes < tolerated {
		return 0
	}
	wait := firstWait
	for ; writes > tolerated && wait < longestWait; writes-- {
		wait *= 2
	}
	return wait
}

// Rival returns the field manager, other than self, that most likely changed the field, or "".
// A field that was removed has no manager, so then it is the latest to have written the object.
func Rival(managers []metav1.ManagedFieldsEntry, self string, field rules.Field) string {
	others := slices.DeleteFunc(slices.Clone(managers), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == self || entry.Subresource != "" || entry.Time == nil
	})
	if len(others) == 0 {
		return ""
	}
	slices.SortStableFunc(others, func(a, b metav1.ManagedFieldsEntry) int { return b.Time.Compare(a.Time.Time) })
	owner := slices.IndexFunc(others, func(entry metav1.ManagedFieldsEntry) bool { return manages(entry, field.Path) })
	return others[max(owner, 0)].Manager
}

type fieldSet map[string]fieldSet

func manages(entry metav1.ManagedFieldsEntry, path []string) bool {
	var set fieldSet
	if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &set) != nil {
		return false
	}
	for _, name := range path {
		if set = set["f:"+name]; set == nil {
			return false
		}
	}
	return true
}
