// Package capabilities works out which optional OpenShift components a cluster
// is installed with, and merges install-config overrides that have several authors.
package capabilities

import (
	"cmp"
	"fmt"
	"regexp"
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

var baselinePattern = regexp.MustCompile(`^(None|vCurrent|v4\.[0-9]+)$`)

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
// installer's. It fails only for a baseline that is not one.
func Resolve(request Request) (*Spec, error) {
	if !request.BareMetal && request.Baseline == "" && len(request.Additional) == 0 {
		return nil, nil
	}
	if request.Baseline != "" && !baselinePattern.MatchString(request.Baseline) {
		return nil, fmt.Errorf("%q is not a baseline: use None, vCurrent or a minor version such as v4.18", request.Baseline)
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

// Unmet says what that release's installer will find missing from spec.
func Unmet(spec *Spec, release string) (needs []string) {
	if spec == nil || spec.BaselineCapabilitySet != configv1.ClusterVersionCapabilitySetNone {
		return nil
	}
	known, enabled := knownTo(release), spec.AdditionalEnabledCapabilities
	lacks := func(name capability) bool { return slices.Contains(known, name) && !slices.Contains(enabled, name) }
	if lacks(configv1.ClusterVersionCapabilityIngress) {
		needs = append(needs, "baseline None needs Ingress")
	}
	if slices.Contains(enabled, configv1.ClusterVersionCapabilityMarketplace) && lacks(configv1.ClusterVersionCapabilityOperatorLifecycleManager) {
		needs = append(needs, "marketplace needs OperatorLifecycleManager")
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
