package served

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const indexByGroup = "group"

// Lookup resolves kind, or returns ErrNotServed. The answer is remembered until
// a CRD of that group changes, so asking again costs no request.
func (a *API) Lookup(ctx context.Context, kind Kind) (Resource, error) {
	resource, err := a.catalog.lookup(ctx, kindName{kind.Group, kind.Kind, kind.Plural})
	if err != nil {
		return Resource{}, fmt.Errorf("looking up %s: %w", kind, err)
	}
	if kind.Choose != nil && len(resource.Versions) > 0 {
		kind.Versions = []string{kind.Choose(resource)}
	}
	resource, usable := resource.in(kind.Versions)
	if !usable {
		return Resource{}, fmt.Errorf("%s is %w", kind, ErrNotServed)
	}
	return resource, nil
}

// FollowCRDs watches the names of all CRDs, so that kinds which come, go or
// change version are noticed without polling. Call it once, before any Lookup.
func (a *API) FollowCRDs(ctx context.Context) error {
	crds := newCache(a, crdKind, CacheOptions[*Meta]{
		Selection:    Selection{MetadataOnly: true},
		Trim:         func(crd *Meta) { crd.Annotations, crd.Labels, crd.OwnerReferences = nil, nil, nil },
		Indexes:      Indexes[*Meta]{indexByGroup: func(crd *Meta) []string { return []string{groupOfCRD(crd.Name)} }},
		knownAddress: &crdResource,
	})
	a.catalog.crds = crds
	crds.Subscribe(func(change Change[*Meta]) { a.catalog.invalidate(groupOfCRD(change.Key.Name)) })
	crds.start()
	return crds.WaitSettled(ctx)
}

// OnCRDChange calls notify with the group of each CRD that is added, changed or removed.
func (a *API) OnCRDChange(notify func(group string)) {
	a.catalog.mu.Lock()
	defer a.catalog.mu.Unlock()
	a.catalog.listeners = append(a.catalog.listeners, notify)
}

type kindName struct{ group, kind, plural string }

// catalog answers from the CRD itself wherever a group has CRDs, because
// discovery lags behind the event that tells us to look again.
type catalog struct {
	api    *API
	mapper meta.RESTMapper
	crds   *Cache[*Meta]

	mu sync.Mutex
	// changes counts CRD events by group. Above zero, the group is defined by CRDs.
	changes map[string]int
	// known holds the zero Resource for a kind that is not served.
	known     map[kindName]Resource
	listeners []func(group string)
}

func newCatalog(api *API, mapper meta.RESTMapper) *catalog {
	return &catalog{api: api, mapper: mapper, changes: map[string]int{}, known: map[kindName]Resource{}}
}

func (c *catalog) invalidate(group string) {
	c.mu.Lock()
	c.changes[group]++
	for name := range c.known {
		if name.group == group {
			delete(c.known, name)
		}
	}
	listeners := c.listeners
	c.mu.Unlock()

	for _, w := range c.api.watchers() {
		if w.kind.Group == group {
			w.lookAgain()
		}
	}
	for _, notify := range listeners {
		notify(group)
	}
}

func (c *catalog) lookup(ctx context.Context, name kindName) (Resource, error) {
	c.mu.Lock()
	resource, known := c.known[name]
	changes := c.changes[name.group]
	c.mu.Unlock()
	if known {
		return resource, nil
	}

	var err error
	if changes > 0 {
		resource, err = c.fromCRDs(ctx, name)
	} else {
		resource, err = c.fromDiscovery(name)
	}
	if err != nil {
		return Resource{}, err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.changes[name.group] == changes {
		c.known[name] = resource
	}
	return resource, nil
}

func (c *catalog) fromCRDs(ctx context.Context, name kindName) (Resource, error) {
	candidates := c.crds.Keys(indexByGroup, name.group)
	likely := name.plural
	if name.kind != "" {
		guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: name.kind})
		likely = guess.Resource
	}
	// CRDs are large, so read the likely one first.
	if i := slices.Index(candidates, Key{Name: likely + "." + name.group}); i >= 0 {
		candidates[0], candidates[i] = candidates[i], candidates[0]
	} else if name.kind == "" {
		return Resource{}, nil
	}

	for _, key := range candidates {
		raw, err := c.api.server.get(ctx, crdResource, key)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return Resource{}, err
		}
		crd, err := decode[*definition](raw)
		if err != nil {
			return Resource{}, err
		}
		if crd.Spec.Names.Kind == name.kind || crd.Spec.Names.Plural == name.plural {
			return crd.resource(), nil
		}
	}
	return Resource{}, nil
}

func (c *catalog) fromDiscovery(name kindName) (Resource, error) {
	groupKind := schema.GroupKind{Group: name.group, Kind: name.kind}
	if name.kind == "" {
		kinds, err := c.mapper.KindsFor(schema.GroupVersionResource{Group: name.group, Resource: name.plural})
		// The mapper takes an empty group for any group, and a singular for its plural.
		i := slices.IndexFunc(kinds, func(kind schema.GroupVersionKind) bool { return kind.Group == name.group })
		if i < 0 {
			return Resource{}, ignoreNoMatch(err)
		}
		groupKind = kinds[i].GroupKind()
	}
	mappings, err := c.mapper.RESTMappings(groupKind)
	if err != nil || len(mappings) == 0 {
		return Resource{}, ignoreNoMatch(err)
	}
	resource := Resource{
		Group:      name.group,
		Kind:       groupKind.Kind,
		Plural:     mappings[0].Resource.Resource,
		Namespaced: mappings[0].Scope.Name() == meta.RESTScopeNameNamespace,
	}
	for _, mapping := range mappings {
		resource.Versions = append(resource.Versions, mapping.Resource.Version)
	}
	return resource, nil
}

func ignoreNoMatch(err error) error {
	if meta.IsNoMatchError(err) {
		return nil
	}
	return err
}

func groupOfCRD(name string) string {
	_, group, _ := strings.Cut(name, ".")
	return group
}
