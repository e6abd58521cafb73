package cli

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/snapshot"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

const pageSize = 250

// hub is a rules.Reader for a live cluster. It lists each kind once, and reads others' ConfigMaps when they are named.
type hub struct {
	*snapshot.Snapshot
	ctx     context.Context
	cluster *operator.Connection
}

func (h *hub) load(namespace client.InNamespace, selector client.MatchingLabelsSelector) error {
	if err := h.list(api.ClusterDeployments, namespace, selector); err != nil {
		return err
	}
	for _, kind := range []api.Kind{api.ControlPlanes, api.Clusters, api.MachineDeployments, api.ClusterImageSets} {
		if err := h.list(kind, namespace); err != nil {
			return err
		}
	}
	if err := h.list(api.ConfigTemplates, namespace); err != nil && !errors.Is(err, crds.ErrNotServed) {
		return err
	}
	// Those of other namespaces may share a ClusterImageSet, but not every user may see them.
	err := h.list(api.AgentClusterInstalls)
	if apierrors.IsForbidden(err) && namespace != "" {
		err = h.list(api.AgentClusterInstalls, namespace)
	}
	if err != nil {
		return err
	}
	return h.list(api.ConfigMaps, namespace, client.MatchingLabels{string(annotation.ManagedBy): api.Operator})
}

func (h *hub) list(kind api.Kind, options ...client.ListOption) error {
	mapping, err := h.cluster.Catalog.RESTMapping(kind.GroupKind, kind.Versions...)
	if err != nil {
		return err
	}
	listKind := mapping.GroupVersionKind.GroupVersion().WithKind(kind.Kind + "List")
	for token := ""; ; {
		blank, err := api.Scheme.New(listKind)
		if err != nil {
			return err
		}
		page := blank.(client.ObjectList)
		page.GetObjectKind().SetGroupVersionKind(listKind)
		if err := h.cluster.List(h.ctx, page, append(options, client.Limit(pageSize), client.Continue(token))...); err != nil {
			return err
		}
		err = meta.EachListItem(page, func(item runtime.Object) error {
			h.Add(item.(metav1.Object))
			return nil
		})
		if token = page.GetContinue(); token == "" || err != nil {
			return err
		}
	}
}

// Mirrors implements rules.Reader.
func (h *hub) Mirrors(key client.ObjectKey) (*api.Mirrors, error) {
	if err := h.fetch(key); err != nil {
		return nil, err
	}
	return h.Snapshot.Mirrors(key)
}

// Manifests implements rules.Reader.
func (h *hub) Manifests(key client.ObjectKey) (*corev1.ConfigMap, error) {
	if err := h.fetch(key); err != nil {
		return nil, err
	}
	return h.Snapshot.Manifests(key)
}

func (h *hub) fetch(key client.ObjectKey) error {
	if known, err := h.Snapshot.Manifests(key); known != nil {
		return err
	}
	configMap, err := kube.Get[corev1.ConfigMap](h.ctx, h.cluster, key)
	if configMap != nil {
		h.Add(configMap)
	}
	return err
}
