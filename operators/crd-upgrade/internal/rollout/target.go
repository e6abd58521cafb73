package rollout

import (
	"cmp"
	"fmt"
	"path"
	"time"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/pkg/annotation"
)

// Values of Target.Stage that are no stage's index.
const (
	Unstaged   = -1
	Unselected = -2
)

// Target is what the scheduler knows of one object.
type Target struct {
	Key types.NamespacedName
	// Version is the object's resourceVersion, and JSON the object.
	Version, JSON string

	Stage   int
	Skipped bool
	// Zone is nil unless the target has its own.
	Zone   *time.Location
	Record *Record

	// Done says that the target needs no run, and Due that an owner waits for one, whatever the record says.
	Done, Due bool
	// Unhealthy says why healthyWhen does not hold, and Obstacle what else keeps the target from starting.
	Unhealthy, Obstacle string
	// BusyWith is another rollout that has a run on the target. That counts until its deadline, since that rollout may be gone.
	BusyWith  string
	BusyUntil time.Time

	// Verdict is how the recorded run has ended, if the record does not say so yet.
	Verdict Verdict
	// Note says what a run waits for.
	Note string
}

// Verdict is the end of a run. The zero value is none.
type Verdict struct {
	Phase  api.Phase
	Reason string
}

// Name is how the status names the target.
func (t *Target) Name() string { return path.Join(t.Key.Namespace, t.Key.Name) }

func (t *Target) isRunning() bool { return t.Record != nil && t.Record.Phase == api.Running }

// NamespaceKind is what a namespaceSelector selects.
var NamespaceKind = schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}

// Encode trims an object, and returns its JSON.
func Encode(whole *unstructured.Unstructured) string {
	object.Trim(whole)
	text, _ := json.Marshal(whole.Object) // It came from JSON.
	return string(text)
}

// Decode reads an object's JSON, with whole numbers as int64.
func Decode(text string) *unstructured.Unstructured {
	object := new(unstructured.Unstructured)
	_ = utiljson.Unmarshal([]byte(text), &object.Object) // It was encoded from such an object.
	return object
}

// Observe judges an object. inScope says whether the rollout selects a namespace. revision is what expressions see.
func (p *Plan) Observe(text string, inScope func(namespace string) bool, revision string) *Target {
	object := Decode(text)
	t := &Target{
		Key: types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}, Version: object.GetResourceVersion(), JSON: text,
		Stage: Unselected, Skipped: annotation.RolloutSkip.Has(object),
	}
	if inScope(t.Key.Namespace) && object.GetDeletionTimestamp() == nil && (p.Form != Paces || p.isJoinedBy(object)) {
		t.Stage = p.StageOf(object.GetLabels())
	}
	record, recordErr := RecordOf(object, p.Key)
	if t.Record = record; t.isRunning() {
		revision = record.Revision
	} else if t.Stage < 0 {
		return t
	}

	if healthy, why := p.healthyWhen.holds(object.Object, revision); !healthy && p.healthyWhen.isSet() {
		t.Unhealthy = cmp.Or(why, "healthyWhen is false")
	}
	switch p.Form {
	case Patches:
		p.observePatch(t, object, revision)
	case Submits:
		t.observeSubmission()
	case Paces:
		t.observeOwner(object)
	}
	if t.Verdict.Phase == api.Succeeded && t.Unhealthy != "" {
		t.Verdict, t.Note = Verdict{}, t.Unhealthy
	}

	if zone := annotation.TimeZone.Get(object); zone != "" {
		var err error
		if t.Zone, err = loadZone(zone); err != nil {
			t.Obstacle = fmt.Sprintf("its annotation %s: %v", annotation.TimeZone, err)
		}
	}
	if recordErr != nil {
		t.Done, t.Obstacle = false, recordErr.Error()
	}
	p.observeOtherRollouts(t, object)
	return t
}

// StageOf returns the index of the first stage that selects the labels, or Unstaged, or Unselected.
func (p *Plan) StageOf(set labels.Set) int {
	if !p.selector.Matches(set) {
		return Unselected
	}
	for i, stage := range p.Stages {
		if stage.selector.Matches(set) {
			return i
		}
	}
	return Unstaged
}

func (p *Plan) observeOtherRollouts(t *Target, object *unstructured.Unstructured) {
	for key := range object.GetAnnotations() {
		other, isRecord := ParseRecordKey(key)
		if !isRecord || other == p.Key {
			continue
		}
		if record, _ := RecordOf(object, other); record != nil && record.Phase == api.Running && record.Deadline.After(t.BusyUntil) {
			t.BusyWith, t.BusyUntil = other.String(), record.Deadline.Time
		}
	}
}

// Change is what starts a target's run, beside the record that all forms share.
type Change struct {
	Patch      map[string]any
	Replaced   []Replaced
	Submission *Submission
	Permit     *Permit
}

// ChangeFor renders the start of a target's run. Its error is an engine.InvalidError.
func (p *Plan) ChangeFor(t *Target) (Change, error) {
	switch p.Form {
	case Submits:
		return Change{Submission: t.nextSubmission()}, nil
	case Paces:
		return Change{Permit: t.permit()}, nil
	}
	object := Decode(t.JSON)
	patch, err := p.renderPatch(object)
	if err != nil {
		return Change{}, engine.Invalid("spec.patch, for %s: %w", t.Name(), err)
	}
	return Change{Patch: patch, Replaced: replacedBy(patch, object.Object, nil)}, nil
}
