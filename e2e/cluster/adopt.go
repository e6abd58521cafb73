package cluster

import (
	"fmt"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Adopt returns the release of a Deployment that somebody else has installed, so that it can be started.
func (c *Cluster) Adopt(t T, deployment *appsv1.Deployment) *Release {
	t.Helper()
	chart := Chart{
		Operator: deployment.Labels["app.kubernetes.io/name"], Release: deployment.Labels["app.kubernetes.io/instance"], Namespace: deployment.Namespace,
	}
	return &Release{Chart: chart, cluster: c, webhooks: startForwarder(t)}
}

// RouteWebhooks is due after each helm command that the Release did not run itself.
func (r *Release) RouteWebhooks(t T) {
	t.Helper()
	r.routeWebhooks(t)
}

// ReportStatus writes what the Deployment controller would, once all replicas of that generation are ready or none is.
func (c *Cluster) ReportStatus(t T, deployment *appsv1.Deployment, ready bool) {
	t.Helper()
	replicas, available, condition := *deployment.Spec.Replicas, int32(0), metav1.ConditionFalse
	if ready {
		available, condition = replicas, metav1.ConditionTrue
	}
	patch := fmt.Appendf(nil, `{"status": {"observedGeneration": %d, "replicas": %d, "updatedReplicas": %[2]d, "readyReplicas": %d, "availableReplicas": %[3]d,
		"conditions": [{"type": "Available", "status": %q}, {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]}}`,
		deployment.Generation, replicas, available, condition)
	_, err := c.Clientset.AppsV1().Deployments(deployment.Namespace).Patch(t.Context(), deployment.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
	require.NoError(t, err)
}
