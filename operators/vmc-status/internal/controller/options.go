// Package controller connects the rules to the API server: it watches their
// inputs, and writes what they decide.
//
// Every input but the probes' Secrets is watched, and a heartbeat expires by a
// timer. A status is written by a merge patch that names the resourceVersion, so
// that other writers' fields and conditions survive.
package controller

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
)

// Options are the operator's own flags.
type Options struct {
	policy       rules.Policy
	probeVersion bool
	discover     bool
	selectorText string
	selector     labels.Selector
	installCRD   bool

	profiles      bool
	profileAccess bool
	placement     rules.Placement
}

// AddFlags declares the flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.DurationVar(&o.policy.AgentTimeout, "agent-timeout", 3*time.Minute, "how long a heartbeat of Verrazzano's agent counts as fresh")
	flags.BoolVar(&o.policy.TakeOver, "take-over", false, "also keep VMCs that have Verrazzano's finalizer; only once its cluster operator is removed")
	flags.BoolVar(&o.probeVersion, "probe-version", false, "ask a cluster for its version, with its kubeconfig Secret, when nothing else reports one")
	flags.BoolVar(&o.discover, "discover", false, "create a VMC for each Cluster API Cluster, and delete it with the Cluster")
	flags.StringVar(&o.selectorText, "discover-selector", "", "discover only Clusters that match this label selector (default: all)")
	flags.BoolVar(&o.installCRD, "install-crd", true, "install our VMC CRD if the cluster has none, and upgrade it; Verrazzano's is never changed")
	flags.BoolVar(&o.profiles, "cluster-profiles", false, "keep a ClusterProfile for each VMC")
	flags.StringVar(&o.placement.Namespace, "cluster-profiles-namespace", "", "keep all ClusterProfiles in this namespace (default: beside their VMCs)")
	flags.BoolVar(&o.profileAccess, "cluster-profiles-access", false, "put each cluster's server and CA, from its kubeconfig Secret, into its ClusterProfile")
}

// Validate checks the flags.
func (o *Options) Validate(shard operator.Shard) (err error) {
	if o.policy.AgentTimeout <= 0 {
		return fmt.Errorf("--agent-timeout must be above zero, not %s", o.policy.AgentTimeout)
	}
	if o.discover && shard.Labels != nil {
		return errors.New("--discover cannot be used with --watch-label-selector, which would hide VMCs from it; shard with --watch-namespace")
	}
	if !o.profiles && (o.profileAccess || o.placement.Namespace != "") {
		return errors.New("--cluster-profiles-access and --cluster-profiles-namespace need --cluster-profiles")
	}
	if namespace := o.placement.Namespace; namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return fmt.Errorf("--cluster-profiles-namespace %q is not a namespace name", namespace)
	}
	if o.selector, err = labels.Parse(o.selectorText); err != nil {
		return fmt.Errorf("--discover-selector %q: %w", o.selectorText, err)
	}
	return nil
}
