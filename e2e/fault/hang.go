package fault

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

// reachabilityCheck is the one read whose failure ends the process.
const reachabilityCheck = "get /version"

// readOf names what a request reads, as "list jobs" or "get /apis". It is empty for any other request.
func readOf(request proxy.Request) string {
	switch {
	case !slices.Contains([]string{"get", "list", "watch"}, request.Verb):
		return ""
	case request.Resource == "":
		path, _, _ := strings.Cut(request.URI, "?")
		return "get " + path
	}
	return request.Verb + " " + request.Resource
}

// hungReads has a fault for each read that every clean run made.
func hungReads(cleanRuns []Outcome) (faults []Fault) {
	reads := map[string]proxy.Request{}
	for _, request := range cleanRuns[0].requests {
		reads[readOf(request)] = request
	}
	delete(reads, "")
	for _, read := range slices.Sorted(maps.Keys(reads)) {
		if !slices.ContainsFunc(cleanRuns, func(clean Outcome) bool { return clean.made(isRead(read)) == 0 }) {
			fault, request := hangRead(read), reads[read]
			// Only the get of an object is part of a reconcile, which differs between scenarios.
			fault.Once = request.Verb != "get" || request.Resource == "" || request.Resource == definitions
			faults = append(faults, fault)
		}
	}
	return faults
}

func isRead(read string) func(proxy.Request) bool {
	return func(request proxy.Request) bool { return readOf(request) == read }
}

// hangRead leaves the first such read unanswered.
func hangRead(read string) Fault {
	return Fault{
		Family: "hung read", Where: "at " + read, Slow: true,
		play: func(r *run) {
			r.mustStayUp = read != reachabilityCheck
			r.strikeNth(1, isRead(read), r.hang(), proxy.Fault{})
		},
		// Some gets are made only when a cache is behind.
		atLast: func(short Outcome) Fault {
			for _, request := range slices.Backward(short.requests) {
				if request.Verb == "get" {
					return hangRead(readOf(request))
				}
			}
			return hangRead(read)
		},
	}
}

func hangWrite(n int) Fault {
	fault := atNth("no answer", "to write %d", n, proxy.Request.IsWrite, func(r *run) (nth, later proxy.Fault) {
		return r.hang(), proxy.Fault{}
	})
	fault.Slow = true
	return fault
}

// hang is the run's one request that gets no answer.
func (r *run) hang() proxy.Fault {
	r.abandoned = make(chan struct{})
	return proxy.Fault{Hang: true, Abandoned: func() { close(r.abandoned) }}
}

func (r *run) isHanging() bool {
	select {
	case <-r.abandoned:
		return false
	default:
		return r.abandoned != nil && r.struck.Load()
	}
}

// eventually is cluster.Eventually, but first waits for the operator to give up a request that hangs.
// A run could otherwise end well while a watch that its scenario does not need hangs for ever.
func (r *run) eventually(check func(cluster.T)) {
	var hanging bool
	cluster.Eventually(r.t, func(t cluster.T) {
		hanging = r.isHanging()
		if !hanging {
			check(t)
		}
	})
	if !hanging {
		return
	}
	r.idle(func() {
		select {
		case <-r.abandoned:
		case <-r.t.Context().Done():
		case <-time.After(cluster.Patience):
			require.FailNow(r.t, "the operator never gives up on a request that hangs")
		}
	})
	cluster.Eventually(r.t, check)
}
