package operator

import (
	"context"
	"net/http/httptrace"
	"runtime"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// longestTurn keeps one slow object from delaying the others.
const longestTurn = 5 * time.Millisecond

// turnQueue keeps a core free of workers. Go looks at its sockets only when a
// core is idle, or else every 10 ms, so while a whole fleet is checked from the
// caches, each watch event and each answer would wait that long.
//
// A worker needs a turn to take a key, and keeps it until it sends a request.
type turnQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	taken chan struct{}
}

func takingTurns(queue priorityqueue.PriorityQueue[reconcile.Request]) turnQueue {
	return turnQueue{queue, make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1))}
}

// GetWithPriority starts a turn, which the worker must pass to inTurn.
func (q turnQueue) GetWithPriority() (request reconcile.Request, priority int, shutdown bool) {
	q.taken <- struct{}{}
	if request, priority, shutdown = q.PriorityQueue.GetWithPriority(); shutdown {
		<-q.taken
	}
	return request, priority, shutdown
}

// inTurn ends the turn at the first request under the returned context, or at end.
func (q turnQueue) inTurn(ctx context.Context) (_ context.Context, end func()) {
	giveBack := sync.OnceFunc(func() { <-q.taken })
	overdue := time.AfterFunc(longestTurn, giveBack)
	end = func() { overdue.Stop(); giveBack() }
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(string) { end() }}), end
}
