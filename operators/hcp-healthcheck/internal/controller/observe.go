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

// observe gathers what is in plane's namespace, from the caches.
func (r *Reconciler) observe(ctx context.Context, plane *api.HostedControlPlane) (in rules.Inputs, rootCA string, err error) {
	named := func(name string) client.ObjectKey { return client.ObjectKey{Namespace: plane.Namespace, Name: name} }
	in.Plane, in.VPC.Served = plane, r.vpcEndpointsServed
	if rules.WhyService(plane) != "" {
		if in.Service, err = kube.Get[corev1.Service](ctx, r.client, named(api.ServiceName)); err != nil {
			return in, "", err
		}
	}
	if in.VPC.Served && r.policy.NeedsVPC(plane) {
		if in.VPC.Endpoint, err = kube.Get[api.VpcEndpoint](ctx, r.client, named(r.policy.VpcEndpointName)); err != nil {
			return in, "", err
		}
	}
	authority, err := kube.Get[corev1.ConfigMap](ctx, r.rootCAs, named(api.RootCAName))
	return in, api.RootCA(authority), err
}
