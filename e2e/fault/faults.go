package fault

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

// staleTime is how long an operator gets to act on a stale cache.
const staleTime = 600 * time.Millisecond

// Fault is one way for a run to go wrong.
type Fault struct {
	// Family groups the faults that differ only in where they strike.
	Family, Where string
	// Alone marks a fault that hits the whole cluster. A write may land unanswered in it, and so uncounted.
	Alone bool
	// Slow marks one that waits out a time-out of the operator.
	Slow bool

	// hidesStates marks one under which the operator misses steps. The
	// scenario's stated end state then stands in for the clean run's.
	hidesStates bool
	play        func(*run)
}

func (f Fault) String() string { return f.Family + " " + f.Where }

// None is the clean run.
var None = Fault{Family: "none", play: (*run).straight}

// All returns every fault that applies to a scenario, given its clean run.
func All(clean Outcome) (faults []Fault) {
	var writes int
	var watched []string
	for n, request := range clean.requests {
		for _, status := range []int{http.StatusConflict, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusGatewayTimeout} {
			faults = append(faults, failRequest(n+1, status))
		}
		if request.IsWrite() {
			writes++
			faults = append(faults, killAfterWrite(writes, false), killAfterWrite(writes, true), loseReply(writes))
		}
		if request.Verb == "watch" && request.Resource != "customresourcedefinitions" && !slices.Contains(watched, request.Resource) {
			watched = append(watched, request.Resource)
		}
	}
	faults = append(faults, hangWrite(1), hangWrite(writes))

	slices.Sort(watched)
	for first := range clean.steps {
		faults = append(faults, restartAPIServer(first))
		for last := first; last == first || last < len(clean.steps) && clean.steps[last].Blind; last++ {
			faults = append(faults, whileDown(first, last))
			for _, resource := range watched {
				faults = append(faults, holdWatch(resource, first, last, false), holdWatch(resource, first, last, true))
			}
		}
	}
	return faults
}

// strikeNth plays the scenario with fault on the nth request that counts, and after on all later ones.
func (r *run) strikeNth(n int, counts func(proxy.Request) bool, fault, after proxy.Fault) {
	r.proxy.Intercept(func(request proxy.Request) proxy.Fault {
		if r.struck.Load() {
			return after
		}
		if counts(request) {
			n--
		}
		if n > 0 {
			return proxy.Fault{}
		}
		r.struck.Store(true)
		return fault
	})
	r.straight()
}

func failRequest(n, status int) Fault {
	return Fault{Family: fmt.Sprintf("status %d", status), Where: fmt.Sprintf("at request %d", n), play: func(r *run) {
		r.strikeNth(n, func(proxy.Request) bool { return true }, proxy.Fault{Status: status}, proxy.Fault{})
	}}
}

func hangWrite(n int) Fault {
	return Fault{Family: "no answer", Where: fmt.Sprintf("to write %d", n), Slow: true, play: func(r *run) {
		r.strikeNth(n, proxy.Request.IsWrite, proxy.Fault{Hang: true}, proxy.Fault{})
	}}
}

func loseReply(n int) Fault {
	return Fault{Family: "lost reply", Where: fmt.Sprintf("to write %d", n), play: func(r *run) {
		r.strikeNth(n, proxy.Request.IsWrite, proxy.Fault{LoseReply: true}, proxy.Fault{})
	}}
}

func killAfterWrite(n int, replyLost bool) Fault {
	family := "kill"
	if replyLost {
		family = "kill with lost reply"
	}
	return Fault{Family: family, Where: fmt.Sprintf("after write %d", n), play: func(r *run) {
		kill := func() {
			process := r.process.Load()
			r.doomed.Store(process)
			if replyLost {
				process.Kill()
			} else {
				time.AfterFunc(20*time.Millisecond, process.Kill)
			}
		}
		// Nothing else gets through until the supervisor has seen the process die.
		r.strikeNth(n, proxy.Request.IsWrite, proxy.Fault{Landed: kill, LoseReply: replyLost}, proxy.Fault{Hang: true})
	}}
}

// during plays the scenario with the steps from first to last done between begin and end.
func (r *run) during(first, last int, begin, between, end func()) {
	r.start()
	r.perform(0, first)
	begin()
	for _, step := range r.steps[first : last+1] {
		step.Do(r.t)
		between()
	}
	end()
	r.struck.Store(true)
	r.settle(last)
	r.perform(last+1, len(r.steps))
}

func steps(first, last int) string {
	if first == last {
		return fmt.Sprintf("in step %d", first+1)
	}
	return fmt.Sprintf("in steps %d to %d", first+1, last+1)
}

func whileDown(first, last int) Fault {
	return Fault{Family: "operator down", Where: steps(first, last), hidesStates: last > first, play: func(r *run) {
		r.during(first, last, func() { r.stop() }, func() {}, r.start)
	}}
}

func holdWatch(resource string, first, last int, expire bool) Fault {
	family := "held watch"
	if expire {
		family = "expired watch"
	}
	return Fault{Family: family, Where: "of " + resource + " " + steps(first, last), hidesStates: last > first, play: func(r *run) {
		var release func()
		hold := func() { release = r.proxy.HoldWatches(resource) }
		r.during(first, last, hold, func() { cluster.Sleep(r.t, staleTime) }, func() {
			if expire {
				r.proxy.ExpireWatches(resource)
			}
			release()
		})
	}}
}

func restartAPIServer(step int) Fault {
	return Fault{Family: "API server restart", Where: steps(step, step), Alone: true, play: func(r *run) {
		r.during(step, step, func() {}, func() {}, func() { r.Cluster.RestartAPIServer(r.t) })
	}}
}
