package rules

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/operators/vmc-status/internal/api"
)

const (
	connectionProbe = clusterv1.ClusterRemoteConnectionProbeCondition
	// notProbedYet is the only sign that a False RemoteConnectionProbe is no failure.
	notProbedYet = "Remote connection not established yet"
)

// Finding is a condition without its type and time.
type Finding struct {
	Status          metav1.ConditionStatus
	Reason, Message string
}

func unknown(reason, message string) Finding {
	return Finding{metav1.ConditionUnknown, reason, message}
}

var (
	paused         = unknown("Paused", "The Cluster is paused, so Cluster API does not update its status")
	notInitialized = unknown("NotInitialized", "The control plane is not initialized yet")
	freshHeartbeat = Finding{metav1.ConditionTrue, "HeartbeatFresh", "The agent's heartbeat is fresh"}
)

// reported is what a Cluster's condition tells of its health. The status is empty if there is no such condition.
func reported(cluster *api.Cluster, conditionType string) Finding {
	condition := cluster.Condition(conditionType)
	switch {
	case cluster.IsPaused():
		return paused
	case cluster.Initialized() == metav1.ConditionFalse:
		return unknown(notInitialized.Reason, withCause(notInitialized.Message, condition.Message))
	case condition.Type == "":
		return Finding{}
	}
	summary := "The Cluster's " + conditionType + " condition is " + string(condition.Status)
	switch {
	case condition.Status == metav1.ConditionTrue:
		return Finding{condition.Status, conditionType, summary}
	case condition.Message == notProbedYet:
		return unknown(conditionType, notProbedYet)
	case condition.Status != metav1.ConditionFalse:
		condition.Status = metav1.ConditionUnknown
	}
	return Finding{condition.Status, conditionType, withCause(summary, cmp.Or(condition.Message, condition.Reason))}
}

func withCause(summary, cause string) string {
	if cause == "" {
		return summary
	}
	return summary + ": " + cause
}

// setReachable takes nil if there is no Cluster to go by.
func (d *decider) setReachable(cluster *api.Cluster) {
	var connection Finding
	if cluster != nil {
		connection = reported(cluster, connectionProbe)
	}
	switch {
	case d.agentIsAlive():
		d.setCondition(api.Reachable, freshHeartbeat.Status, freshHeartbeat.Message)
	case connection.Status != "" && (connection != paused || d.Status.Heartbeat == nil):
		d.setCondition(api.Reachable, connection.Status, connection.Message)
	case d.Status.Heartbeat != nil:
		d.setCondition(api.Reachable, metav1.ConditionFalse, "The agent's heartbeat has expired")
	default:
		d.setCondition(api.Reachable, metav1.ConditionUnknown, "There is no agent heartbeat and no "+connectionProbe+" condition")
	}
}

func (d *decider) setAvailable(cluster *api.Cluster) {
	available := cmp.Or(reported(cluster, clusterv1.ClusterAvailableCondition), unknown("", "The Cluster does not say"))
	d.setCondition(api.Available, available.Status, available.Message)
}

// Health is a VMC's status in one word.
type Health string

// A cluster is of UnknownHealth while it is paused, being created or deleted, or not reported on.
const (
	Healthy       Health = "Healthy"
	Unhealthy     Health = "Unhealthy"
	UnknownHealth Health = "Unknown"
)

// Assess reads a stored status. cause is what a reader most needs to know of it, or "".
func Assess(status *api.Status) (health Health, cause string) {
	available, reachable := status.Condition(api.Available), status.Condition(api.Reachable)
	resolved, upgrading := status.Condition(api.Resolved), status.Condition(api.Upgrading)
	switch {
	case status.State == stateDeleting:
		return UnknownHealth, "The Cluster is being deleted"
	case available.Status == metav1.ConditionFalse:
		return Unhealthy, causeIn(available.Message)
	case reachable.Status == metav1.ConditionFalse:
		return Unhealthy, causeIn(reachable.Message)
	case status.State == stateFailed, status.State == stateInactive:
		return Unhealthy, "The state is " + status.State
	case resolved.Status == metav1.ConditionFalse && ReasonOf(resolved) != string(versionNotReported):
		if available.Status != metav1.ConditionTrue || keptFromBefore(resolved) {
			return UnknownHealth, resolved.Message
		}
		return Healthy, resolved.Message
	case available.Status != metav1.ConditionTrue && status.State != stateActive:
		return UnknownHealth, cmp.Or(available.Message, reachable.Message)
	case upgrading.Status == metav1.ConditionTrue:
		return Healthy, upgrading.Message
	}
	return Healthy, ""
}

// keptFromBefore reports whether the Cluster itself could not be read, so that the other conditions are old.
func keptFromBefore(resolved api.Condition) bool {
	return strings.HasPrefix(resolved.Message, string(readFailed)+": "+api.ClusterKind.Kind+" ")
}

// causeIn drops the summary that withCause put first.
func causeIn(message string) string {
	_, cause, _ := strings.Cut(message, " condition is False: ")
	return cmp.Or(strings.TrimPrefix(cause, "* "), message)
}
