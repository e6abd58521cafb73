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
			running = controlPlane.Value.Version()
			ifNone.detail = "neither " + what + " nor the Cluster has a version in its status"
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
		running = probed.Value
	}
	d.Status.Kubernetes.Version = running
	if running == "" {
		d.report(ifNone.why, ifNone.detail)
	}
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
