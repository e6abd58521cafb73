package controller

import (
	"context"
	"fmt"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/contention"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// carryOut sends the writes in order, and one Event for those that succeeded.
func (r *Reconciler) carryOut(ctx context.Context, deployment *api.ClusterDeployment, plan rules.Plan, s *state) error {
	var done []string
	defer func() {
		if len(done) > 0 {
			r.events.Normal(deployment, reasonFor(plan.Writes[0].Verb), strings.Join(done, "; "))
		}
	}()
	for _, write := range plan.Writes {
		result, err := r.write(ctx, write)
		if err != nil {
			return err
		}
		done = append(done, write.String())
		if write.Kind.Kind == api.ConfigMaps.Kind && len(plan.Ignored) > 0 {
			r.events.Normal(deployment, "Ignored", "these parts of "+api.RegistriesKey+" have no effect on the cluster: "+strings.Join(plan.Ignored, "; "))
		}
		if r.dryRun || write.Verb == rules.Delete {
			continue
		}
		r.contention.Wrote(api.KeyOf(deployment), write, time.Now())
		if isCached := write.Kind.Kind != api.ConfigMaps.Kind || annotation.ManagedBy.Get(result) == api.Operator; isCached {
			s.written, s.writtenAt = append(s.written, written{write.Kind, api.KeyOf(result), result.GetResourceVersion()}), time.Now()
		}
	}
	return nil
}

func reasonFor(first rules.Verb) string {
	if first == rules.Create {
		return "Created"
	}
	return "Updated"
}

// write returns at least the metadata of what the API server stored.
func (r *Reconciler) write(ctx context.Context, write rules.Write) (result client.Object, err error) {
	// The object of a patch shares memory with the cache, so the answer must not be decoded into it.
	result = kube.Metadata(write.Kind.Newest())
	result.SetNamespace(write.Object.GetNamespace())
	result.SetName(write.Object.GetName())
	result.SetUID(write.Object.GetUID())
	switch write.Verb {
	case rules.Create:
		result = write.Object.(client.Object)
		err = r.client.Create(ctx, result)
	case rules.Patch:
		lock := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q}}`, write.Object.GetResourceVersion())
		var locked []byte
		if locked, err = jsonpatch.MergeMergePatches(write.Patch, lock); err == nil {
			err = r.client.Patch(ctx, result, client.RawPatch(types.MergePatchType, locked))
		}
	case rules.Delete:
		err = kube.Delete(ctx, r.client, result)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot %s %s %q: %w", write.Verb, write.Kind.Kind, write.Object.GetName(), err)
	}
	if !r.dryRun {
		r.metrics.writes.WithLabelValues(write.Kind.Kind, string(write.Verb)).Inc()
	}
	return result, nil
}

// describeDispute finds out who the other writer is. The cache holds no field managers.
func (r *Reconciler) describeDispute(ctx context.Context, deployment *api.ClusterDeployment, dispute *contention.Dispute) error {
	if dispute.Described {
		return nil
	}
	kind := dispute.Write.Kind
	live := kube.Metadata(kind.Newest())
	if err := r.apiReader.Get(ctx, api.KeyOf(dispute.Write.Object), live); err != nil {
		return about(kind, kube.IgnoreGone(err))
	}
	rival := "another writer"
	if manager := contention.Rival(live.ManagedFields, api.Operator, dispute.Field); manager != "" {
		rival = fmt.Sprintf("field manager %q", manager)
	}
	r.contention.Describe(api.KeyOf(deployment), dispute, fmt.Sprintf(
		"%s keeps changing back %s of %s %q, so writes for this cluster are slowed down: stop that writer, or pause this ClusterDeployment to leave it the cluster",
		rival, dispute.Field, kind.Kind, live.Name))
	return nil
}
