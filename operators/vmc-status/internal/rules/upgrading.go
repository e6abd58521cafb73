package rules

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/operators/vmc-status/internal/api"
)

// setUpgrading needs the versions in the status to be set.
func (d *decider) setUpgrading(cluster *api.Cluster) {
	versions := api.Versions{Running: d.Status.Kubernetes.Version, Desired: d.Status.Kubernetes.DesiredVersion}
	if distribution := d.controlPlane().Distribution; distribution.Running != "" && distribution.Desired != "" {
		versions = distribution
	}
	workers := d.Status.Kubernetes.OldestWorkerVersion
	topology, rollingOut := cluster.Condition(clusterv1.ClusterTopologyReconciledCondition), cluster.Condition(clusterv1.ClusterRollingOutCondition)
	// Without a topology, workers have versions of their own, and may be meant to stay behind.
	workersFollow := cluster.Spec.Topology.Version != "" || rollingOut.Status == metav1.ConditionTrue
	upgrading := func(summary string) {
		d.setCondition(api.Upgrading, metav1.ConditionTrue, withCause(summary, cmp.Or(topology.Message, rollingOut.Message)))
	}

	switch {
	case cluster.IsPaused():
		d.setCondition(api.Upgrading, paused.Status, paused.Message)
	case d.in.ControlPlane.unknown():
		d.keepConditions("The control plane has not been read", api.Upgrading)
	case versions.Running == "" || versions.Desired == "":
		d.setCondition(api.Upgrading, metav1.ConditionUnknown, "The running or the desired version is not known")
	case api.IsOlder(versions.Running, versions.Desired):
		upgrading("The control plane is going from " + versions.Running + " to " + versions.Desired)
	case workersFollow && api.IsOlder(workers, d.Status.Kubernetes.DesiredVersion):
		upgrading("The workers are going from " + workers + " to " + d.Status.Kubernetes.DesiredVersion)
	case topology.Reason == clusterv1.ClusterTopologyReconciledClusterUpgradingReason:
		upgrading("The upgrade to " + versions.Desired + " is not complete")
	default:
		d.setCondition(api.Upgrading, metav1.ConditionFalse, "No upgrade is under way")
	}
}
