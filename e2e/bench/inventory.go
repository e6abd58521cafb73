package main

import (
	"cmp"
	"fmt"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/vmcstatus"
)

// measureInventory has vmc-status keep the largest fleet with its ClusterProfiles, and then lists that fleet.
func measureInventory(t cluster.T, s settings, results *rows) {
	operator, size := vmcstatus.Suite, cmp.Or(s.large, s.small)
	progress("%s: creating %d units", operator.Operator, size)
	c := cluster.Start(t, operator.CRDs...)
	release, fleet := c.Install(t, operator.Operator, "clusterProfiles: {enabled: true}"), vmcstatus.ProfileFleet(t, c)
	populate(t, s, c, fleet, size)

	watching := observe(t, c, fleet)
	process := release.Launch(t, direct)
	watching.await(t, watching.converged, size)
	awaitIdle(t)
	results.memory(fmt.Sprintf("%d clusters with profiles", size), cluster.PeakMemory(t, process.PID()), 160)

	timeOf := func(run func() cluster.Result) time.Duration {
		began := time.Now()
		run().Must(t)
		return time.Since(began)
	}
	var ours, kubectl []time.Duration
	for range 5 {
		kubectl = append(kubectl, timeOf(func() cluster.Result { return c.Kubectl(t, "", "get", "vmc", "-A", "-o", "json") }))
		ours = append(ours, timeOf(func() cluster.Result { return c.Command(t, operator.Operator, "list", "-A") }))
	}
	results.add(fmt.Sprintf("`list -A`, %d clusters", size), short(median(ours)), short(median(kubectl))+": `kubectl get vmc -A -o json`",
		ratio(median(ours), median(kubectl)), atMost(1.5, "x"))
}
