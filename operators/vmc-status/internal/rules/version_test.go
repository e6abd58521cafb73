package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestTheFirstSourceWithAVersionWins(t *testing.T) {
	const reported, probed = "controlPlane: {versions: [{version: v1.31.0}, {version: v1.32.0}]}", "v1.20.0"
	for _, test := range []struct{ controlPlane, clusterVersion, clusterStatus, probe, want string }{
		{"versions: [{version: v1.25.0}, {version: v1.26.0}], version: v1.27.0, currentVersion: v1.28.0", "v1beta2", reported, probed, "v1.25.0"},
		{"versions: [], version: v1.27.3+k3s1, currentVersion: v1.28.0", "v1beta2", reported, probed, "v1.27.3+k3s1"},
		{"currentVersion: 1.33.5-gke.100", "v1beta2", reported, probed, "1.33.5-gke.100"},
		{"version: v1.29", "v1beta2", reported, probed, "v1.29"},
		{"version: latest, currentVersion: v1.28.0", "v1beta2", reported, probed, "v1.28.0"},
		{"version: v1.30.3, autoUpgradeVersion: v1.30.10", "v1beta2", reported, probed, "v1.30.10"},
		{"version: v1.31.1, autoUpgradeVersion: v1.30.10", "v1beta2", reported, probed, "v1.31.1"},
		{"appliedSpec: {kubernetesVersion: v1.30.4+rke2r1}", "v1beta2", reported, probed, "v1.30.4+rke2r1"},
		{"version: 4.17.9", "v1beta2", reported, probed, "v1.31.0"},
		{"version: 4.17.9", "v1beta2", "controlPlane: {versions: [{version: v4.17.9}]}", probed, probed},
		{"", "v1beta2", reported, probed, "v1.31.0"},
		{"", "v1beta1", "v1beta2: {" + reported + "}", probed, "v1.31.0"},
		{"", "v1beta2", "", probed, probed},
		{"", "v1beta2", "", "", ""},
	} {
		f := fixture{
			cluster:      clusterWith(t, test.clusterVersion, "spec: {topology: {version: v1.99.0}, "+controlPlaneRef+"}, status: {"+test.clusterStatus+"}"),
			controlPlane: found(parse[api.ControlPlane](t, "{spec: {version: v1.99.0}, status: {"+test.controlPlane+"}}")),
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
	f := fixture{cluster: clusterWith(t, "v1beta2", "spec: {"+controlPlaneRef+"}, status: {controlPlane: {versions: [{version: v1.34.2}]}}")}
	require.Equal(t, shown{"Unknown", "KubeadmControlPlane", "old", "True"}, show(f.decide(vmcWith(t, known, fresh))))
	require.Equal(t, shown{"Unknown", "KubeadmControlPlane", "v1.34.2", "True"}, show(f.decide(vmcWith(t, known, stale))), "a missing control plane is no fault here")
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
