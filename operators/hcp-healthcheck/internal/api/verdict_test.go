package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/annotation"
)

func TestWhoseVerdictItIs(t *testing.T) {
	plane := &metav1.ObjectMeta{Name: "main", UID: "now"}
	owner := func(apiVersion, kind, name string, uid types.UID, controller bool) []metav1.OwnerReference {
		return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, UID: uid, Controller: &controller}}
	}
	const hypershift, kind = "hypershift.openshift.io/v1beta1", "HostedControlPlane"
	for name, test := range map[string]struct {
		recordedUID string
		owners      []metav1.OwnerReference
		want        api.Claim
	}{
		"upstream's":                 {"", owner(hypershift, kind, "main", "now", true), api.Ours},
		"an older API version":       {"", owner("hypershift.openshift.io/v1alpha1", kind, "main", "now", true), api.Ours},
		"no owner":                   {"", nil, api.Ours},
		"an owner but no controller": {"", owner("v1", "Secret", "other", "other", false), api.Ours},
		"already started afresh":     {"now", owner(hypershift, kind, "main", "then", true), api.Ours},
		"an earlier owner":           {"", owner(hypershift, kind, "main", "then", true), api.Inherited},
		"an earlier recorded UID":    {"then", owner(hypershift, kind, "main", "now", true), api.Inherited},
		"another control plane":      {"", owner(hypershift, kind, "other", "other", true), api.Foreign},
		"another kind":               {"now", owner(hypershift, "HostedCluster", "main", "other", true), api.Foreign},
		"another group":              {"", owner("example.com/v1", kind, "main", "other", true), api.Foreign},
	} {
		stored := &corev1.ConfigMap{Data: map[string]string{"firstReadyTime": "once"}}
		stored.OwnerReferences = test.owners
		stored.Annotations = map[string]string{string(annotation.OwnerUID): test.recordedUID, string(annotation.SuccessfulHealthchecks): "3"}
		api.TrimVerdict(stored)

		var want api.Verdict
		if test.want == api.Ours {
			want = api.Verdict{Count: 3, FirstReadyTime: "once"}
		}
		verdict, claim := api.VerdictAbout(plane, stored)
		assert.Equal(t, test.want, claim, name)
		assert.Equal(t, want, verdict, name)
	}
}

func TestWhichReasonsAreWarnings(t *testing.T) {
	for _, reason := range []api.Reason{api.Timeout, api.TLSError, api.BadStatus, api.Unreachable, api.VpcEndpointFailed, api.VpcEndpointUnknown} {
		assert.True(t, reason.IsAlarming(), reason)
	}
	for _, reason := range []api.Reason{
		api.ProbesPassed, api.AssumedByAge, api.Skipped, api.Deleting, api.NotAvailable, api.NoEndpoint, api.Probing, api.VpcEndpointPending,
	} {
		assert.False(t, reason.IsAlarming(), reason)
	}
}
