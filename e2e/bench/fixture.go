package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const unitsPerNamespace = 50

// fixture is a cluster that holds an unconverged fleet, and can be put back to that.
type fixture struct {
	settings
	operator suite.Suite
	cluster  *cluster.Cluster
	release  *cluster.Release
	fleet    suite.Fleet
	mains    []cluster.Ref
	restore  func(cluster.T)
}

func prepare(t cluster.T, s settings, operator suite.Suite, size int) *fixture {
	progress("%s: creating %d units", operator.Operator, size)
	c := cluster.Start(t, operator.CRDs...)
	release, fleet := c.Install(t, operator.Operator), operator.Fleet(t, c)
	mains := populate(t, s, c, fleet, size)
	return &fixture{s, operator, c, release, fleet, mains, c.Snapshot(t)}
}

func populate(t cluster.T, s settings, c *cluster.Cluster, fleet suite.Fleet, size int) []cluster.Ref {
	namespaces := make([]string, (size+unitsPerNamespace-1)/unitsPerNamespace)
	for i := range namespaces {
		namespaces[i] = c.Namespace(t)
	}
	return fleet.Populate(t, suite.Population{Size: size, Seed: s.seed, Prefix: "unit", Namespaces: namespaces})
}

// trial runs on the unconverged fleet, with an API server that has filled its own caches.
func (s *fixture) trial(t cluster.T, run func(cluster.T, *observer)) {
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

// effort is what it took to make all of a fleet's writes.
type effort struct {
	work  time.Duration
	spent ledger
}

// convergence is one operator process bringing the whole fleet in line.
type convergence struct {
	// effort runs from readiness to the last write, be that an Event.
	effort
	process      *cluster.Process
	startUp, cpu time.Duration
	memory       int64
}

func (s *fixture) converge(t cluster.T, watching *observer, replica cluster.Replica) convergence {
	accounts := findAccounts(t)
	process := s.release.Launch(t, replica)
	accounts.operator = process.PID()
	launched := time.Now()
	ready := awaitReadyPrecisely(t, process)
	before := accounts.read(t)
	done := watching.await(t, watching.converged, len(s.mains))
	after := accounts.read(t)

	// Events are sent in the background. The bare client sends them too, so they must all be in.
	pause := max(10*time.Millisecond, done.Sub(ready)/200)
	for stored := s.countEvents(t); time.Since(done) < 20*pause; cluster.Sleep(t, pause) {
		if now := s.countEvents(t); now != stored {
			stored, done, after = now, time.Now(), accounts.read(t)
		}
	}
	return convergence{effort{done.Sub(ready), after.since(before)}, process, ready.Sub(launched), after.operator, cluster.PeakMemory(t, process.PID())}
}

func (s *fixture) countEvents(t cluster.T) int {
	page, err := s.cluster.Clientset.EventsV1().Events("").List(t.Context(), metav1.ListOptions{Limit: 1})
	require.NoError(t, err)
	return len(page.Items) + int(ptr.Deref(page.RemainingItemCount, 0))
}

func awaitReadyPrecisely(t cluster.T, process *cluster.Process) time.Time {
	for began := time.Now(); !process.Ready(); cluster.Sleep(t, max(2*time.Millisecond, time.Since(began)/200)) {
		require.False(t, process.Exited(), "the operator exited")
		require.Less(t, time.Since(began), stallTime, "the operator is not ready")
	}
	return time.Now()
}

// profile converges once more, for a CPU profile of about that length and a heap profile at the end.
func (s *fixture) profile(t cluster.T, length time.Duration) {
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
