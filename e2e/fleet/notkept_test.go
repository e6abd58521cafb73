package fleet_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"fleetops.dev/e2e/cluster"
)

func TestAWriteThatAWebhookDropsBacksOffAndIsReported(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		release := s.install(t, "release")
		process := release.Start(t)
		main := s.populate(t, "unit", 1, nil)[0]
		output := s.fleet.AwaitRest(t, local, s.namespace, 1)[0]
		policy := dropUpdates(t, release.User(t), output.Ref())
		reason, regarding := "WriteNotKept", output.Ref()
		if s.Operator == "oacp-deployment" {
			// It expects a rival in its upstream, so it backs off sooner, and names the field.
			reason, regarding = "Conflict", main
		}

		answered := s.fleet.Change(t, main)
		cluster.Eventually(t, func(t cluster.T) {
			events := local.Events(t, regarding, reason)
			require.NotEmpty(t, events, "no %s about %s after %d dropped patches", reason, regarding, policy.dropped.Load())
			require.Equal(t, corev1.EventTypeWarning, events[0].Type)
		})
		cluster.AwaitSilence(t, 6*silence, process.Proxy.Writes)
		// Eight are sent at once, and eight more would take over four minutes.
		require.Less(t, policy.dropped.Load(), int64(16))

		policy.lifted.Store(true)
		cluster.Eventually(t, func(t cluster.T) { require.True(t, answered(local.Get(t, output.Ref()))) })
	})
}

// droppingPolicy is a mutating webhook that keeps an object as it was, but for a new stamp. Each dropped write is thus an event.
type droppingPolicy struct {
	dropped        atomic.Int64
	called, lifted atomic.Bool
}

func (p *droppingPolicy) Handle(_ context.Context, request admission.Request) admission.Response {
	p.called.Store(true)
	if *request.DryRun || p.lifted.Load() {
		return admission.Allowed("")
	}
	kept, err := stamped(request.OldObject.Raw, request.SubResource, fmt.Sprint("write ", p.dropped.Add(1)))
	if err != nil {
		return admission.Denied(err.Error())
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, kept)
}

func stamped(text []byte, subresource, stamp string) ([]byte, error) {
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	path := []string{"metadata", "annotations", "policy.example.com/stamp"}
	if subresource == "status" {
		// A write to the status cannot change the metadata.
		conditions, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "conditions")
		conditions.([]any)[0].(map[string]any)["message"] = stamp
	} else if err := unstructured.SetNestedField(object.Object, stamp, path...); err != nil {
		return nil, err
	}
	return object.MarshalJSON()
}

// dropUpdates applies the policy to one user's updates of the target's kind in its namespace.
func dropUpdates(t *testing.T, user string, target cluster.Ref) *droppingPolicy {
	policy := new(droppingPolicy)
	server := httptest.NewTLSServer(&admission.Webhook{Handler: policy})
	t.Cleanup(server.Close)
	resource := resourceOf(target.Of)
	configurations := local.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations()
	_, err := configurations.Create(t.Context(), &admissionregistrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: target.Namespace},
		Webhooks: []admissionregistrationv1.MutatingWebhook{{
			Name: "policy.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionregistrationv1.SideEffectClassNone),
			ClientConfig: admissionregistrationv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: target.Namespace}},
			MatchConditions: []admissionregistrationv1.MatchCondition{
				{Name: "user", Expression: fmt.Sprintf("request.dryRun || request.userInfo.username == %q", user)},
			},
			Rules: []admissionregistrationv1.RuleWithOperations{{
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Update},
				Rule:       admissionregistrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{resource, resource + "/status"}},
			}},
		}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, configurations.Delete(context.Background(), target.Namespace, metav1.DeleteOptions{}))
	})

	cluster.Eventually(t, func(t cluster.T) {
		dryRun := metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}}
		_, err := local.Client(t, target.Of, target.Namespace).Patch(t.Context(), target.Name, types.MergePatchType, []byte("{}"), dryRun)
		require.NoError(t, err)
		require.True(t, policy.called.Load(), "the API server does not call the webhook yet")
	})
	return policy
}
