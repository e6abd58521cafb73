package rollout

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
)

// AllowedTargets are the kinds that a rollout may name, as PLURAL.GROUP.
type AllowedTargets []string

// IsOwnerKind reports whether objects of a kind have runs of their own.
func IsOwnerKind(kind schema.GroupVersionKind) bool {
	return kind == api.InstanceGroupKind || kind == api.UpgradeTriggerKind
}

func isNeverAllowed(resource schema.GroupResource) bool {
	return resource == schema.GroupResource{Resource: "secrets"} || resource.Group == "rbac.authorization.k8s.io"
}

// Validate checks the flag.
func (a AllowedTargets) Validate() error {
	for _, resource := range a {
		if len(validation.IsDNS1123Subdomain(resource)) > 0 {
			return fmt.Errorf("--allowed-targets %q is not PLURAL.GROUP in lower case, such as clusters.cluster.x-k8s.io", resource)
		}
		if isNeverAllowed(schema.ParseGroupResource(resource)) {
			return fmt.Errorf("--allowed-targets cannot hold %s: Secrets and RBAC kinds are never targets", resource)
		}
	}
	return nil
}

// Allow fails with an engine.InvalidError unless a rollout may name the kind.
func (a AllowedTargets) Allow(kind schema.GroupVersionKind, resource schema.GroupResource) error {
	switch {
	case isNeverAllowed(resource):
		return engine.Invalid("spec.targets: Secrets and RBAC kinds are never targets")
	case !IsOwnerKind(kind) && !slices.Contains(a, resource.String()):
		return engine.Invalid("spec.targets: %s is not in --allowed-targets %q; add it to the chart's allowedTargets", resource, []string(a))
	}
	return nil
}
