package controller

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// profiles keeps the ClusterProfile of each VMC. A nil one keeps none.
type profiles struct {
	shared    *caches
	apiReader client.Reader
	placement rules.Placement
	cache     *optional[api.ClusterProfile, *api.ClusterProfile]
	// kubeconfigs is nil without --cluster-profiles-access.
	kubeconfigs *kubeconfigs
	// written holds, by a VMC's key, the resourceVersion of our last write until the cache has it.
	written sync.Map
}

// newProfiles returns nil if their CRD is not served.
func (o *Options) newProfiles(mgr *operator.Manager, shared *caches, listed func()) (*profiles, error) {
	version, err := mgr.ServedVersion(api.ClusterProfileKind, api.ClusterProfileVersions...)
	if version == "" {
		return nil, err
	}
	var namespaces map[string]cache.Config
	if o.placement.Namespace != "" {
		namespaces = operator.InNamespaces(o.placement.Namespace)
	}
	p := &profiles{shared: shared, apiReader: mgr.GetAPIReader(), placement: o.placement}
	p.cache, err = watchOptional[api.ClusterProfile](mgr, api.ClusterProfileKind.WithVersion(version), namespaces, nil, listed)
	if err == nil && o.profileAccess {
		p.kubeconfigs, err = watchKubeconfigs(mgr, listed)
	}
	return p, err
}

func (p *profiles) sources() (sources []source.Source) {
	if p == nil {
		return nil
	}
	if p.kubeconfigs != nil {
		sources = append(sources, p.kubeconfigs.changes(p.shared.vmcsOf))
	}
	return append(sources, p.cache.changes(p.vmcOf))
}

func (p *profiles) vmcOf(_ context.Context, profile client.Object) []reconcile.Request {
	if vmc, found := p.placement.VMCOf(profile.(*api.ClusterProfile)); found && p.cache.shard.HasNamespace(vmc.Namespace) {
		return []reconcile.Request{{NamespacedName: vmc}}
	}
	return nil
}

// allVMCs returns the VMC of each profile, which may have gone while the operator was down.
func (p *profiles) allVMCs(ctx context.Context) (vmcs []reconcile.Request) {
	if !p.isListed() {
		return nil
	}
	var all kube.List[api.ClusterProfile]
	_ = p.cache.List(ctx, &all, client.UnsafeDisableDeepCopy) // A cache that has synced fails only when it is stopped.
	for i := range all.Items {
		vmcs = append(vmcs, p.vmcOf(ctx, &all.Items[i])...)
	}
	return vmcs
}

// isListed is false until the first list has ended, which enqueues everything.
func (p *profiles) isListed() bool { return p != nil && p.cache.Err() == nil }

func isOurs(profile *api.ClusterProfile, vmc client.ObjectKey) bool {
	owner, ours := profile.VMC()
	return ours && owner == vmc
}

// remove deletes the profile of a VMC that the cache does not have, if that VMC is really gone.
func (p *profiles) remove(ctx context.Context, vmc client.ObjectKey) error {
	if !p.isListed() {
		return nil
	}
	p.written.Delete(vmc)
	profile, err := p.cache.get(ctx, p.placement.ProfileOf(vmc))
	if profile == nil || !isOurs(profile, vmc) || profile.DeletionTimestamp != nil {
		return err
	}
	if shard := p.cache.shard.Labels; shard != nil && !shard.Matches(labels.Set(profile.Labels)) {
		return nil
	}
	if live, err := kube.Get[api.VMC](ctx, p.apiReader, vmc); live != nil || err != nil {
		return err
	}
	return kube.Delete(ctx, p.shared.client, metadataOf(p.cache.kind, profile.ObjectMeta))
}

// sync gives a VMC the profile that follows from decision, and returns what stands in the way.
func (p *profiles) sync(ctx context.Context, vmc *api.VMC, decision rules.Decision) (problems []report.Problem, err error) {
	// A restart must not make a cluster Unknown for as long as a list takes.
	if !p.isListed() || decision.Listing {
		return nil, nil
	}
	key := p.placement.ProfileOf(client.ObjectKeyFromObject(vmc))
	notKept := func(why string) report.Problem {
		return report.Problem{Reason: "ProfileNotKept", Message: fmt.Sprintf("ClusterProfile %s is not kept, because %s", key, why)}
	}
	stored, err := p.cache.get(ctx, key)
	switch {
	case err != nil, stored == nil && vmc.DeletionTimestamp != nil:
		return nil, err
	case stored != nil && !isOurs(stored, client.ObjectKeyFromObject(vmc)):
		return []report.Problem{notKept("another manager has that name. Delete that profile, or set --cluster-profiles-namespace.")}, nil
	case stored != nil && stored.DecodeError != nil:
		return []report.Problem{notKept(stored.DecodeError.Error())}, nil
	}

	found, readErr := p.kubeconfigs.accessFor(ctx, vmc)
	if found != nil && found.refusal != "" {
		problems = append(problems, report.Problem{Reason: "AccessNotPublished", Message: "The ClusterProfile has no access provider, because " + found.refusal})
	}
	err = p.write(ctx, vmc, stored, &decision, found)
	// A create is NotFound if its namespace is.
	if isRefusal(err) || stored == nil && apierrors.IsNotFound(err) {
		problems = append(problems, notKept("the write was refused: "+err.Error()))
	}
	return problems, errors.Join(err, readErr)
}

// write takes a nil profile if there is none yet, and nil access if that is to stay as it is.
func (p *profiles) write(ctx context.Context, vmc *api.VMC, stored *api.ClusterProfile, decision *rules.Decision, found *access) (err error) {
	owner := client.ObjectKeyFromObject(vmc)
	last, pending := p.written.Load(owner)
	if pending && stored != nil && kube.IsOlder(stored.ResourceVersion, last.(string)) {
		return nil // The watch event of that write enqueues the VMC again.
	}
	p.written.Delete(owner)

	if stored == nil {
		stored = p.placement.NewProfile(vmc)
		stored.SetGroupVersionKind(p.cache.kind)
		err = p.shared.client.Create(ctx, stored)
	} else {
		stored.ResourceVersion, err = patchMetadata(ctx, p.shared.client, p.cache.kind, stored.ObjectMeta, p.placement.ProfileMetadata(stored, vmc))
	}
	// After a create in a dry run there is no profile whose status could be written.
	if err != nil || stored.ResourceVersion == "" {
		return err
	}

	wanted := *stored
	wanted.Status = rules.ProfileStatus(&stored.Status, decision, time.Now())
	if found != nil {
		wanted.Status.AccessProviders = rules.WithAccess(stored.Status.AccessProviders, found.provider)
	}
	if equality.Semantic.DeepEqual(stored.Status, wanted.Status) {
		return nil
	}
	patch, err := lockedMergeFrom(stored).Data(&wanted)
	if err != nil {
		return err
	}
	answer := metadataOf(p.cache.kind, stored.ObjectMeta)
	if err := p.shared.client.Status().Patch(ctx, answer, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return kube.IgnoreGone(err)
	}
	p.written.Store(owner, answer.ResourceVersion)
	return nil
}
