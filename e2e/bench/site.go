package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const unitsPerNamespace = 50

// site is a cluster that holds an unconverged fleet, and can be put back to that.
type site struct {
	settings
	operator suite.Suite
	cluster  *cluster.Cluster
	release  *cluster.Release
	fleet    suite.Fleet
	mains    []cluster.Ref
	restore  func(cluster.T)
}

func prepare(t cluster.T, s settings, operator suite.Suite, size int) *site {
	progress("%s: creating %d units", operator.Operator, size)
	c := cluster.Start(t, operator.CRDs...)
	release, fleet := c.Install(t, operator.Operator), operator.Fleet(t, c)
	mains := populate(t, s, c, fleet, size)
	return &site{s, operator, c, release, fleet, mains, c.Snapshot(t)}
}

func populate(t cluster.T, s settings, c *cluster.Cluster, fleet suite.Fleet, size int) []cluster.Ref {
	namespaces := make([]string, (size+unitsPerNamespace-1)/unitsPerNamespace)
	for i := range namespaces {
		namespaces[i] = c.Namespace(t)
	}
	return fleet.Populate(t, suite.Population{Size: size, Seed: s.seed, Prefix: "unit", Namespaces: namespaces})
}

// trial runs on the unconverged fleet, with an API server that has filled its own caches.
func (s *site) trial(t cluster.T, run func(cluster.T, *observer)) {
	alone(t, func(t cluster.T) {
		s.restore(t)
		kinds := []cluster.Kind{s.fleet.Output}
		for _, crd := range s.cluster.List(t, cluster.Definitions, "") {
			version := crd.Field(".spec.versions[?(@.storage==true)].name")
			kinds = append(kinds, cluster.Kind{APIVersion: crd.Field(".spec.group") + "/" + version, Kind: crd.Field(".spec.names.kind")})
		}
		cluster.Parallel(t, len(kinds), len(kinds), func(t cluster.T, i int) {
			cluster.Eventually(t, func(t cluster.T) {
				// Only the watch cache can answer this.
				_, err := s.cluster.Client(t, kinds[i], "default").List(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
				require.NoError(t, err)
			})
		})
		awaitIdle(t)
		run(t, observe(t, s.cluster, s.fleet))
	})
}

// awaitIdle lets the API server end its start-up work. On a busy machine it gives up.
func awaitIdle(t cluster.T) {
	const window = 250 * time.Millisecond
	proc, err := procfs.NewDefaultFS()
	require.NoError(t, err)
	busySeconds := func() float64 {
		stat, err := proc.Stat()
		require.NoError(t, err)
		return stat.CPUTotal.User + stat.CPUTotal.System
	}
	for range 40 {
		before := busySeconds()
		cluster.Sleep(t, window)
		if busySeconds()-before < window.Seconds()/4 {
			return
		}
	}
}

// convergence is one operator process bringing the whole fleet in line.
type convergence struct {
	process *cluster.Process
	// startUp lasts until the process is ready, and work from then to the last write.
	startUp, work, cpu time.Duration
	memory             int64
}

func (s *site) converge(t cluster.T, watching *observer, replica cluster.Replica) convergence {
	process := s.release.Launch(t, replica)
	launched := time.Now()
	ready := awaitReadyPrecisely(t, process)
	done := watching.await(t, watching.converged, len(s.mains))
	return convergence{process, ready.Sub(launched), done.Sub(ready), cluster.CPUTime(t, process.PID()), cluster.PeakMemory(t, process.PID())}
}

func awaitReadyPrecisely(t cluster.T, process *cluster.Process) time.Time {
	for began := time.Now(); !process.Ready(); cluster.Sleep(t, max(2*time.Millisecond, time.Since(began)/200)) {
		require.False(t, process.Exited(), "the operator exited")
		require.Less(t, time.Since(began), stallTime, "the operator is not ready")
	}
	return time.Now()
}

// profile converges once more, for a CPU profile of about that length and a heap profile at the end.
func (s *site) profile(t cluster.T, length time.Duration) {
	s.trial(t, func(t cluster.T, watching *observer) {
		process := s.release.Launch(t, cluster.Replica{Direct: true, Args: []string{"--pprof-bind-address=:6060"}})
		save := func(name, query string) {
			cluster.Eventually(t, func(t cluster.T) {
				response, err := http.Get("http://" + process.Addresses["pprof"] + "/debug/pprof/" + name + query)
				require.NoError(t, err)
				defer response.Body.Close()
				profile, err := io.ReadAll(response.Body)
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(filepath.Join(s.profiles, fmt.Sprintf("%s-%d-%s.pprof", s.operator.Operator, len(s.mains), name)), profile, 0o600))
			})
		}
		var cpu sync.WaitGroup
		cpu.Go(func() { save("profile", fmt.Sprintf("?seconds=%d", int(length.Seconds())+1)) })
		watching.await(t, watching.converged, len(s.mains))
		save("heap", "?gc=1")
		cpu.Wait()
	})
}

// spread returns the nth set of ten units, taken from all over the fleet.
func (s *site) spread(n int) []cluster.Ref {
	var chosen []cluster.Ref
	for part := range slices.Chunk(s.mains, len(s.mains)/10) {
		chosen = append(chosen, part[n])
	}
	return chosen
}
