package rules_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestV8_V13_TheFirstSourceWithAVersionWins(t *testing.T) {
	const reported = "controlPlane: {versions: [{version: clusters}, {version: newer}]}"
	for _, test := range []struct{ controlPlane, clusterVersion, clusterStatus, probe, want string }{
		{"versions: [{version: oldest}, {version: newer}], version: b, currentVersion: c", "v1beta2", reported, "probed", "oldest"},
		{"versions: [], version: v1.27.3+k3s1, currentVersion: c", "v1beta2", reported, "probed", "v1.27.3+k3s1"},
		{"currentVersion: 1.33.5-gke.100", "v1beta2", reported, "probed", "1.33.5-gke.100"},
		{"", "v1beta2", reported, "probed", "clusters"},
		{"", "v1beta1", "v1beta2: {" + reported + "}", "probed", "clusters"},
		{"", "v1beta2", "", "probed", "probed"},
		{"", "v1beta2", "", "", ""},
	} {
		w := world{
			cluster:      clusterWith(t, test.clusterVersion, "spec: {topology: {version: wish}, "+controlPlaneRef+"}, status: {"+test.clusterStatus+"}"),
			controlPlane: found(parse[api.ControlPlane](t, "{spec: {version: wish}, status: {"+test.controlPlane+"}}")),
		}
		if test.probe != "" {
			w.probe = found(test.probe)
		}
		status := w.decide(vmcWith(t, known, stale))
		assert.Equal(t, test.want, status.Kubernetes.Version)
		assert.Equal(t, test.want == test.probe, slices.Contains(w.asked, "probe"), test.want)
		assert.Equal(t, test.want != "", show(status).Resolved == "True", test.want)
	}
}

func TestV7_V11_AFreshHeartbeatLeavesTheVersionToTheAgent(t *testing.T) {
	w := world{cluster: clusterWith(t, "v1beta2", "spec: {"+controlPlaneRef+"}, status: {controlPlane: {versions: [{version: new}]}}")}
	require.Equal(t, shown{"Unknown", "KubeadmControlPlane", "old", "True"}, show(w.decide(vmcWith(t, known, fresh))))
	require.Len(t, w.asked, 1)
	require.Equal(t, shown{"Unknown", "KubeadmControlPlane", "new", "True"}, show(w.decide(vmcWith(t, known, stale))), "a missing control plane is no fault here")
}

func TestV13_AControlPlaneRefCannotLeadToSecrets(t *testing.T) {
	w := world{cluster: clusterWith(t, "v1beta1", "spec: {controlPlaneRef: {apiVersion: v1, kind: Secret, name: cp}}")}
	w.decide(vmcWith(t, known, nil))
	require.NotContains(t, w.asked, "control plane")
}

func TestV9_WhichAPIVersionAControlPlaneIsReadIn(t *testing.T) {
	served := []string{"v1", "v1beta10", "v1beta2", "v1alpha1"}
	for name, test := range map[string]struct{ apiVersion, v1beta2, v1beta1, want string }{
		"the ref's":             {"example.com/v1alpha1", "v1beta2", "", "v1alpha1"},
		"the ref's is unserved": {"example.com/v1alpha9", "v1beta2", "", "v1beta2"},
		"the newer contract":    {"", "v1alpha1", "v1beta2", "v1alpha1"},
		"the older contract":    {"", "", "v1beta2", "v1beta2"},
		"the highest, not last": {"", "v1alpha1_v1beta10_v1beta2", "", "v1beta10"},
		"labelled but unserved": {"", "v1beta2_v2", "v1alpha1", "v1"},
		"no label":              {"", "", "", "v1"},
	} {
		labels := map[string]string{"cluster.x-k8s.io/v1beta2": test.v1beta2, "cluster.x-k8s.io/v1beta1": test.v1beta1}
		assert.Equal(t, test.want, rules.ControlPlaneAPIVersion(api.Ref{APIVersion: test.apiVersion}.Version(), labels, served), name)
	}
}
