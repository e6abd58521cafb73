package mhcwebhook_test

import (
	"bytes"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

func TestSamplesAreAdmittedInTheirOwnVersion(t *testing.T) {
	t.Parallel()
	namespace := local.Namespace(t)
	for _, file := range cluster.Samples(t, mhc.Operator) {
		assert.Empty(t, cluster.Offline(t, mhc.Operator, "", "check", file).Must(t), file)
		for _, sample := range cluster.Parse(t, cluster.ReadFile(t, file)) {
			if sample.GetKind() != mhc.V1Beta2.Kind {
				continue
			}
			sample.SetNamespace(namespace)
			stored := local.CreateObject(t, sample)
			assert.Equal(t, sample.GetAPIVersion(), stored.GetAPIVersion())
			assert.Equal(t, sample.Field(".spec.clusterName"), stored.GetLabels()[mhc.ClusterLabel], file)
			hub := local.Get(t, mhc.V1Beta2.Ref(namespace, sample.GetName()))
			assert.NotEmpty(t, hub.Field(".spec.checks.nodeStartupTimeoutSeconds"), file)
			assert.NotEmpty(t, hub.Field(".spec.checks.unhealthyNodeConditions"), "conversion lost the conditions of %s", file)
		}
	}
}

func TestEachWriteGetsOnlyItsOwnVersionsDefaults(t *testing.T) {
	forEachVersion(t, func(t *testing.T, kind cluster.Kind, namespace string) {
		local.CreateObject(t, healthy(kind, namespace, "workers").Object(t))
		hub := local.Get(t, mhc.V1Beta2.Ref(namespace, "workers"))
		assert.Equal(t, "600", hub.Field(".spec.checks.nodeStartupTimeoutSeconds"))
		assert.Equal(t, map[cluster.Kind]string{mhc.V1Beta1: "100%"}[kind], hub.Field(".spec.remediation.triggerIf.unhealthyLessThanOrEqualTo"))
	})
}

func TestKubectlShowsEveryFaultAlsoInADryRun(t *testing.T) {
	forEachVersion(t, func(t *testing.T, kind cluster.Kind, namespace string) {
		check := healthy(kind, namespace, "broken")
		check.Selector, check.Startup, check.Limit, check.Range = metav1.LabelSelector{}, new(5*time.Second), new(intstr.FromString("3")), "[5-2]"
		write := local.Kubectl(t, string(check.JSON()), "create", "-f", "-")
		assert.Equal(t, 1, write.ExitCode)
		for _, rule := range []string{"selector-empty", "startup-too-short", "limit-invalid", "range-invalid"} {
			assert.Regexp(t, `(?m)^\* spec\..* \[`+rule+`\]$`, write.Stderr)
		}
		assert.Equal(t, write.Stderr, local.Kubectl(t, string(check.JSON()), "create", "--dry-run=server", "-f", "-").Stderr)

		_, err := dryRun(t, check)
		assert.True(t, apierrors.IsInvalid(err), "%v", err)
		assert.False(t, local.Exists(t, kind.Ref(namespace, "broken")))
	})
}

func TestADurationWithoutAUnitIsABadRequest(t *testing.T) {
	t.Parallel()
	object := healthy(mhc.V1Beta1, local.Namespace(t), "workers").Object(t)
	for _, five := range []any{"5", int64(5)} {
		object.Object["spec"].(map[string]any)["nodeStartupTimeout"] = five
		_, err := local.Client(t, mhc.V1Beta1, object.GetNamespace()).Create(t.Context(), object.Unstructured, metav1.CreateOptions{})
		assert.True(t, apierrors.IsBadRequest(err), "%v", err)
		assert.Regexp(t, "spec.nodeStartupTimeout: .* give it a unit", err)
	}
}

func TestAdmissionMakesNoRequest(t *testing.T) {
	replica.Proxy.Reset()
	namespace := local.Namespace(t)
	for _, kind := range mhc.Versions {
		created := local.CreateObject(t, healthy(kind, namespace, path.Base(kind.APIVersion)).Object(t))
		local.Patch(t, created.Ref(), "spec: {selector: {matchLabels: {a: b}}}")
		local.Delete(t, created.Ref())
	}
	for _, call := range replica.Proxy.Calls() {
		// The first lists may still be under way.
		assert.True(t, call.Verb == "list" || call.Resource == "customresourcedefinitions", "%s", call)
	}
}

func TestAFaultFromAClusterClassIsLetThroughAndStaysEditable(t *testing.T) {
	forEachVersion(t, func(t *testing.T, kind cluster.Kind, namespace string) {
		check := healthy(kind, namespace, "workers")
		check.Range, check.Labels = "[5-2]", map[string]string{"topology.cluster.x-k8s.io/owned": ""}
		check.Template = &corev1.ObjectReference{APIVersion: "example.com/v1", Kind: "RebootTemplate", Name: "reboot"}
		assert.Regexp(t, `Warning: spec\.\S+Range: range-invalid is let through.*\[excused\]\n`, warnings(t, check))

		ref := local.CreateObject(t, check.Object(t)).Ref()
		local.Patch(t, ref, "metadata: {labels: null, finalizers: [example.com/hold]}")
		local.Patch(t, ref, "spec: {selector: {matchLabels: {a: b}}}")
		check.Range, check.Labels = "[6-2]", nil
		assert.Contains(t, local.Kubectl(t, string(check.JSON()), "replace", "-f", "-").Stderr, "[range-invalid]")
		local.Delete(t, ref)
		local.Patch(t, ref, "metadata: {finalizers: null}")
		assert.False(t, local.Exists(t, ref))
	})
}

func TestWarningsFollowTheClustersObjects(t *testing.T) {
	forEachVersion(t, func(t *testing.T, kind cluster.Kind, namespace string) {
		check := healthy(kind, namespace, "workers")
		check.Limit = new(intstr.FromString("40%"))
		await := func(rules ...string) (printed string) {
			cluster.Eventually(t, func(t cluster.T) {
				printed = warnings(t, check)
				require.Equal(t, len(rules), strings.Count(printed, "Warning: spec."), printed)
				for _, rule := range rules {
					require.Contains(t, printed, "["+rule+"]\n")
				}
			})
			return printed
		}
		local.CreateObject(t, mhc.Machine(t, namespace, "another", "workers", "foreign"))
		first := local.CreateObject(t, mhc.Machine(t, namespace, "harbour", "spare", "first"))
		await("no-machines")
		local.Patch(t, first.Ref(), "metadata: {labels: {"+mhc.PoolLabel+": workers}}")
		assert.Contains(t, await("limit-rounds-to-zero"), "40% of the matching")

		other := healthy(kind, namespace, "everything")
		other.Selector.MatchLabels = map[string]string{mhc.ClusterLabel: "harbour"}
		local.CreateObject(t, other.Object(t))
		local.CreateObject(t, mhc.Machine(t, namespace, "harbour", "workers", "second"))
		local.CreateObject(t, mhc.Machine(t, namespace, "harbour", "workers", "third"))
		assert.NotContains(t, await("overlap"), "everything")
		local.Delete(t, kind.Ref(namespace, "everything"))
		await()
	})
}

func TestABadBodyIsRefusedAndTheNextRequestServed(t *testing.T) {
	t.Parallel()
	caller, check := mhc.CallerOf(t, local, shared, replica), healthy(mhc.V1Beta2, "default", "workers")
	good := check.Review(check.JSON(), nil)
	for _, row := range []struct {
		body    []byte
		status  int
		message string
	}{
		{nil, http.StatusBadRequest, "is empty"},
		{good[:len(good)/2], http.StatusBadRequest, "truncated"},
		{check.JSON(), http.StatusBadRequest, "expected an AdmissionReview"},
		{bytes.ReplaceAll(good, []byte("MachineHealthCheck"), []byte("Machine")), http.StatusOK, "this path is for a MachineHealthCheck"},
		{append(bytes.Repeat([]byte(" "), 7<<20), good...), http.StatusRequestEntityTooLarge, "over 7 MiB"},
	} {
		for _, webhook := range []string{"mutate", "validate"} {
			status, answer, err := caller.Post(webhook, check.Kind, row.body)
			require.NoError(t, err)
			assert.Equal(t, row.status, status)
			assert.Regexp(t, `"allowed":false.*`+row.message, string(answer))
			assert.True(t, caller.Ask(t, webhook, check.Kind, good).Allowed)
		}
	}
}
