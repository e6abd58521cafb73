package rollout

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/pkg/annotation"
)

// Permit lets a group or trigger begin one run. It is stored on the owner, so that the
// owner's start and the permit's withdrawal cannot both succeed.
type Permit struct {
	OwnerUID types.UID `json:"ownerUID"`
	// After is the number of the owner's last run before the permit.
	After int32 `json:"after"`
	// Again asks for a run although none is due.
	Again bool `json:"again,omitempty"`
}

// Joined returns the rollout that an owner names.
func Joined(owner metav1.Object) (rollout types.NamespacedName, joined bool) {
	rollout = keyOf(strings.TrimSpace(annotation.Rollout.Get(owner)))
	rollout.Namespace = cmp.Or(rollout.Namespace, owner.GetNamespace())
	return rollout, annotation.Rollout.Has(owner)
}

func (p *Plan) isJoinedBy(owner metav1.Object) bool {
	rollout, joined := Joined(owner)
	return joined && rollout == p.Key
}

// GateOf returns nil for an owner that has joined no rollout.
func GateOf(owner metav1.Object) *engine.Gate {
	rollout, joined := Joined(owner)
	if !joined {
		return nil
	}
	gate := &engine.Gate{Closed: "rollout " + rollout.String() + " has not let it start yet"}
	record, _ := RecordOf(owner, rollout)
	if record != nil && record.Phase == api.Running && record.Permit != nil && record.Permit.OwnerUID == owner.GetUID() {
		gate.Permitted, gate.After, gate.Again = true, record.Permit.After, record.Permit.Again
	}
	return gate
}

// ownRun returns the record that a group or trigger has of its own runs, or an empty one.
func ownRun(owner *unstructured.Unstructured) *api.Record {
	text := []byte(annotation.UpgradeState.Get(owner))
	if owner.GetKind() == api.UpgradeTriggerKind.Kind {
		text, _ = json.Marshal(owner.Object["status"]) // It came from JSON.
	}
	var run api.Record
	if json.Unmarshal(text, &run) != nil {
		return &api.Record{}
	}
	return cmp.Or(run.For(owner.GetUID()), &api.Record{})
}

func (t *Target) observeOwner(owner *unstructured.Unstructured) {
	run := ownRun(owner)
	t.Due = run.Queued != ""
	t.Done = !t.Due
	switch {
	case run.Phase == api.Running || run.Phase == api.Retrying:
		t.Obstacle = "an earlier run of its own has not ended"
	case run.Queued == api.QueuedAndHeld:
		t.Obstacle = run.Reason
	}
	if !t.isRunning() {
		return
	}
	switch permit := t.Record.Permit; {
	case permit == nil || permit.OwnerUID != owner.GetUID():
		t.Verdict = Verdict{api.Failed, "the target was restored or replaced, so the outcome of its run is not known"}
	case run.Run > permit.After:
		t.follow(run)
	case !t.Due && !permit.Again:
		t.Verdict = Verdict{api.Cancelled, "no run is due any more"}
	default:
		t.Note = t.Obstacle
	}
}

func (t *Target) permit() *Permit {
	owner := Decode(t.JSON)
	run := ownRun(owner)
	permit := &Permit{OwnerUID: owner.GetUID(), After: run.Run}
	switch {
	case t.Due:
	case run.Phase == api.Succeeded:
		permit.After-- // The run that timed out has succeeded since, so a retry only has to see that.
	default:
		permit.Again = true
	}
	return permit
}

// Selects reports whether a rollout paces owners of a kind, and has a stage for one with those labels.
func Selects(rollout *api.UpgradeRollout, kind schema.GroupVersionKind, set labels.Set) bool {
	spec := rollout.Spec
	staged := len(spec.Stages) == 0 || slices.ContainsFunc(spec.Stages, func(stage api.RolloutStage) bool { return Matches(stage.Selector, set) })
	return spec.Revision == "" && TargetKind(rollout) == kind && Matches(spec.Targets.Selector, set) && staged
}

// Matches is true for a selector that is absent, and false for one that is invalid.
func Matches(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := parseSelector(selector)
	return err == nil && parsed.Matches(set)
}
