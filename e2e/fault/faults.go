package fault

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const (
	// staleTime is how long an operator gets to act on a stale cache.
	staleTime = 600 * time.Millisecond
	// strikeTime is how long a run waits for the watch or the event that its fault needs.
	strikeTime = 10 * time.Second
)

// Fault is one way for a run to go wrong.
type Fault struct {
	// Family groups the faults that differ only in where they strike.
	Family, Where string
	// Alone marks a fault that hits the whole cluster. A write may land unanswered in it, and so uncounted.
	Alone bool
	// Slow marks one that waits out a time-out of the operator.
	Slow bool
	// Once marks one that shows the same in every scenario with the same chart values, so that one of them is enough.
	Once bool

	// hidesStates marks one under which the operator misses steps. The
	// scenario's stated end state then stands in for the clean run's.
	hidesStates bool
	play        func(*run)
	// atLast is set for a fault at the Nth request or write. It returns the same
	// fault at the last one of a run that ended before it struck.
	atLast func(short Outcome) Fault
}

func (f Fault) String() string { return f.Family + " " + f.Where }

func anyRequest(proxy.Request) bool { return true }

// atNth is a fault at the nth of the requests that count. where has a %d for n.
func atNth(family, where string, n int, counts func(proxy.Request) bool, faults func(*run) (nth, later proxy.Fault)) Fault {
	return Fault{
		Family: family, Where: fmt.Sprintf(where, n),
		play: func(r *run) {
			nth, later := faults(r)
			r.strikeNth(n, counts, nth, later)
		},
		atLast: func(short Outcome) Fault {
			return atNth(family, where, max(1, min(n, short.made(counts))), counts, faults)
		},
	}
}

// once leaves the later requests alone.
func once(fault proxy.Fault) func(*run) (nth, later proxy.Fault) {
	return func(*run) (nth, later proxy.Fault) { return fault, proxy.Fault{} }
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
	return atNth(fmt.Sprintf("status %d", status), "at request %d", n, anyRequest, once(proxy.Fault{Status: status}))
}

func loseReply(n int) Fault {
	return atNth("lost reply", "to write %d", n, proxy.Request.IsWrite, once(proxy.Fault{LoseReply: true}))
}

func killAfterWrite(n int, replyLost bool) Fault {
	family := "kill"
	if replyLost {
		family = "kill with lost reply"
	}
	return atNth(family, "after write %d", n, proxy.Request.IsWrite, func(r *run) (nth, later proxy.Fault) {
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
		return proxy.Fault{Landed: kill, LoseReply: replyLost}, proxy.Fault{Hang: true}
	})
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
		r.during(first, last, func() { r.stop() }, func() {}, func() {
			r.struck.Store(r.process.Load().Exited())
			r.start()
		})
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
			defer release()
			if expire {
				r.expireWatch(resource)
			} else {
				r.awaitHeldEvent(resource)
			}
		})
	}}
}

// awaitHeldEvent gives an event that comes late its staleTime too.
func (r *run) awaitHeldEvent(resource string) {
	held := func() bool { return r.proxy.Watches()[resource].Held > 0 }
	if !held() && r.comesTrue(held) {
		cluster.Sleep(r.t, staleTime)
	}
	r.struck.Store(held())
}

func (r *run) expireWatch(resource string) {
	if r.comesTrue(func() bool { return r.proxy.Watches()[resource].Open > 0 }) {
		r.proxy.ExpireWatches(resource)
		r.struck.Store(r.comesTrue(func() bool { return r.proxy.Watches()[resource].Expired > 0 }))
	}
}

func (r *run) comesTrue(condition func() bool) bool {
	return wait.PollUntilContextTimeout(r.t.Context(), 10*time.Millisecond, strikeTime, true,
		func(context.Context) (bool, error) { return condition(), nil }) == nil
}

func restartAPIServer(step int) Fault {
	return Fault{Family: "API server restart", Where: steps(step, step), Alone: true, play: func(r *run) {
		r.during(step, step, func() {}, func() {}, func() {
			r.Cluster.RestartAPIServer(r.t)
			r.struck.Store(true)
		})
	}}
}
