package main

import (
	"fleetops.dev/e2e/bench/webhook"
	"fleetops.dev/e2e/cluster"
)

func measureWebhook(t cluster.T, s settings, results *rows) {
	figures := webhook.Measure(t, s.seed)
	compare := func(write string, costs webhook.Comparison, timesLess float64) {
		ours, peer, busy := costs.Ours, costs.Peer, costs.WithMachines
		results.add("CPU per "+write, short(ours.CPU), short(peer.CPU)+": Cluster API", ratio(peer.CPU, ours.CPU), atLeast(timesLess, "x less"))
		results.add("p99 per "+write+", 8 clients", short(ours.P99), short(peer.P99)+": Cluster API", ratio(ours.P99, peer.P99), atMost(0.5, "x"))
		results.add("CPU per "+write+", 10,000 Machines", short(busy.CPU), short(peer.CPU)+": Cluster API", ratio(peer.CPU, busy.CPU), atLeast(1, "x less"))
	}
	compare("small create", figures.Small, 2.5)
	compare("large update", figures.Large, 6)
	results.memory("1000 Machines", figures.Memory1000, 80)
	results.memory("10000 Machines", figures.Memory10000, 256)
	results.clutter(figures.MemoryWithClutter, figures.Memory1000)
}
