package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestTheFirstSourceWithAVersionWins(t *testing.T) {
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
		f := fixture{
			cluster:      clusterWith(t, test.clusterVersion, "spec: {topology: {version: wish}, "+controlPlaneRef+"}, status: {"+test.clusterStatus+"}"),
			controlPlane: found(parse[api.ControlPlane](t, "{spec: {version: wish}, status: {"+test.controlPlane+"}}")),
		}
		if test.probe != "" {
			f.probe = found(test.probe)
		}
		decision := policy.Decide(vmcWith(t, known, stale), f.at(now))
		status := &decision.Status
		assert.Equal(t, test.want, status.Kubernetes.Version)
		assert.Equal(t, test.want == test.probe, decision.NeedsProbe, test.want)
		assert.Equal(t, test.want != "", show(status).Resolved == "True", test.want)
	}
}

func TestAFreshHeartbeatLeavesTheVersionToTheAgent(t *testing.T) {
	f := fixture{cluster: clusterWith(t, "v1beta2", "spec: {"+controlPlaneRef+"}, status: {controlPlane: {versions: [{version: new}]}}")}
	require.Equal(t, shown{"Unknown", "KubeadmControlPlane", "old", "True"}, show(f.decide(vmcWith(t, known, fresh))))
	require.Equal(t, shown{"Unknown", "KubeadmControlPlane", "new", "True"}, show(f.decide(vmcWith(t, known, stale))), "a missing control plane is no fault here")
}

func TestAControlPlaneRefCannotLeadToSecrets(t *testing.T) {
	f := fixture{cluster: clusterWith(t, "v1beta1", "spec: {controlPlaneRef: {apiVersion: v1, kind: Secret, name: cp}}")}
	require.Empty(t, f.cluster.Value.ControlPlaneKind())
}

func TestWhichAPIVersionAControlPlaneIsReadIn(t *testing.T) {
	served := []string{"v1", "v1beta10", "v1beta2", "v1alpha1"}
	for name, test := range map[string]struct{ referenced, v1beta2, v1beta1, want string }{
		"the ref's":             {"v1alpha1", "v1beta2", "", "v1alpha1"},
		"the ref's is unserved": {"v1alpha9", "v1beta2", "", "v1beta2"},
		"the newer contract":    {"", "v1alpha1", "v1beta2", "v1alpha1"},
		"the older contract":    {"", "", "v1beta2", "v1beta2"},
		"the highest, not last": {"", "v1alpha1_v1beta10_v1beta2", "", "v1beta10"},
		"labelled but unserved": {"", "v1beta2_v2", "v1alpha1", "v1"},
		"no label":              {"", "", "", "v1"},
	} {
		labels := map[string]string{"cluster.x-k8s.io/v1beta2": test.v1beta2, "cluster.x-k8s.io/v1beta1": test.v1beta1}
		assert.Equal(t, test.want, rules.ControlPlaneAPIVersion(test.referenced, labels, served), name)
	}
}
