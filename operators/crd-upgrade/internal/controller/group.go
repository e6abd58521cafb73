package controller

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

func setUpGroups(ctx context.Context, r *Reconciler) error {
	r.newSubject = func(o *owner) subject { return groupSubject{o} }
	watches, err := r.newController(ctx, func(group client.Object) []string {
		return submit.IndexValues(api.OwnerName{}, group.GetUID(), group.(*api.InstanceGroup).ScalingGroup())
	})
	if err != nil {
		return err
	}
	return watches.Complete(operator.Requeuing(r))
}

type groupSubject struct{ *owner }

func (s groupSubject) group() *api.InstanceGroup { return s.object.(*api.InstanceGroup) }

func (s groupSubject) Observe(ctx context.Context, live bool) (view rules.View, err error) {
	view.Elsewhere, err = s.read(ctx, live)
	if s.object == nil || err != nil {
		return view, err
	}
	if decodeError := s.group().DecodeError; decodeError != nil && s.group().HandedOver() {
		return view, decodeError
	}
	return s.gated(ctx, rules.ViewGroup(s.group())), nil
}

func (s groupSubject) Save(ctx context.Context, record *api.Record, _ report.Problem) error {
	var text *string
	if record != nil {
		encoded, err := json.Marshal(record)
		if err != nil {
			return err
		}
		text = new(string(encoded))
	}
	// A patch computed from a trimmed group would null all annotations when it removes the last that it knows.
	var patch struct {
		Metadata struct {
			ResourceVersion string                     `json:"resourceVersion"`
			Annotations     map[annotation.Key]*string `json:"annotations"`
		} `json:"metadata"`
	}
	patch.Metadata.ResourceVersion = s.group().ResourceVersion
	patch.Metadata.Annotations = map[annotation.Key]*string{annotation.UpgradeState: text}
	data, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	before, written := s.group().Record(), *s.group()
	if err := s.mgr.GetClient().Patch(ctx, &written, client.RawPatch(types.MergePatchType, data)); err != nil {
		return err
	}
	s.wrote(&written)
	if err := s.requireKept(record, written.Record()); err != nil {
		return err
	}
	s.announce(before, record)
	return nil
}

// Authorize has nothing to ask: a group names no account, so the flags alone limit it.
func (groupSubject) Authorize(context.Context, *strategy.Manifest) error { return nil }

// updateConditions has nothing to write: a group's status is instance-manager's.
func (groupSubject) updateConditions(context.Context, *api.Record, report.Problem) error { return nil }
