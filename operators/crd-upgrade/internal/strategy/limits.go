package strategy

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/crd-upgrade/internal/engine"
)

// Limits are what the operator's flags allow. Kinds and Sources are PLURAL.GROUP.
type Limits struct{ Kinds, Namespaces, Sources []string }

const secrets = "secrets"

// AddFlags adds the three --allowed flags.
func (l *Limits) AddFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&l.Kinds, "allowed-kinds", []string{"rollingupgrades.upgrademgr.keikoproj.io", "workflows.argoproj.io"},
		"kinds that a template may make, as PLURAL.GROUP")
	flags.StringSliceVar(&l.Namespaces, "allowed-namespaces", nil, "namespaces that a template may name, beside its owner's")
	flags.StringSliceVar(&l.Sources, "allowed-sources", []string{"configmaps"}, "kinds that an UpgradeTrigger may watch, as PLURAL.GROUP")
}

// Validate checks the flags.
func (l Limits) Validate() error {
	for flag, resources := range map[string][]string{"--allowed-kinds": l.Kinds, "--allowed-sources": l.Sources} {
		for _, resource := range resources {
			if len(validation.IsDNS1123Subdomain(resource)) > 0 {
				return fmt.Errorf("%s %q is not PLURAL.GROUP in lower case, such as jobs.batch or configmaps", flag, resource)
			}
		}
	}
	if slices.Contains(l.Sources, secrets) {
		return fmt.Errorf("--allowed-sources cannot hold %s: a revision is shown in status, Events and names", secrets)
	}
	for _, namespace := range l.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("--allowed-namespaces %q is not a namespace name", namespace)
		}
	}
	return nil
}

// AllowSource fails with an engine.InvalidError unless a trigger may watch the resource.
func (l Limits) AllowSource(resource schema.GroupResource) error {
	if !slices.Contains(l.Sources, resource.String()) {
		return engine.Invalid("spec.source: %s is not in --allowed-sources %q", resource, l.Sources)
	}
	return nil
}
