package controller

import (
	"context"
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

const (
	// byOwner finds resources by their owner's UID and, while they have our finalizer, by its name.
	byOwner        = "owner"
	byScalingGroup = "scalingGroup"
	byUID          = "uid"
)

var unlabelled, _ = labels.Parse("!" + string(annotation.UpgradeOwnerUID))

// submitted is an object of an allowed kind. Trimmed, it is its identity and its facts.
type submitted struct {
	object.Object
	facts `json:"-"`
}

type facts struct {
	owner        annotation.UpgradeOwner
	ownerUID     types.UID
	run, attempt int32
	outcome      engine.Outcome
	// ruleVersion is the apiVersion in which the outcome has to be read.
	ruleVersion string
	// scalingGroup is set on instance-manager's resources.
	scalingGroup string
}

func (s *submitted) held() bool { return slices.Contains(s.Finalizers, engine.Finalizer) }

func (s *submitted) resource(kind corev1.ObjectReference) engine.Resource {
	return engine.Resource{
		Ref:             api.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind, Namespace: s.Namespace, Name: s.Name, UID: s.UID},
		ResourceVersion: s.ResourceVersion, Finalizers: s.Finalizers, Deleting: s.DeletionTimestamp != nil,
		OwnerUID: s.ownerUID, Run: s.run, Attempt: s.attempt, Outcome: s.outcome,
	}
}

// upstreamScope returns the scaling group for which instance-manager submitted the object, if it did.
func upstreamScope(s *submitted) string {
	if annotation.UpgradeOwnerUID.Has(s) || annotation.UpgradeManagedBy.Get(s) != annotation.InstanceManager {
		return ""
	}
	return annotation.UpgradeScope.Get(s)
}

// kinds are the allowed kinds.
type kinds struct {
	api    *served.API
	byName map[string]*kind
	// reach holds the namespaces in which they are watched.
	reach served.Selection
}

func watchKinds(runtime *operator.Runtime, limits strategy.Limits) kinds {
	all := kinds{api: runtime.API, byName: map[string]*kind{}, reach: runtime.Shard.Related()}
	if len(all.reach.Namespaces) > 0 {
		all.reach.Namespaces = slices.Concat(all.reach.Namespaces, limits.Namespaces)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(limits.Kinds))) {
		k := &kind{api: runtime.API, name: schema.ParseGroupResource(name)}
		k.cache = served.NewCache(runtime.API, served.Kind{Group: k.name.Group, Plural: k.name.Resource}, served.CacheOptions[*submitted]{
			Selection: all.reach, Optional: true, Trim: k.trim,
			Indexes: served.Indexes[*submitted]{
				byOwner: func(s *submitted) []string {
					if s.held() {
						return present(string(s.ownerUID), s.owner.String())
					}
					return present(string(s.ownerUID))
				},
				byScalingGroup: func(s *submitted) []string { return present(s.scalingGroup) },
			},
		})
		all.byName[name] = k
	}
	return all
}

// of returns the kind of ref, which may come from a record that anyone could have edited.
func (all kinds) of(ctx context.Context, ref api.Ref) (*kind, error) {
	resource, err := all.api.Lookup(ctx, served.Kind{Group: ref.GroupKind().Group, Kind: ref.Kind})
	if err != nil {
		return nil, err
	}
	if kind := all.byName[resource.String()]; kind != nil {
		return kind, nil
	}
	return nil, engine.Invalid("%s cannot be followed until %s is in --allowed-kinds", ref, resource)
}

// cachedFor returns an owner's resources. A kind that cannot be listed delays
// only the owners that use it: the engine reads what a record names live.
func (all kinds) cachedFor(ctx context.Context, name annotation.UpgradeOwner, uid types.UID) (found []engine.Resource, err error) {
	for _, kind := range all.byName {
		if kind.cache.Err() != nil {
			continue
		}
		labelled, _ := kind.cache.ByIndex(byOwner, string(uid))
		held, _ := kind.cache.ByIndex(byOwner, name.String())
		held = slices.DeleteFunc(held, func(s *submitted) bool { return uid != "" && s.ownerUID == uid })
		resources, err := kind.resources(ctx, append(labelled, held...))
		if err != nil {
			return nil, err
		}
		found = append(found, resources...)
	}
	return found, nil
}

// kind is one allowed kind.
type kind struct {
	api   *served.API
	name  schema.GroupResource
	cache *served.Cache[*submitted]
}

// served returns the apiVersion and kind that the cache holds.
func (k *kind) served() corev1.ObjectReference { return k.cache.Reference(&submitted{}) }

func (k *kind) clientIn(apiVersion string) *served.Client[*submitted] {
	version, _ := schema.ParseGroupVersion(apiVersion) // What cannot be parsed is not served.
	return served.NewClient[*submitted](k.api, served.Kind{Group: k.name.Group, Plural: k.name.Resource, Versions: []string{version.Version}})
}

// trim judges an object as it arrives, so that its body need not be kept.
func (k *kind) trim(s *submitted) {
	s.facts = facts{owner: annotation.UpgradeOwnerOf(s), ownerUID: types.UID(annotation.UpgradeOwnerUID.Get(s)), scalingGroup: upstreamScope(s)}
	if s.ownerUID != "" {
		rule := annotation.OutcomeRuleOf(s)
		s.outcome, s.ruleVersion = k.judge(s, rule), rule.APIVersion
		s.run, s.attempt = number(annotation.UpgradeRun.Get(s)), number(annotation.UpgradeAttempt.Get(s))
	}
	s.Object = object.Object{ObjectMeta: metav1.ObjectMeta{
		Namespace: s.Namespace, Name: s.Name, UID: s.UID, ResourceVersion: s.ResourceVersion,
		DeletionTimestamp: s.DeletionTimestamp, Finalizers: s.Finalizers,
	}}
}

func (k *kind) judge(s *submitted, rule annotation.OutcomeRule) engine.Outcome {
	s.ManagedFields = nil
	tree, _ := s.Tree() // It was JSON a moment ago, and no tree is no outcome.
	return strategy.Judge(rule, k.name, tree)
}

// judged reports whether the cache's version is the one that the object's status path was written for.
func (k *kind) judged(s *submitted) bool {
	return s.ruleVersion == "" || s.ruleVersion == k.served().APIVersion
}

// matters reports whether an edit can concern an owner.
func (k *kind) matters(before, after *submitted) bool {
	return before.facts != after.facts || before.UID != after.UID || before.held() != after.held() ||
		(before.DeletionTimestamp == nil) != (after.DeletionTimestamp == nil) || after.scalingGroup != "" || !k.judged(after)
}

// read asks the API server. It returns nil if there is no such object.
func (k *kind) read(ctx context.Context, key served.Key) (*engine.Resource, error) {
	live, err := k.cache.Live(ctx, key)
	if live == nil || err != nil {
		return nil, err
	}
	resources, err := k.resources(ctx, []*submitted{live})
	if len(resources) == 0 {
		return nil, err
	}
	return &resources[0], nil
}

// resources converts trimmed objects, and reads those again that have to be judged in another version.
func (k *kind) resources(ctx context.Context, objects []*submitted) (resources []engine.Resource, err error) {
	if len(objects) == 0 {
		return nil, nil
	}
	resource, err := k.cache.Resource(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range objects {
		if !k.judged(s) {
			switch live, err := k.clientIn(s.ruleVersion).Live(ctx, served.KeyOf(s)); {
			case errors.Is(err, served.ErrNotServed):
			case err != nil:
				return nil, err
			case live == nil:
				continue
			default:
				k.trim(live)
				s = live
			}
		}
		resources = append(resources, s.resource(resource.Reference(s)))
	}
	return resources, nil
}

// number is 0 for text that is not a count.
func number(text string) int32 {
	count, err := strconv.ParseUint(text, 10, 30)
	if err != nil {
		return 0
	}
	return int32(count)
}

func present(values ...string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}
