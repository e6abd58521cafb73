// Package capabilities works out which optional OpenShift components a cluster
// is installed with, and merges install-config overrides that have several authors.
package capabilities

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/version"
)

type capability = configv1.ClusterVersionCapability

// Spec is the capabilities section of an install-config.
type Spec = configv1.ClusterVersionCapabilitiesSpec

// DefaultBareMetal is what a bare-metal cluster starts with. It is short,
// because a capability can be enabled later but never disabled.
var DefaultBareMetal = []string{"baremetal", "Console", "Insights", "OperatorLifecycleManager", "Ingress"}

// Request is what is asked for one cluster.
type Request struct {
	// Release is the OpenShift version. One that cannot be read counts as the newest.
	Release    string
	Baseline   string
	Additional []string
	BareMetal  bool
	// BareMetalDefaults come before Additional, on bare metal only.
	BareMetalDefaults []string
}

// Resolve returns the capabilities to install, or nil if the choice is the
// installer's. It fails only for a baseline that the release does not have.
func Resolve(request Request) (*Spec, error) {
	if !request.BareMetal && request.Baseline == "" && len(request.Additional) == 0 {
		return nil, nil
	}
	if err := request.checkBaseline(); err != nil {
		return nil, err
	}

	baseline, names := configv1.ClusterVersionCapabilitySetCurrent, spell(request.Additional)
	if request.BareMetal {
		known := knownTo(request.Release)
		defaults := slices.DeleteFunc(spell(request.BareMetalDefaults), func(name capability) bool {
			return slices.Contains(configv1.KnownClusterVersionCapabilities, name) && !slices.Contains(known, name)
		})
		baseline = configv1.ClusterVersionCapabilitySetNone
		// Cluster API on the hub manages the machines.
		names = slices.DeleteFunc(append(defaults, names...), func(name capability) bool {
			return name == configv1.ClusterVersionCapabilityMachineAPI
		})
	}
	return &Spec{
		BaselineCapabilitySet:         cmp.Or(configv1.ClusterVersionCapabilitySet(request.Baseline), baseline),
		AdditionalEnabledCapabilities: firstOfEach(names),
	}, nil
}

func (r Request) checkBaseline() error {
	if _, listed := configv1.ClusterVersionCapabilitySets[configv1.ClusterVersionCapabilitySet(r.Baseline)]; !listed && r.Baseline != "" {
		return fmt.Errorf("%q is not a baseline: use one of %v", r.Baseline, slices.Sorted(maps.Keys(configv1.ClusterVersionCapabilitySets)))
	}
	baseline, baselineErr := version.ParseGeneric(r.Baseline)
	release, releaseErr := version.ParseGeneric(r.Release)
	if baselineErr == nil && releaseErr == nil && release.LessThan(baseline) {
		return fmt.Errorf("%q is newer than release %s: use an older baseline, or vCurrent", r.Baseline, r.Release)
	}
	return nil
}

// Unmet says what the release's installer will refuse in spec, which Resolve has returned.
func (r Request) Unmet(spec *Spec) (needs []string) {
	if spec == nil {
		return nil
	}
	known, baseline := knownTo(r.Release), spec.BaselineCapabilitySet
	for _, name := range spec.AdditionalEnabledCapabilities {
		if !slices.Contains(known, name) {
			needs = append(needs, fmt.Sprintf("the release has no capability %q", name))
		}
	}
	enabled := slices.Concat(configv1.ClusterVersionCapabilitySets[baseline], spec.AdditionalEnabledCapabilities)
	lacks := func(name capability) bool { return slices.Contains(known, name) && !slices.Contains(enabled, name) }
	if lacks(configv1.ClusterVersionCapabilityIngress) {
		needs = append(needs, fmt.Sprintf("baseline %s needs Ingress", baseline))
	}
	if slices.Contains(enabled, configv1.ClusterVersionCapabilityMarketplace) && lacks(configv1.ClusterVersionCapabilityOperatorLifecycleManager) {
		needs = append(needs, "marketplace needs OperatorLifecycleManager")
	}
	if r.BareMetal && lacks(configv1.ClusterVersionCapabilityBaremetal) {
		needs = append(needs, "VIPs need baremetal")
	}
	return needs
}

var firstWithCapabilities = version.MajorMinor(4, 11)

func knownTo(release string) []capability {
	parsed, err := version.ParseGeneric(release)
	if err != nil {
		return configv1.KnownClusterVersionCapabilities
	}
	if parsed.LessThan(firstWithCapabilities) {
		return nil
	}
	name := configv1.ClusterVersionCapabilitySet(fmt.Sprintf("v%d.%d", parsed.Major(), parsed.Minor()))
	if set, listed := configv1.ClusterVersionCapabilitySets[name]; listed {
		return set
	}
	return configv1.KnownClusterVersionCapabilities
}

// spell writes known names as the installer demands, and drops blank ones.
func spell(names []string) (spelled []capability) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		known := slices.IndexFunc(configv1.KnownClusterVersionCapabilities, func(known capability) bool {
			return strings.EqualFold(string(known), name)
		})
		if known >= 0 {
			spelled = append(spelled, configv1.KnownClusterVersionCapabilities[known])
		} else if name != "" {
			spelled = append(spelled, capability(name))
		}
	}
	return spelled
}

func firstOfEach(names []capability) (first []capability) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if folded := strings.ToLower(string(name)); !seen[folded] {
			seen[folded] = true
			first = append(first, name)
		}
	}
	return first
}
