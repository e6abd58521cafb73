package vmcstatus

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestOpenShiftAndRancherControlPlanesAreReadUnderTheChartsRights(t *testing.T) {
	r := prepare(t, plain)
	for name, plane := range map[string]struct{ group, kind, status string }{
		"rosa":    {controlPlaneGroup, "ROSAControlPlane", "version: 4.16.8"},
		"hosted":  {"hypershift.openshift.io", "HostedControlPlane", "version: 4.17.9"},
		"rancher": {"rke.cattle.io", "RKEControlPlane", "appliedSpec: {kubernetesVersion: v1.30.4+rke2r1}"},
	} {
		// No file is found, so these are schemaless.
		crd := cluster.CRD{Group: plane.group, Kind: plane.kind, Plural: strings.ToLower(plane.kind) + "s", Versions: []string{"v1"}, File: func(cluster.T) string { return "" }}
		r.InstallCRDs(t, crd)
		r.create(t, crd.Stored(), name, nil, "status: {"+plane.status+"}")
		r.create(t, clusters, name, nil, fmt.Sprintf("spec: {controlPlaneRef: {apiGroup: %s, kind: %s, name: %s}}\nstatus: {phase: Provisioned}", plane.group, plane.kind, name))
		r.createVMC(t, name)
	}
	r.start(t)
	r.await(t, "rancher", row{"Provisioned", "Unknown", "v1.30.4+rke2r1", "RKEControlPlane", "True"})
	r.await(t, "rosa", row{"Provisioned", "Unknown", "", "ROSAControlPlane", "VersionNotReported"})
	r.await(t, "hosted", row{"Provisioned", "Unknown", "", "HostedControlPlane", "VersionNotReported"})
	r.Await(t, r.vmc("rosa"), ".status.distributionVersion", "4.16.8")
	r.Await(t, r.vmc("hosted"), ".status.distributionVersion", "4.17.9")
}

func TestListSaysWhichClustersAreUnhealthyOldOrUpgrading(t *testing.T) {
	r := prepare(t, full)
	for name, env := range map[string]string{"broken": "prod", "lagging": "prod", "moving": "test", "paused": "test"} {
		r.createControlPlane(t, name, "v1.34.2")
		if name != "moving" {
			r.Patch(t, r.controlPlane(name), "spec: {version: v1.34.2}")
		}
		r.createCluster(t, name, map[string]string{"env": env})
		r.report(t, name, allWell...)
	}
	r.report(t, "broken", "RemoteConnectionProbe=True", "Available=False==cmd|<b>no</b>\n  \x1b[2Jquorum")
	r.report(t, "paused", noQuorum...)
	r.Patch(t, r.cluster("paused"), "spec: {paused: true}")
	r.PatchStatus(t, r.cluster("lagging"), "status: {controlPlane: {desiredReplicas: 3, readyReplicas: 3}, workers: {desiredReplicas: 5, readyReplicas: 4, versions: [{version: v1.9.0, replicas: 5}]}}")
	r.start(t)

	list := func(t cluster.T, args ...string) string {
		return r.Command(t, operator, append([]string{"list", "-n", r.namespace}, args...)...).Must(t)
	}
	names := func(t cluster.T, flags string) (found []string) {
		var rows []struct{ Name, State string }
		require.NoError(t, json.Unmarshal([]byte(list(t, append(strings.Fields(flags), "-ojson")...)), &rows))
		for _, row := range rows {
			require.Equal(t, "Provisioned", row.State)
			found = append(found, row.Name)
		}
		return found
	}
	cluster.Eventually(t, func(t cluster.T) { require.Len(t, names(t, ""), 4) })
	for flags, want := range map[string]string{
		"--unhealthy": "broken", "--upgrading": "moving", "--older-than 1.32": "lagging", "-l env=prod": "broken lagging", "-l env=test --unhealthy": "",
	} {
		require.Equal(t, want, strings.Join(names(t, flags), " "), flags)
	}

	require.Regexp(t, `(?m)^broken +Unhealthy +Provisioned +v1.34.2 +- +False +=cmd\|<b>no</b> \x{fffd}\[2Jquorum$`, list(t))
	require.Regexp(t, `(?m)^paused +Unknown .* paused`, list(t))
	require.Regexp(t, `(?m)^lagging +Healthy .* v1.9.0 .* 7 of 8 `, list(t, "-owide"))
	records, err := csv.NewReader(strings.NewReader(list(t, "-ocsv"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, records, 5)
	require.Contains(t, records[1], "'=cmd|<b>no</b> \ufffd[2Jquorum")
	require.Contains(t, list(t, "-ohtml"), "=cmd|&lt;b&gt;no")

	cluster.Eventually(t, func(t cluster.T) {
		metrics := r.process.Metrics(t)
		require.Equal(t, []float64{0}, metrics.Values("vmc_status_available", "vmc=broken"))
		require.Empty(t, metrics.Values("vmc_status_available", "vmc=paused"))
		require.Equal(t, []float64{1}, metrics.Values("vmc_status_upgrading", "vmc=moving"))
	})
}
