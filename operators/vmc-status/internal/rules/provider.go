package rules

import (
	"cmp"
	"fmt"

	"fleetops.dev/operators/vmc-status/internal/api"
)

func (d *decider) setProvider(cluster *api.Cluster) {
	controlPlane, infrastructure := cluster.Spec.ControlPlaneRef.Kind, cluster.Spec.InfrastructureRef.Kind
	if key, needed := cluster.Class(); needed {
		class := d.in.Class
		switch class.Outcome {
		case Found:
			classControlPlane, classInfrastructure := class.Value.Kinds()
			controlPlane, infrastructure = cmp.Or(controlPlane, classControlPlane), cmp.Or(infrastructure, classInfrastructure)
		case NotFound, NotServed:
			d.report(classNotFound, fmt.Sprintf("the Cluster's spec.topology names ClusterClass %s, which does not exist", key))
			controlPlane, infrastructure = "", ""
		case Failed, Awaited:
			d.keepFor(class.Outcome, "ClusterClass "+key.String(), class.Failure)
			return
		}
	}
	d.Status.Provider = providerName(controlPlane, infrastructure)
}

func providerName(controlPlane, infrastructure string) string {
	switch {
	case controlPlane == "OCNEControlPlane" && infrastructure == "OCICluster":
		return "Oracle OCNE on OCI"
	case controlPlane == "OCIManagedControlPlane" && infrastructure == "OCIManagedCluster":
		return "Oracle OKE"
	case infrastructure == "":
		return controlPlane
	case controlPlane == "":
		return infrastructure + " Infrastructure"
	default:
		return controlPlane + " on " + infrastructure + " Infrastructure"
	}
}
