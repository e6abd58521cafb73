package api

import (
	"reflect"

	"github.com/go-json-experiment/json"
)

// statusPatch is a merge patch with an optimistic lock. It is built directly, because
// client.MergeFrom encodes two whole objects and decodes them again for each write.
type statusPatch struct {
	Metadata struct {
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
	Status struct {
		State      *change[string] `json:"state,omitzero"`
		Imported   *change[*bool]  `json:"imported,omitzero"`
		Provider   *change[string] `json:"provider,omitzero"`
		Kubernetes struct {
			Version             *change[string] `json:"version,omitzero"`
			DesiredVersion      *change[string] `json:"desiredVersion,omitzero"`
			OldestWorkerVersion *change[string] `json:"oldestWorkerVersion,omitzero"`
		} `json:"kubernetes,omitzero"`
		DistributionVersion *change[string]      `json:"distributionVersion,omitzero"`
		Nodes               *change[*Nodes]      `json:"nodes,omitzero"`
		Conditions          *change[[]Condition] `json:"conditions,omitzero"`
		ClusterRef          *change[*ClusterRef] `json:"clusterRef,omitzero"`
	} `json:"status"`
}

// change is a field's new value. The zero value removes the field.
type change[T any] struct{ to T }

func changeOf[T any](before, after T) *change[T] {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	return &change[T]{after}
}

// MarshalJSON implements json.Marshaler.
func (c change[T]) MarshalJSON() ([]byte, error) {
	if reflect.ValueOf(c.to).IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(c.to)
}

// StatusPatch returns the merge patch that gives exactly this version of the VMC that status, or nil if it has it.
func (v *VMC) StatusPatch(status *Status) ([]byte, error) {
	var patch, empty statusPatch
	patch.Status.State = changeOf(v.Status.State, status.State)
	patch.Status.Imported = changeOf(v.Status.Imported, status.Imported)
	patch.Status.Provider = changeOf(v.Status.Provider, status.Provider)
	patch.Status.Kubernetes.Version = changeOf(v.Status.Kubernetes.Version, status.Kubernetes.Version)
	patch.Status.Kubernetes.DesiredVersion = changeOf(v.Status.Kubernetes.DesiredVersion, status.Kubernetes.DesiredVersion)
	patch.Status.Kubernetes.OldestWorkerVersion = changeOf(v.Status.Kubernetes.OldestWorkerVersion, status.Kubernetes.OldestWorkerVersion)
	patch.Status.DistributionVersion = changeOf(v.Status.DistributionVersion, status.DistributionVersion)
	patch.Status.Nodes = changeOf(v.Status.Nodes, status.Nodes)
	patch.Status.Conditions = changeOf(v.Status.Conditions, status.Conditions)
	patch.Status.ClusterRef = changeOf(v.Status.ClusterRef, status.ClusterRef)
	if patch == empty {
		return nil, nil
	}
	patch.Metadata.ResourceVersion = v.ResourceVersion
	return json.Marshal(&patch)
}
