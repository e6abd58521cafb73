// Package crds says which kinds and versions a cluster serves, and notices when that changes.
//
// Where a group has CRDs, the answer comes from the CRD itself. Discovery lags
// behind the event that tells us to look again, and a RESTMapper never forgets a version.
package crds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/kube"
)

// ErrNotServed means that the cluster does not serve a kind in a usable version. A failed request is never this.
var ErrNotServed = errors.New("not served by this cluster")

// query names a kind by its Kind or by its plural.
type query struct{ group, kind, plural string }

// Catalog remembers each answer, so that asking again costs no request. It is a
// RESTMapper too. Until Watch is called, all its answers come from discovery.
type Catalog struct {
	meta.RESTMapper
	apiReader client.Reader

	mu      sync.Mutex
	answers map[query]Resource
	// groups holds every group that has had a CRD, with the names of those that it has now.
	groups map[string][]string
	// recheck has Watch compare a group's answers with the cluster.
	recheck func(group string)
	events  int
}

// NewCatalog takes a reader that knows CRDs, and a mapper for the built-in and aggregated kinds.
func NewCatalog(apiReader client.Reader, discovery meta.RESTMapper) *Catalog {
	return &Catalog{RESTMapper: discovery, apiReader: apiReader, answers: map[query]Resource{}, groups: map[string][]string{}}
}

// Kind says how a kind is served, or fails with ErrNotServed.
func (c *Catalog) Kind(ctx context.Context, kind schema.GroupKind) (Resource, error) {
	return c.lookup(ctx, kind, query{group: kind.Group, kind: kind.Kind})
}

// Resource is Kind for a plural.
func (c *Catalog) Resource(ctx context.Context, resource schema.GroupResource) (Resource, error) {
	return c.lookup(ctx, resource, query{group: resource.Group, plural: resource.Resource})
}

// RESTMapping implements meta.RESTMapper.
func (c *Catalog) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	// controller-runtime asks for a list's kind too, and expects that of its items.
	itemKind, isList := strings.CutSuffix(kind.Kind, "List")
	resource, err := c.Kind(context.Background(), schema.GroupKind{Group: kind.Group, Kind: itemKind})
	if isList && errors.Is(err, ErrNotServed) {
		resource, err = c.Kind(context.Background(), kind)
	}
	if err != nil {
		return nil, err
	}
	chosen, served := resource.Choose(versions...)
	if !served {
		return nil, fmt.Errorf("%s is %w in version %s", kind, ErrNotServed, versions)
	}
	mapping := &meta.RESTMapping{GroupVersionKind: chosen, Resource: chosen.GroupVersion().WithResource(resource.Plural), Scope: meta.RESTScopeRoot}
	if resource.Namespaced {
		mapping.Scope = meta.RESTScopeNamespace
	}
	return mapping, nil
}

func (c *Catalog) lookup(ctx context.Context, name fmt.Stringer, q query) (resource Resource, err error) {
	c.mu.Lock()
	resource, known := c.answers[q]
	events := c.events
	c.mu.Unlock()
	if !known {
		if resource, err = c.ask(ctx, q); err != nil {
			return resource, fmt.Errorf("looking up %s: %w", name, err)
		}
		resource = c.remember(q, resource, events)
	}
	if len(resource.Versions) == 0 {
		return resource, fmt.Errorf("%s is %w", name, ErrNotServed)
	}
	return resource, nil
}

// remember returns the first answer that was stored, so that all callers have the same.
func (c *Catalog) remember(q query, resource Resource, eventsBefore int) Resource {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.answers[q]; !known {
		c.answers[q] = resource
	}
	if c.events != eventsBefore {
		c.recheck(q.group) // A CRD changed while we were asking.
	}
	return c.answers[q]
}

func (c *Catalog) ask(ctx context.Context, q query) (Resource, error) {
	c.mu.Lock()
	names, definedByCRDs := c.groups[q.group]
	names = slices.Clone(names)
	c.mu.Unlock()
	if !definedByCRDs {
		return c.discover(q)
	}

	likely, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: q.group, Kind: q.kind})
	if q.kind == "" {
		likely = schema.GroupVersionResource{Group: q.group, Resource: q.plural}
	}
	// CRDs are large, so read the likely one first.
	if i := slices.Index(names, likely.GroupResource().String()); i >= 0 {
		names[0], names[i] = names[i], names[0]
	} else if q.kind == "" {
		return Resource{}, nil
	}
	for _, name := range names {
		crd, err := kube.Get[apiextensionsv1.CustomResourceDefinition](ctx, c.apiReader, client.ObjectKey{Name: name})
		if err != nil {
			return Resource{}, err
		}
		if crd != nil && (crd.Spec.Names.Kind == q.kind || crd.Spec.Names.Plural == q.plural) {
			return resourceOf(crd), nil
		}
	}
	return Resource{}, nil
}

func (c *Catalog) discover(q query) (resource Resource, err error) {
	resource.GroupKind = schema.GroupKind{Group: q.group, Kind: q.kind}
	if q.kind == "" {
		var kinds []schema.GroupVersionKind
		kinds, err = c.KindsFor(schema.GroupVersionResource{Group: q.group, Resource: q.plural})
		// The mapper takes an empty group for any group.
		if i := slices.IndexFunc(kinds, func(kind schema.GroupVersionKind) bool { return kind.Group == q.group }); i >= 0 {
			resource.Kind = kinds[i].Kind
		}
	}
	var mappings []*meta.RESTMapping
	if resource.Kind != "" {
		mappings, err = c.RESTMappings(resource.GroupKind)
	}
	if meta.IsNoMatchError(err) || err == nil && len(mappings) == 0 {
		return Resource{}, nil
	}
	for _, mapping := range mappings {
		resource.Plural, resource.Namespaced = mapping.Resource.Resource, mapping.Scope.Name() == meta.RESTScopeNameNamespace
		resource.Versions = append(resource.Versions, mapping.Resource.Version)
	}
	return resource, err
}
