package probe

import (
	"sync"
	"time"
)

// Lane starts jobs in order, a limited number at a time, so that a wave of
// handshakes cannot starve itself of CPU and time out. A job that takes longer
// than Patience is waiting for the network, and makes room while it goes on.
type Lane struct {
	Width    int
	Patience time.Duration

	mu      sync.Mutex
	busy    int
	waiting []func()
}

// Go runs job on a goroutine of its own, now or when there is room. It never blocks.
func (l *Lane) Go(job func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busy == l.Width {
		l.waiting = append(l.waiting, job)
		return
	}
	l.busy++
	go l.run(job)
}

func (l *Lane) run(job func()) {
	overdue := time.AfterFunc(l.Patience, l.makeRoom)
	job()
	if overdue.Stop() {
		l.makeRoom()
	}
}

func (l *Lane) makeRoom() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) == 0 {
		l.busy--
		return
	}
	go l.run(l.waiting[0])
	l.waiting[0] = nil
	l.waiting = l.waiting[1:]
}
