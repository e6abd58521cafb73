package controller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/kube"
)

// readVerdict returns the ConfigMap with the name of plane's verdict, or nil. It asks the API
// server if the cache is behind our last write, since an older count would look like a restart of
// the streak. It does so too if the cache has none: one that somebody else made lacks our label.
func (r *Reconciler) readVerdict(ctx context.Context, plane client.ObjectKey, s *state) (*corev1.ConfigMap, error) {
	key := r.suffix.VerdictOf(plane)
	cached, err := kube.Get[corev1.ConfigMap](ctx, r.client, key)
	justLooked := s.lastReported == nil && time.Now().Before(s.holdUntil)
	if err != nil || cached == nil && justLooked {
		return nil, err
	}
	if cached != nil && !kube.IsOlder(cached.ResourceVersion, s.verdictVersion) {
		return cached, nil
	}
	live, err := kube.Get[corev1.ConfigMap](ctx, r.apiReader, key)
	if live != nil {
		api.TrimVerdict(live)
		s.verdictVersion = live.ResourceVersion
	}
	return live, err
}

// isCurrent tells whether a verdict vanished or changed hands by itself, or
// because something happened to its control plane that the watch has yet to report.
func (r *Reconciler) isCurrent(ctx context.Context, cached *api.HostedControlPlane) (bool, error) {
	live := kube.Metadata(api.HostedControlPlaneKind)
	if err := r.apiReader.Get(ctx, client.ObjectKeyFromObject(cached), live); err != nil {
		return false, kube.IgnoreGone(err)
	}
	return live.UID == cached.UID && live.DeletionTimestamp.Equal(cached.DeletionTimestamp), nil
}

// observe gathers what plane's verdict depends on, from the caches.
func (r *Reconciler) observe(ctx context.Context, plane *api.HostedControlPlane) (in rules.Inputs, err error) {
	in.Plane = plane
	if rules.WhyService(plane) != "" {
		in.Service, err = kube.Get[corev1.Service](ctx, r.client, client.ObjectKey{Namespace: plane.Namespace, Name: api.ServiceName})
	}
	if err == nil && r.policy.NeedsVPC(plane) {
		in.VPC, err = r.observeVPC(ctx, plane.Namespace)
	}
	return in, err
}

func (r *Reconciler) observeVPC(ctx context.Context, namespace string) (vpc rules.VPC, err error) {
	vpc.Hidden = r.vpcKinds.hidden
	if r.vpcKinds.endpoints {
		vpc.Endpoint, err = kube.Get[api.VpcEndpoint](ctx, r.client, client.ObjectKey{Namespace: namespace, Name: r.policy.VpcEndpointName})
	}
	if err != nil || vpc.Endpoint != nil || !r.vpcKinds.templates {
		return vpc, err
	}
	// The cache holds only templates with the endpoint's name.
	var templates kube.List[api.VpcEndpointTemplate]
	err = r.client.List(ctx, &templates)
	for _, template := range templates.Items {
		if template.MakesEndpoints() && (vpc.Template == nil || template.Namespace < vpc.Template.Namespace) {
			vpc.Template = &template
		}
	}
	return vpc, err
}
