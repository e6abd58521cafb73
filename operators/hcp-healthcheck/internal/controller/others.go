package controller

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/crds"
)

// vpcKinds says which of aws-vpce-operator's kinds are watched.
type vpcKinds struct {
	endpoints, templates bool
	// hidden says that a CRD is installed, and does not serve the version that we read.
	hidden bool
}

// lookUpOtherOperators finds route-monitor-operator and aws-vpce-operator by their CRDs.
func (r *Reconciler) lookUpOtherOperators(ctx context.Context, catalog *crds.Catalog) (err error) {
	lookUp := func(kind schema.GroupKind) (installed bool, versions []string) {
		resource, failure := catalog.Kind(ctx, kind)
		if !errors.Is(failure, crds.ErrNotServed) {
			err = errors.Join(err, failure)
		}
		return resource.Plural != "", resource.Versions
	}
	serves := func(kind schema.GroupVersionKind) bool {
		installed, versions := lookUp(kind.GroupKind())
		served := slices.Contains(versions, kind.Version)
		r.vpcKinds.hidden = r.vpcKinds.hidden || installed && !served
		return served
	}
	if r.suffix == api.SharedSuffix {
		r.policy.OwnCount, _ = lookUp(api.RouteMonitorKind)
	}
	if r.policy.VpcEndpointName != "" && !r.policy.SkipChecks {
		r.vpcKinds.endpoints = serves(api.VpcEndpointKind)
		r.vpcKinds.templates = r.vpcKinds.endpoints && serves(api.VpcEndpointTemplateKind)
	}
	return err
}
