package rollout

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/pkg/annotation"
)

// Record is a target's newest run in one rollout. It is an annotation, and a patch or submit
// run relies on no UID, so that it means the same after a restore or a move.
type Record struct {
	Revision string `json:"revision,omitempty"`
	// Sequence is the rollout's status.sequence when the run began.
	Sequence int64 `json:"sequence,omitempty"`
	// Phase is Running, Succeeded or Failed. It is Cancelled if an owner never used its permit, and empty before the first run.
	Phase  api.Phase `json:"phase,omitempty"`
	Reason string    `json:"reason,omitempty"`
	// Request is the rollout's run-request token when the record was written.
	Request   string           `json:"request,omitempty"`
	StartedAt metav1.MicroTime `json:"startedAt,omitzero"`
	Deadline  metav1.MicroTime `json:"deadline,omitzero"`
	// Withdrawn is the resourceVersion on which a start was allowed, and then called off.
	Withdrawn string `json:"withdrawn,omitempty"`

	// One of these is set, by the rollout's form.
	Replaced   []Replaced  `json:"replaced,omitempty"`
	Submission *Submission `json:"submission,omitempty"`
	Permit     *Permit     `json:"permit,omitempty"`
}

// RecordKey is the annotation in which a rollout keeps its record of a target.
func RecordKey(rollout types.NamespacedName) annotation.Key {
	return annotation.Key(rollout.Namespace + annotation.RolloutRecordInfix + rollout.Name)
}

// ParseRecordKey is the inverse of RecordKey.
func ParseRecordKey(key string) (rollout types.NamespacedName, isRecord bool) {
	rollout.Namespace, rollout.Name, isRecord = strings.Cut(key, annotation.RolloutRecordInfix)
	return rollout, isRecord
}

// RecordOf returns nil if the target has no record of that rollout.
func RecordOf(target annotation.Annotated, rollout types.NamespacedName) (*Record, error) {
	key := RecordKey(rollout)
	if !key.Has(target) {
		return nil, nil
	}
	var record Record
	err := json.Unmarshal([]byte(key.Get(target)), &record)
	known := slices.Contains([]api.Phase{"", api.Running, api.Succeeded, api.Failed, api.Cancelled}, record.Phase)
	if err != nil || !known {
		return nil, fmt.Errorf("its annotation %s cannot be read; correct it, or remove it to have the target run again", key)
	}
	return &record, nil
}

func (r Record) String() string {
	text, _ := json.Marshal(r) // Its fields always encode.
	return string(text)
}

// RequestOf returns the rollout's run-request token.
func RequestOf(rollout *api.UpgradeRollout) string {
	return rules.Recorded(annotation.RunRequest.Get(rollout))
}
