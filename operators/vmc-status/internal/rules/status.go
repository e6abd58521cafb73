package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/vmc-status/internal/api"
)

const (
	statePending  = "Pending"
	stateActive   = "Active"
	stateInactive = "Inactive"
	stateDeleting = "Deleting"
	stateFailed   = "Failed"
	stateUnknown  = "Unknown"

	providerImported = "Imported"
	noCluster        = "There is no Cluster"
)

var phases = []string{statePending, "Provisioning", "Provisioned", stateDeleting, stateFailed}

// Policy is what the flags say about status.
type Policy struct {
	AgentTimeout time.Duration
	TakeOver     bool
}

// LeavesAlone reports whether the VMC is Verrazzano's to keep.
func (p Policy) LeavesAlone(vmc *api.VMC) bool { return !p.TakeOver && vmc.HasVerrazzanoFinalizer() }

// Decision is the status that a VMC should have.
type Decision struct {
	Status api.Status
	// FreshFor is how long until the heartbeat expires, or 0 if it is not fresh.
	FreshFor time.Duration
	// ControlPlaneHealthy and Joined are for the ClusterProfile.
	ControlPlaneHealthy, Joined Finding
	// NeedsProbe says that no other source has a version.
	NeedsProbe bool
	// Listing says that an input which matters is still being listed.
	Listing bool
}

// Decide returns the whole status for vmc, which it does not change.
func (p Policy) Decide(vmc *api.VMC, in Inputs) Decision {
	d := decider{Decision: Decision{Status: vmc.Status}, in: in}
	d.Status.Conditions = append(make([]api.Condition, 0, len(vmc.Status.Conditions)+4), vmc.Status.Conditions...)
	if p.LeavesAlone(vmc) {
		d.ControlPlaneHealthy = unknown("ManagedByVerrazzano", "The VMC's status is left to Verrazzano")
		d.Joined = d.ControlPlaneHealthy
		d.Status.Conditions = slices.DeleteFunc(d.Status.Conditions, api.Condition.IsOurs)
		return d.Decision
	}

	if heartbeat := vmc.Status.Heartbeat; heartbeat != nil {
		d.FreshFor = max(0, heartbeat.Add(p.AgentTimeout).Sub(in.Now))
	}
	d.Status.ClusterRef = vmc.Ref()
	d.Status.Imported = new(d.Status.ClusterRef == nil)
	if d.Status.ClusterRef == nil {
		d.imported()
	} else {
		d.referenced(vmc)
	}
	d.setResolved()
	d.setProfileFindings(vmc)
	return d.Decision
}

type decider struct {
	Decision
	in Inputs

	problems []problem
	// awaiting is set once an input that matters is Awaited.
	awaiting bool
}

func (d *decider) agentIsAlive() bool { return d.FreshFor > 0 }

func (d *decider) imported() {
	d.Status.Provider = providerImported
	switch {
	case d.agentIsAlive():
		d.Status.State = stateActive
	case d.Status.Heartbeat == nil:
		d.Status.State = statePending
	default:
		d.Status.State = stateInactive
	}
	d.setReachable(nil)
	d.Status = *d.Status.WithoutDetails()
	d.Status.Conditions = slices.DeleteFunc(d.Status.Conditions, func(c api.Condition) bool { return c.Type == api.Available || c.Type == api.Upgrading })
}

func (d *decider) referenced(vmc *api.VMC) {
	key, valid := vmc.Cluster()
	if !valid {
		d.withoutCluster(invalidRef, d.Status.ClusterRef.Fault())
		return
	}
	cluster := d.in.Cluster
	switch cluster.Outcome {
	case Found:
		d.Status.State = stateOf(cluster.Value)
		d.setReachable(cluster.Value)
		d.setAvailable(cluster.Value)
		d.setProvider(cluster.Value)
		if !d.agentIsAlive() {
			d.setVersion(cluster.Value)
		}
		d.setDetails(cluster.Value)
		d.setUpgrading(cluster.Value)
	case NotServed:
		d.withoutCluster(capiNotInstalled, "this cluster serves no Cluster in "+api.ClusterKind.Group+"/v1beta2 or v1beta1")
	case NotFound:
		d.withoutCluster(clusterNotFound, fmt.Sprintf("status.clusterRef names Cluster %s, which does not exist", key))
	case Failed, Awaited:
		d.keepFor(cluster.Outcome, "Cluster "+key.String(), cluster.Failure)
		d.Status.State = cmp.Or(d.Status.State, stateUnknown)
		if d.agentIsAlive() {
			d.setReachable(nil)
		}
		d.keepConditions("The Cluster has not been read", api.Reachable, api.Available, api.Upgrading)
	}
}

func (d *decider) withoutCluster(why reason, detail string) {
	d.report(why, detail)
	d.Status.State, d.Status.Provider = stateUnknown, ""
	if !d.agentIsAlive() {
		d.Status.Kubernetes.Version = ""
	}
	d.Status = *d.Status.WithoutDetails()
	d.setReachable(nil)
	d.setCondition(api.Available, metav1.ConditionUnknown, noCluster)
	d.setCondition(api.Upgrading, metav1.ConditionUnknown, noCluster)
}

func stateOf(cluster *api.Cluster) string {
	switch {
	case cluster.DeletionTimestamp != nil:
		return stateDeleting
	case slices.Contains(phases, cluster.Status.Phase):
		return cluster.Status.Phase
	default:
		return stateUnknown
	}
}
