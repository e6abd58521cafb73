package cluster

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Patience is how long anything is waited for. It is generous, because tests
// share slow machines; the benchmarks measure how long things take.
const Patience = 90 * time.Second

// T is the part of testing.T that the harness needs, so that the demo and the
// benchmarks can use it, and testify, outside a test.
type T interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	FailNow()
	Failed() bool
}

// Main runs body outside a test and exits once its clean-ups have run, also on Ctrl-C.
func Main(body func(t T)) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	report := Try(ctx, body)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case interrupted:
		fmt.Fprintln(os.Stderr, "Stopped.")
		os.Exit(130)
	case report != nil:
		fmt.Fprintln(os.Stderr, report)
		os.Exit(1)
	}
	os.Exit(0)
}

// Try runs body with a T of its own, then its clean-ups. If it failed, the error holds all it logged.
func Try(ctx context.Context, body func(t T)) error {
	t := &attempt{ctx: ctx}
	isolate(func() { body(t) })
	for _, cleanup := range slices.Backward(t.cleanups) {
		isolate(cleanup)
	}
	if t.Failed() {
		return fmt.Errorf("%s", strings.Join(t.lines, "\n"))
	}
	return nil
}

// Eventually repeats check until it passes, and fails with its last report if it never does.
func Eventually(t T, check func(t T)) {
	t.Helper()
	Within(t, Patience, check)
}

// Within is Eventually for something that takes longer than Patience allows.
func Within(t T, patience time.Duration, check func(t T)) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) {
		report := Try(t.Context(), check)
		if report == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Errorf("still not so after %s:\n%v", patience, report)
			t.FailNow()
		}
		Sleep(t, pause)
	}
}

// Throughout repeats check for the whole period, and fails as soon as it does.
func Throughout(t T, period time.Duration, check func(t T)) {
	t.Helper()
	for deadline := time.Now().Add(period); ; Sleep(t, 50*time.Millisecond) {
		if report := Try(t.Context(), check); report != nil {
			t.Errorf("did not hold for %s:\n%v", period, report)
			t.FailNow()
		}
		if time.Now().After(deadline) {
			return
		}
	}
}

// Sleep waits, unless the run is interrupted.
func Sleep(t T, period time.Duration) {
	select {
	case <-time.After(period):
	case <-t.Context().Done():
		t.FailNow()
	}
}

// Parallel calls each for 0 to count-1 on that many workers, and fails with the first failure.
// Clean-ups that a call registers run when it returns.
func Parallel(t T, count, workers int, each func(t T, i int)) {
	t.Helper()
	ctx, fail := context.WithCancelCause(t.Context())
	defer fail(nil)
	slots := make(chan struct{}, workers)
	var running sync.WaitGroup
	for i := 0; i < count && ctx.Err() == nil; i++ {
		slots <- struct{}{}
		running.Go(func() {
			if report := Try(ctx, func(t T) { each(t, i) }); report != nil {
				fail(report)
			}
			<-slots
		})
	}
	running.Wait()
	if ctx.Err() != nil {
		t.Errorf("%v", context.Cause(ctx))
		t.FailNow()
	}
}

// isolate gives run a goroutine that FailNow can end.
func isolate(run func()) {
	var done sync.WaitGroup
	done.Go(run)
	done.Wait()
}

type attempt struct {
	ctx context.Context

	mu       sync.Mutex
	failed   bool
	lines    []string
	cleanups []func()
}

func (*attempt) Helper()                    {}
func (a *attempt) Context() context.Context { return a.ctx }

func (a *attempt) Cleanup(cleanup func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cleanups = append(a.cleanups, cleanup)
}

func (a *attempt) Logf(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

func (a *attempt) Errorf(format string, args ...any) {
	a.Logf(format, args...)
	a.fail()
}

func (a *attempt) FailNow() {
	a.fail()
	runtime.Goexit()
}

func (a *attempt) Failed() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.failed
}

func (a *attempt) fail() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.failed = true
}
