package controller

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

var handler = newWebhooks().Mux(prometheus.NewRegistry())

func newWebhooks() *Webhooks { return &Webhooks{Policy: rules.DefaultPolicy()} }

const null = "null"

func reviewOf[Text string | []byte](version *api.Version, operation string, object, old Text) []byte {
	return fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"object": %s, "oldObject": %s,
"uid": "u", "kind": {"group": "cluster.x-k8s.io", "version": %q, "kind": "MachineHealthCheck"}, "namespace": "team", "operation": %q}}`,
		object, old, version.Name, operation)
}

func createOf(t testing.TB, version *api.Version, patches ...string) []byte {
	return reviewOf(version, "CREATE", string(apitest.JSON(t, version, patches...)), null)
}

func pathOf(webhook string, version *api.Version) string {
	return "/" + webhook + "-cluster-x-k8s-io-" + version.Name + "-machinehealthcheck"
}

func ask(t *testing.T, webhook string, version *api.Version, body []byte) *admissionv1.AdmissionResponse {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, pathOf(webhook, version), bytes.NewReader(body)))
	var answer admissionv1.AdmissionReview
	require.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &answer))
	require.Equal(t, metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, answer.TypeMeta)
	require.Equal(t, answer.Response.UID != "", recorder.Code == http.StatusOK)
	return answer.Response
}

func TestADenialIsOneStatusWithEveryFault(t *testing.T) {
	response := ask(t, validate, api.V1Beta1, createOf(t, api.V1Beta1, "spec: {selector: null, nodeStartupTimeout: 1s, maxUnhealthy: 200%}"))
	assert.Equal(t, &admissionv1.AdmissionResponse{
		UID:      "u",
		Warnings: []string{"spec.maxUnhealthy: is above 100% and acts as 100% [limit-above-100]"},
		Result: &metav1.Status{
			Status: "Failure", Code: 422, Reason: "Invalid",
			Message: `MachineHealthCheck.cluster.x-k8s.io "workers" is invalid: spec.selector: Required value: selector must not be empty [selector-empty]; ` +
				`spec.nodeStartupTimeout: Invalid value: "1s": must be at least 30s, or 0 to turn the check off [startup-too-short]`,
			Details: &metav1.StatusDetails{Group: "cluster.x-k8s.io", Kind: "MachineHealthCheck", Name: "workers", Causes: []metav1.StatusCause{
				{Type: "FieldValueRequired", Field: "spec.selector", Message: "Required value: selector must not be empty [selector-empty]"},
				{Type: "FieldValueInvalid", Field: "spec.nodeStartupTimeout", Message: `Invalid value: "1s": must be at least 30s, or 0 to turn the check off [startup-too-short]`},
			}},
		},
	}, response)
}

func TestWhatDoesNotDecodeIsABadRequest(t *testing.T) {
	v1 := api.V1Beta1
	for message, body := range map[string][]byte{
		`spec.nodeStartupTimeout: "5" is not a duration`:              createOf(t, v1, `spec: {nodeStartupTimeout: "5"}`),
		"spec.unhealthyConditions[1].timeout: a number is not a dura": createOf(t, v1, "spec: {unhealthyConditions: [{}, {timeout: 5}]}"),
		`spec.unhealthyMachineConditions[0].timeout: "1d" is not`:     createOf(t, v1, "spec: {unhealthyMachineConditions: [{timeout: 1d}]}"),
		"spec.unhealthyConditions[0].status: has the wrong type":      createOf(t, v1, "spec: {unhealthyConditions: [{status: False}]}"),
		"spec.maxUnhealthy: has the wrong type":                       createOf(t, v1, "spec: {maxUnhealthy: 2.5}"),
		"spec.unhealthyConditions: has the wrong type":                createOf(t, v1, "spec: {unhealthyConditions: {}}"),
		"has more than 10000 entries":                                 reviewOf(v1, "CREATE", `{"spec": {"unhealthyConditions": [`+strings.Repeat("{},", 10000)+"{}]}}", null),
		"the object: has the wrong type":                              reviewOf(v1, "CREATE", "[]", null),
		"spec.selector: is larger than 1 MiB":                         reviewOf(v1, "CREATE", `{"spec": {"selector": {"matchLabels": {"a": "`+strings.Repeat("x", 1<<20)+`"}}}}`, null),
		"has no object":                                               reviewOf(v1, "CREATE", null, null),
		"has no oldObject":                                            reviewOf(v1, "UPDATE", "{}", null),
		`operation "CONNECT"`:                                         reviewOf(v1, "CONNECT", "{}", null),
		"this path is for a MachineHealthCheck of":                    createOf(t, api.V1Beta2),
	} {
		for _, webhook := range []string{mutate, validate} {
			response := ask(t, webhook, v1, body)
			require.False(t, response.Allowed, message)
			assert.EqualValues(t, "u", response.UID)
			assert.EqualValues(t, 400, response.Result.Code)
			assert.Contains(t, response.Result.Message, message)
		}
	}
}

func TestAnAnswerIsSmallAndCheapWhateverTheObjectHolds(t *testing.T) {
	many := func(format string) string {
		entries := make([]string, 10000)
		for i := range entries {
			entries[i] = strings.ReplaceAll(format, "#", strconv.Itoa(i))
		}
		return strings.Join(entries, ",")
	}
	allowed := uint64(64 << 20)
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		// The race detector empties sync.Pools, so regular expressions keep allocating their scratch space.
		allowed = 2 << 30
	}
	for rule, spec := range map[string]string{
		"selector-invalid":          `"selector": {"matchExpressions": [{"key": "a", "operator": "In", "values": [` + many(`"-#"`) + `]}]}`,
		"selector-excludes-cluster": `"selector": {"matchExpressions": [` + many(`{"key": "cluster.x-k8s.io/cluster-name", "operator": "In", "values": ["b#"]}`) + `]}`,
		"timeout-negative":          `"unhealthyConditions": [` + many(`{"type": "Ready", "status": "#", "timeout": "-1m"}`) + `]`,
		"limit-invalid":             `"maxUnhealthy": "` + many("\\u001b#") + `"`,
	} {
		review := reviewOf(api.V1Beta1, "CREATE", `{"spec": {"clusterName": "a", `+spec+`}}`, null)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		response := ask(t, validate, api.V1Beta1, review)
		runtime.ReadMemStats(&after)
		assert.Contains(t, response.Result.Message, "["+rule+"]")
		assert.Less(t, response.Size(), 64<<10, rule)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, allowed, rule)
	}
}

func TestWhatIsStoredCanAlwaysBeDeletedOrRepaired(t *testing.T) {
	allowed := &admissionv1.AdmissionResponse{UID: "u", Allowed: true}
	for _, damage := range []string{"spec: {nodeStartupTimeout: 5}", "spec: {nodeStartupTimeout: soon}", "spec: {selector: null}"} {
		stored := string(apitest.JSON(t, api.V1Beta1, damage))
		for _, webhook := range []string{mutate, validate} {
			assert.Equal(t, allowed, ask(t, webhook, api.V1Beta1, reviewOf(api.V1Beta1, "DELETE", null, stored)))
			assert.Equal(t, allowed, ask(t, webhook, api.V1Beta1, reviewOf(api.V1Beta1, "UPDATE", string(apitest.JSON(t, api.V1Beta1)), stored)))
		}
	}
}

func TestTheNamespaceMayComeFromTheRequest(t *testing.T) {
	response := ask(t, mutate, api.V1Beta1, createOf(t, api.V1Beta1, "{metadata: {namespace: null}, spec: {remediationTemplate: {name: x}}}"))
	assert.JSONEq(t, `[{"op": "add", "path": "/spec/remediationTemplate/namespace", "value": "team"}]`, string(response.Patch))
	assert.Equal(t, new(admissionv1.PatchTypeJSONPatch), response.PatchType)
}

// FuzzHandlers gives its first input to each endpoint as a whole body, and both as the objects of a review.
func FuzzHandlers(f *testing.F) {
	versions := []*api.Version{api.V1Beta1, api.V1Beta2}
	for _, version := range versions {
		clean := apitest.JSON(f, version)
		f.Add(createOf(f, version), clean)
		f.Add(clean, []byte(null))
		f.Add([]byte(`{"metadata": {"labels": null}, "spec": {"checks": null}}`), []byte("{}"))
		f.Add(apitest.JSON(f, version, `
metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}, ownerReferences: [{apiVersion: cluster.x-k8s.io/v1, kind: Cluster}]}
spec:
  selector: {matchExpressions: [{key: cluster.x-k8s.io/cluster-name, operator: NotIn, values: [a]}]}
  unhealthyRange: "[3-1]"
  remediationTemplate: {kind: X}
  remediation: {triggerIf: {unhealthyLessThanOrEqualTo: -1, unhealthyInRange: "[0-0]"}, templateRef: {kind: X}}`), clean)
	}
	f.Fuzz(func(t *testing.T, object, old []byte) {
		for _, version := range versions {
			ask(t, mutate, version, object)
			for _, operation := range []string{"CREATE", "UPDATE"} {
				response := ask(t, validate, version, reviewOf(version, operation, object, old))
				require.Equal(t, response.Allowed, response.Result == nil)
				for _, warning := range response.Warnings {
					require.LessOrEqual(t, len(warning), 256)
					require.False(t, strings.ContainsFunc(warning, unicode.IsControl), warning)
				}
			}
			requireDefaultedOnce(t, version, object)
		}
	})
}

// requireDefaultedOnce checks that a patch applies, and leaves nothing to patch.
func requireDefaultedOnce(t *testing.T, version *api.Version, object []byte) {
	// The API server sends what it has decoded and encoded again.
	var tree map[string]any
	if json.Unmarshal(object, &tree) != nil {
		return
	}
	object, err := json.Marshal(tree)
	require.NoError(t, err)
	first := ask(t, mutate, version, reviewOf(version, "CREATE", string(object), null))
	if first.Patch == nil {
		return
	}
	patch, err := jsonpatch.DecodePatch(first.Patch)
	require.NoError(t, err)
	object, err = patch.Apply(object)
	require.NoError(t, err)
	require.Equal(t, &admissionv1.AdmissionResponse{UID: "u", Allowed: true}, ask(t, mutate, version, reviewOf(version, "CREATE", string(object), null)))
}
