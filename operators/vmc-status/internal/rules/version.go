package rules

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/annotation"
)

func (d *decider) setVersion(cluster *api.Cluster) {
	var running string
	ifNone := problem{versionNotReported, "the Cluster's status has no version, and spec.controlPlaneRef names no control plane"}
	if key, named := cluster.ControlPlane(); named {
		ref := cluster.Spec.ControlPlaneRef
		what := ref.Kind + " " + key.String()
		controlPlane := d.in.ControlPlane
		switch controlPlane.Outcome {
		case Found:
			running = controlPlane.Value.Kubernetes.Running
			ifNone.detail = "neither " + what + " nor the Cluster has a Kubernetes version in its status"
		case NotFound:
			ifNone = problem{controlPlaneNotFound, "the Cluster's spec.controlPlaneRef names " + what + ", which does not exist"}
		case NotServed:
			ifNone = problem{controlPlaneNotFound, "this cluster does not serve " + ref.Kind + "." + ref.APIGroup + "; install its provider"}
		case Failed, Awaited:
			d.keepFor(controlPlane.Outcome, what, controlPlane.Failure)
			return
		}
	}

	running = cmp.Or(running, cluster.ControlPlaneVersion())
	if running == "" {
		d.NeedsProbe = true
		probed := d.in.Probe
		if probed.unknown() {
			d.keepFor(probed.Outcome, versionProbe, probed.Failure)
			return
		}
		running = api.FirstKubernetesVersion(probed.Value)
	}
	d.Status.Kubernetes.Version = running
	if running == "" {
		d.report(ifNone.why, ifNone.detail)
	}
}

// setDetails keeps what only the control plane knows while that cannot be read.
func (d *decider) setDetails(cluster *api.Cluster) {
	kubernetes := &d.Status.Kubernetes
	kubernetes.OldestWorkerVersion = cluster.WorkerVersion()
	d.Status.Nodes = cluster.Nodes()
	if cluster.IsPaused() {
		d.Status.Nodes = nil
	}

	desired := kubernetes.DesiredVersion
	if !d.in.ControlPlane.unknown() {
		controlPlane := d.controlPlane()
		desired, d.Status.DistributionVersion = controlPlane.Kubernetes.Desired, controlPlane.Distribution.Running
	}
	kubernetes.DesiredVersion = cmp.Or(api.FirstKubernetesVersion(cluster.Spec.Topology.Version), desired)
}

// controlPlane has no versions if none was found.
func (d *decider) controlPlane() *api.ControlPlane {
	if d.in.ControlPlane.Outcome == Found {
		return d.in.ControlPlane.Value
	}
	return new(api.ControlPlane)
}

// ControlPlaneAPIVersion picks the version to read a control plane kind in.
// referenced is the one in the Cluster's reference, if any. served is not empty,
// and has the preferred version first.
func ControlPlaneAPIVersion(referenced string, crdLabels map[string]string, served []string) string {
	contract := cmp.Or(crdLabels[string(annotation.ContractV1Beta2)], crdLabels[string(annotation.ContractV1Beta1)])
	labelled := slices.MaxFunc(strings.Split(contract, "_"), version.CompareKubeAwareVersionStrings)
	for _, candidate := range []string{referenced, labelled} {
		if slices.Contains(served, candidate) {
			return candidate
		}
	}
	return served[0]
}
