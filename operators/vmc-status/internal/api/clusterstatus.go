package api

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/report"
)

const maxMessageBytes = 1024

// OneLine makes a message printable and short. Cluster API writes its causes as nested lists.
func OneLine(message string) string {
	return report.Truncate(report.Printable(strings.Join(strings.Fields(message), " ")), maxMessageBytes)
}

// Condition returns the condition of that type, which is empty if there is none.
func (c *Cluster) Condition(conditionType string) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(c.Status.Conditions, conditionType), metav1.Condition{})
}

// IsPaused reports whether Cluster API has stopped updating the status, or has not resumed yet.
func (c *Cluster) IsPaused() bool {
	_, annotated := c.Annotations[clusterv1.PausedAnnotation]
	return annotated || ptr.Deref(c.Spec.Paused, false) || meta.IsStatusConditionTrue(c.Status.Conditions, clusterv1.PausedCondition)
}

// Initialized says whether the control plane has ever been up. It is empty if the Cluster does not say.
func (c *Cluster) Initialized() metav1.ConditionStatus {
	initialized := c.Status.Initialization.ControlPlaneInitialized
	switch {
	case initialized == nil:
		return c.Condition(clusterv1.ClusterControlPlaneInitializedCondition).Status
	case *initialized:
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

// ControlPlaneVersion returns the oldest Kubernetes version that the Cluster reports of its control plane, or "".
func (c *Cluster) ControlPlaneVersion() string {
	if c.Status.ControlPlane == nil {
		return ""
	}
	return FirstKubernetesVersion(oldest(c.Status.ControlPlane.Versions))
}

// WorkerVersion is the same for its workers.
func (c *Cluster) WorkerVersion() string {
	if c.Status.Workers == nil {
		return ""
	}
	return FirstKubernetesVersion(oldest(c.Status.Workers.Versions))
}

// oldest relies on Cluster API's contract, by which the oldest comes first.
func oldest(versions []clusterv1.StatusVersion) string {
	if len(versions) == 0 {
		return ""
	}
	return versions[0].Version
}

// Nodes is nil if the Cluster counts neither control plane nor worker Machines.
func (c *Cluster) Nodes() *Nodes {
	controlPlane := ptr.Deref(c.Status.ControlPlane, clusterv1.ClusterControlPlaneStatus{})
	workers := ptr.Deref(c.Status.Workers, clusterv1.WorkersStatus{})
	if controlPlane.DesiredReplicas == nil && workers.DesiredReplicas == nil {
		return nil
	}
	return &Nodes{
		Ready:   ptr.Deref(controlPlane.ReadyReplicas, 0) + ptr.Deref(workers.ReadyReplicas, 0),
		Desired: ptr.Deref(controlPlane.DesiredReplicas, 0) + ptr.Deref(workers.DesiredReplicas, 0),
	}
}

var conditionsRead = []string{
	clusterv1.ClusterAvailableCondition, clusterv1.ClusterRemoteConnectionProbeCondition,
	clusterv1.ClusterControlPlaneAvailableCondition, clusterv1.ClusterControlPlaneInitializedCondition,
	clusterv1.ClusterTopologyReconciledCondition, clusterv1.ClusterRollingOutCondition,
}

func trimConditions(conditions []metav1.Condition) (kept []metav1.Condition) {
	for _, condition := range conditions {
		if slices.Contains(conditionsRead, condition.Type) {
			kept = append(kept, metav1.Condition{
				Type: condition.Type, Status: condition.Status, Reason: condition.Reason, Message: strings.Clone(OneLine(condition.Message)),
			})
		}
	}
	return slices.Clone(kept) // Without the spare capacity.
}

// successors names the v1beta2 condition that says what a v1beta1 condition said.
var successors = map[clusterv1.ConditionType]string{ //nolint:staticcheck // Older clusters have no other conditions.
	clusterv1.ReadyV1Beta1Condition:                   clusterv1.ClusterAvailableCondition,
	clusterv1.ControlPlaneReadyV1Beta1Condition:       clusterv1.ClusterControlPlaneAvailableCondition,
	clusterv1.ControlPlaneInitializedV1Beta1Condition: clusterv1.ClusterControlPlaneInitializedCondition,
	clusterv1.TopologyReconciledV1Beta1Condition:      clusterv1.ClusterTopologyReconciledCondition,
}

// adoptV1Beta1Conditions fills the gaps of a Cluster API from before v1.9, which has only the old conditions.
func (c *Cluster) adoptV1Beta1Conditions() {
	for _, old := range c.GetV1Beta1Conditions() {
		if successor := successors[old.Type]; successor != "" && c.Condition(successor).Type == "" {
			c.Status.Conditions = append(c.Status.Conditions, metav1.Condition{
				Type: successor, Status: metav1.ConditionStatus(old.Status), Reason: old.Reason, Message: old.Message,
			})
		}
	}
}
