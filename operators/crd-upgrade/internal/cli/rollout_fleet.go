package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/operator"
)

// namespaceNameLabel is the one that the API server gives every namespace.
const namespaceNameLabel = "kubernetes.io/metadata.name"

// fleetSource is where a plan's targets come from.
type fleetSource interface {
	// Resolve is a strategy.Resolver.
	Resolve(schema.GroupVersionKind) (*meta.RESTMapping, error)
	// Targets returns the JSON of the objects of the plan's kind, in the namespaces that it selects.
	Targets(plan *rollout.Plan, namespaced bool) ([]string, error)
}

type clusterFleet struct {
	ctx     context.Context
	cluster *operator.Connection
}

func (c clusterFleet) Resolve(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	mapping, err := c.cluster.Catalog.RESTMapping(kind.GroupKind(), kind.Version)
	if errors.Is(err, crds.ErrNotServed) {
		return nil, nil
	}
	return mapping, err
}

func (c clusterFleet) Targets(plan *rollout.Plan, namespaced bool) (texts []string, err error) {
	namespaces := []string{plan.Key.Namespace}
	if namespaced && plan.Namespaces != nil {
		namespaces = nil
		keep := func(namespace *unstructured.Unstructured) { namespaces = append(namespaces, namespace.GetName()) }
		if err := c.each(rollout.NamespaceKind, keep, client.MatchingLabelsSelector{Selector: plan.Namespaces}); err != nil {
			return nil, err
		}
	}
	for _, namespace := range namespaces {
		keep := func(target *unstructured.Unstructured) { texts = append(texts, rollout.Encode(target)) }
		if err := c.each(plan.Kind, keep, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func (c clusterFleet) each(kind schema.GroupVersionKind, visit func(*unstructured.Unstructured), option client.ListOption) error {
	const pageSize = 250
	for next, more := "", true; more; more = next != "" {
		var page unstructured.UnstructuredList
		page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := c.cluster.List(c.ctx, &page, option, client.Limit(pageSize), client.Continue(next)); err != nil {
			return err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		next = page.GetContinue()
	}
	return nil
}

// fileFleet stands in for a cluster.
type fileFleet struct {
	files
	// namespace is that of the objects that name none.
	namespace string
	rollouts  []*api.UpgradeRollout
	byKind    map[schema.GroupVersionKind][]string
}

func readFleet(reader *manifest.Reader, paths []string, namespace string) (*fileFleet, error) {
	f := &fileFleet{namespace: cmp.Or(namespace, metav1.NamespaceDefault), byKind: map[schema.GroupVersionKind][]string{}}
	f.defined = map[schema.GroupKind]apiextensionsv1.CustomResourceDefinitionSpec{}
	for document, err := range reader.Read(paths...) {
		if err != nil {
			return nil, err
		}
		switch kind := schema.FromAPIVersionAndKind(document.APIVersion, document.Kind); {
		case kind == api.UpgradeRolloutKind:
			// Unlike the type's own decoding, this refuses a misspelt field, as kubectl would.
			type strict api.UpgradeRollout
			planned := new(api.UpgradeRollout)
			if err := json.Unmarshal(document.JSON, (*strict)(planned), json.RejectUnknownMembers(true)); err != nil {
				return nil, document.Errorf("%w", err)
			}
			planned.Namespace = cmp.Or(planned.Namespace, f.namespace)
			f.rollouts = append(f.rollouts, planned)
		case kind.GroupKind() == crdKind:
			f.define(document)
		default:
			f.byKind[kind] = append(f.byKind[kind], string(document.JSON))
		}
	}
	if len(f.rollouts) == 0 {
		return nil, errors.New("no UpgradeRollout is among the files")
	}
	return f, nil
}

func (f *fileFleet) Resolve(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	return f.resolve(kind), nil
}

// Targets takes a namespace that is not among the files to have only its name as a label.
func (f *fileFleet) Targets(plan *rollout.Plan, namespaced bool) (texts []string, err error) {
	namespaceLabels := map[string]labels.Set{}
	for _, text := range f.byKind[rollout.NamespaceKind] {
		namespace := rollout.Decode(text)
		namespaceLabels[namespace.GetName()] = namespace.GetLabels()
	}
	for _, text := range f.byKind[plan.Kind] {
		target := rollout.Decode(text)
		namespace := cmp.Or(target.GetNamespace(), f.namespace)
		selected := namespace == plan.Key.Namespace
		if plan.Namespaces != nil {
			selected = plan.Namespaces.Matches(labels.Merge(namespaceLabels[namespace], labels.Set{namespaceNameLabel: namespace}))
		}
		if namespaced {
			target.SetNamespace(namespace)
		}
		if selected || !namespaced {
			texts = append(texts, rollout.Encode(target))
		}
	}
	return texts, nil
}
