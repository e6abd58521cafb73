package cli

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// The reasons that only list and wait give.
const (
	noVerdict  api.Reason = "NoVerdict"
	notChecked api.Reason = "NotChecked"
	notFound   api.Reason = "NotFound"
)

// currentVerdict returns what can be said of plane now. configMap may be nil.
func currentVerdict(ctx context.Context, plane metav1.Object, configMap *corev1.ConfigMap, leases *leases) api.Verdict {
	verdict, _ := api.VerdictAbout(plane, configMap)
	switch {
	case verdict.Reason == "":
		verdict.Reason, verdict.Message = noVerdict, "No operator has judged this control plane yet"
	case !verdict.Leaseless && leases.noneChecks(ctx, plane):
		return api.Verdict{
			Reason: notChecked, Message: fmt.Sprintf("No operator is checking this control plane; its last reason was %s", verdict.Reason),
			Count: verdict.Count, LastSuccessTime: verdict.LastSuccessTime, FirstReadyTime: verdict.FirstReadyTime,
		}
	}
	return verdict
}
