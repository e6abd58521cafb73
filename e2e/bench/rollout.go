package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

const (
	// The first targets run one at a time, to time each freed place. The others run several at a time.
	placesTimed, rolloutParallel = 41, 20
	waitObserved                 = 5 * time.Second
)

// rolloutFigures are those of one rollout over a fleet of ConfigMaps of about 2 KB, from the operator's start to the end.
type rolloutFigures struct {
	refill, cpu time.Duration
	memory      int64
	// The requests for each target, with one place and with several.
	serialRequests, parallelRequests float64
	requestsWhileWaiting             int
}

func measureRollout(t cluster.T, s settings, results *rows) {
	var figures []rolloutFigures
	for _, size := range slices.DeleteFunc([]int{s.small, s.large}, func(size int) bool { return size == 0 }) {
		alone(t, func(t cluster.T) { figures = append(figures, rollOut(t, size)) })
		f, of := figures[len(figures)-1], fmt.Sprintf("rollout of %d targets", size)
		results.add("Freed place to next patch, "+of, short(f.refill), "", float64(f.refill)/float64(time.Millisecond), atMost(50, " ms"))
		results.add("Requests for each target, one at a time, "+of, "", "", f.serialRequests, atMost(5, ""))
		results.add(fmt.Sprintf("Requests for each target, %d at a time, %s", rolloutParallel, of), "", "", f.parallelRequests, atMost(5, ""))
		results.add("Requests while it waits, "+of, "", "", float64(f.requestsWhileWaiting), atMost(0, ""))
		results.memory(of, f.memory, 160)
	}
	if len(figures) == 2 {
		small, large := figures[0].cpu, figures[1].cpu
		results.add(fmt.Sprintf("CPU, rollout of %d targets", s.large), short(large), fmt.Sprintf("%s at %d", short(small), s.small),
			ratio(large, small), atMost(1.2*float64(s.large)/float64(s.small), "x"))
	}
}

func rollOut(t cluster.T, size int) (figures rolloutFigures) {
	require.Greater(t, size, placesTimed, "targets")
	progress("crd-upgrade: creating %d targets", size)
	c := cluster.Start(t)
	release, namespace := c.Install(t, "crd-upgrade", "allowedTargets: [configmaps]"), c.Namespace(t)
	crdupgrade.Allow(t, c, "", namespace, "patch configmaps")
	cluster.Parallel(t, size, rolloutParallel, func(t cluster.T, i int) {
		name := fmt.Sprint("site-", i)
		if i < placesTimed {
			name = fmt.Sprint("canary-", i)
		}
		site := cluster.Parse(t, crdupgrade.Sites(namespace, name))[0]
		for key := range 40 {
			require.NoError(t, unstructured.SetNestedField(site.Object, strings.Repeat("x", 32), "data", fmt.Sprint("setting-", key)))
		}
		_, err := c.Client(t, cluster.ConfigMaps, namespace).Create(t.Context(), site.Unstructured, metav1.CreateOptions{})
		require.NoError(t, err)
	})
	r := crdupgrade.CreateRollout(t, c, namespace, crdupgrade.PatchSites, fmt.Sprintf(`
stages:
  - {name: canary, selector: {matchLabels: {ring: canary}}, approval: true}
  - {name: rest, approval: true, maxParallel: %d}`, rolloutParallel))
	patched := watchPatches(t, c, namespace, size)

	requests := c.NewProxy(t)
	process := release.Launch(t, cluster.Replica{Proxy: requests})
	process.AwaitReady(t)
	// counted returns the requests from an approval until the rollout is at rest.
	counted := func(stage, state string, play func()) float64 {
		requests.Reset()
		c.Patch(t, r.Ref, "spec: {approved: {"+stage+": v2}}")
		play()
		r.Await(t, state)
		cluster.AwaitSilence(t, time.Second, requests.Calls)
		return float64(len(requests.Calls()))
	}
	next := func(t cluster.T) sighting {
		select {
		case seen := <-patched:
			return seen
		case <-time.After(cluster.Patience):
		case <-t.Context().Done():
		}
		require.FailNow(t, "the rollout has stalled")
		return sighting{}
	}
	finish := func(t cluster.T, site sighting) {
		_, err := c.Client(t, cluster.ConfigMaps, namespace).Patch(t.Context(), site.object.GetName(), types.MergePatchType, []byte(`{"data":{"running":"v2"}}`), metav1.PatchOptions{})
		require.NoError(t, err)
	}

	r.Await(t, fmt.Sprintf("Approval 0/%d", size))
	awaitIdle(t)
	var refills []time.Duration
	figures.serialRequests = counted("canary", fmt.Sprintf("Approval %d/%d", placesTimed, size), func() {
		site := next(t)
		for range placesTimed - 1 {
			cluster.Sleep(t, 20*time.Millisecond)
			finish(t, site)
			freed := time.Now()
			site = next(t)
			refills = append(refills, site.at.Sub(freed))
		}
		finish(t, site)
	}) / placesTimed
	figures.refill = median(refills)

	requests.Reset()
	c.Patch(t, cluster.ConfigMaps.Ref(namespace, fmt.Sprint("site-", size-1)), "data: {heartbeat: now}")
	cluster.Sleep(t, waitObserved)
	figures.requestsWhileWaiting = len(requests.Calls())

	progress("crd-upgrade: rolling out")
	figures.parallelRequests = counted("rest", fmt.Sprintf("Succeeded %d/%[1]d", size), func() {
		cluster.Parallel(t, size-placesTimed, rolloutParallel, func(t cluster.T, _ int) { finish(t, next(t)) })
	}) / float64(size-placesTimed)
	figures.cpu, figures.memory = cluster.CPUTime(t, process.PID()), cluster.PeakMemory(t, process.PID())
	return figures
}

// watchPatches yields each site once, when its patch arrives.
func watchPatches(t cluster.T, c *cluster.Cluster, namespace string, size int) <-chan sighting {
	patched, seen := make(chan sighting, size), map[string]bool{}
	events := watchFromNow(t, c.Client(t, cluster.ConfigMaps, namespace))
	go func() {
		for event := range events {
			object, is := event.Object.(*unstructured.Unstructured)
			if !is || seen[object.GetName()] {
				continue
			}
			if wanted, _, _ := unstructured.NestedString(object.Object, "data", "wanted"); wanted == "v2" {
				seen[object.GetName()] = true
				patched <- sighting{cluster.Object{Unstructured: object}, time.Now()}
			}
		}
	}()
	return patched
}
