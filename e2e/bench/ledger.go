package main

import (
	"fmt"
	"os"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// ledger is CPU time by who used it. It explains a rate when all share the cores.
type ledger struct{ operator, apiServer, etcd, bench, idle time.Duration }

// accounts are the processes of one trial. The bare client is part of the benchmark's.
type accounts struct{ operator, apiServer, etcd int }

func findAccounts(t cluster.T) (found accounts) {
	processes, err := procfs.AllProcs()
	require.NoError(t, err)
	for _, process := range processes {
		switch stat, err := process.Stat(); {
		case err != nil || stat.PPID != os.Getpid():
		case stat.Comm == "kube-apiserver":
			found.apiServer = process.PID
		case stat.Comm == "etcd":
			found.etcd = process.PID
		}
	}
	return found
}

func (a accounts) read(t cluster.T) ledger {
	now := ledger{
		apiServer: cluster.CPUTime(t, a.apiServer), etcd: cluster.CPUTime(t, a.etcd), bench: cluster.CPUTime(t, os.Getpid()),
		idle: time.Duration(machineCPU(t).Idle * float64(time.Second)),
	}
	if a.operator != 0 {
		now.operator = cluster.CPUTime(t, a.operator)
	}
	return now
}

func (l ledger) since(before ledger) ledger {
	return ledger{l.operator - before.operator, l.apiServer - before.apiServer, l.etcd - before.etcd, l.bench - before.bench, l.idle - before.idle}
}

const ledgerHeader = "| Operator | Writer | Operator's process | API server | etcd | Benchmark | Idle |\n|---|---|---|---|---|---|---|"

// cells gives milliseconds for each of that many units.
func (l ledger) cells(units int) (cells string) {
	for _, spent := range []time.Duration{l.operator, l.apiServer, l.etcd, l.bench, l.idle} {
		cells += fmt.Sprintf(" %.2f |", spent.Seconds()*1000/float64(units))
	}
	return cells
}

func machineCPU(t cluster.T) procfs.CPUStat {
	proc, err := procfs.NewDefaultFS()
	require.NoError(t, err)
	stat, err := proc.Stat()
	require.NoError(t, err)
	return stat.CPUTotal
}

// awaitIdle lets the API server end its start-up work. On a busy machine it gives up.
func awaitIdle(t cluster.T) {
	const window = 250 * time.Millisecond
	for range 40 {
		before := machineCPU(t)
		cluster.Sleep(t, window)
		if after := machineCPU(t); after.User+after.System-before.User-before.System < window.Seconds()/4 {
			return
		}
	}
}
