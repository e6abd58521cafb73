// Package probe asks workload clusters for their version, in the background.
package probe

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/vmc-status/internal/rules"
)

const (
	// interval is the least time between two requests to one cluster.
	interval = 5 * time.Minute
	// firstRetry doubles, up to interval, for as long as there is no usable Secret.
	firstRetry = time.Second
	// Probes are paced and not pooled, so that one which hangs holds up no other.
	startsPerSecond = 100
)

// Config connects a Prober to the management cluster.
type Config struct {
	Log logr.Logger
	// ReadSecret returns a Secret's data.
	ReadSecret func(ctx context.Context, secret types.NamespacedName) rules.Read[map[string][]byte]
	// Done is called after each probe, once Version has its result.
	Done func(cluster types.NamespacedName, outcome rules.Outcome)
}

// Prober remembers each Cluster's last probe.
type Prober struct {
	Config
	ctx  context.Context
	pace *rate.Limiter
	now  func() time.Time

	mu      sync.Mutex
	targets map[types.UID]*target
}

type target struct {
	running bool
	last    rules.Read[string]
	due     time.Time

	// The rest is for the running probe alone.
	cluster    types.NamespacedName
	kubeconfig [sha256.Size]byte
	client     *client
	retry      time.Duration
}

// New returns a Prober that works until ctx ends.
func New(ctx context.Context, config Config) *Prober {
	return &Prober{Config: config, ctx: ctx, pace: rate.NewLimiter(startsPerSecond, startsPerSecond), now: time.Now, targets: map[types.UID]*target{}}
}

// Version returns the last result and how long it stands. If there is none, or
// its time is up, it starts a probe and returns Awaited. It never blocks.
func (p *Prober) Version(cluster types.NamespacedName, uid types.UID) (result rules.Read[string], standsFor time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.targets[uid]
	if t == nil {
		t = &target{cluster: cluster}
		p.targets[uid] = t
	}
	if left := t.due.Sub(p.now()); left > 0 {
		return t.last, left
	}
	if !t.running {
		t.running = true
		time.AfterFunc(p.pace.Reserve().Delay(), func() { p.run(t) })
	}
	return rules.Read[string]{Outcome: rules.Awaited}, 0
}

// Forget drops the result and the credentials of a Cluster that is gone.
func (p *Prober) Forget(uid types.UID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.targets, uid)
}

func (p *Prober) run(t *target) {
	result, wait := p.connect(t), interval
	if result.Outcome == rules.Found {
		result, t.retry = p.ask(t), 0
	} else {
		t.retry = min(max(firstRetry, 2*t.retry), interval)
		wait = t.retry
	}

	p.mu.Lock()
	t.running, t.last, t.due = false, result, p.now().Add(wait)
	p.mu.Unlock()
	p.Done(t.cluster, result.Outcome)
}

// connect brings the target's client in line with the Secret, and returns Found if it is usable.
func (p *Prober) connect(t *target) rules.Read[string] {
	key := types.NamespacedName{Namespace: t.cluster.Namespace, Name: t.cluster.Name + "-kubeconfig"}
	secret := p.ReadSecret(p.ctx, key)
	kubeconfig := secret.Value["value"]
	switch {
	case secret.Outcome == rules.NotFound:
		t.client = nil
		return rules.Read[string]{Outcome: rules.NotFound}
	case secret.Outcome != rules.Found:
		return failed("Secret %s: %s", key, secret.Failure)
	case len(kubeconfig) == 0:
		return failed(`Secret %s has no key "value"`, key)
	}
	if sum := sha256.Sum256(kubeconfig); t.client == nil || sum != t.kubeconfig {
		var err error
		if t.client, err = newClient(kubeconfig); err != nil {
			return failed(`key "value" of Secret %s %v`, key, err)
		}
		t.kubeconfig = sum
	}
	return rules.Read[string]{Outcome: rules.Found}
}

func (p *Prober) ask(t *target) rules.Read[string] {
	version, err := t.client.version(p.ctx)
	if err != nil {
		p.Log.Info("A version probe failed", "namespace", t.cluster.Namespace, "cluster", t.cluster.Name, "cause", err.Error())
		return failed("%s", describe(err))
	}
	return rules.Read[string]{Outcome: rules.Found, Value: version}
}

func failed(format string, args ...any) rules.Read[string] {
	return rules.Read[string]{Outcome: rules.Failed, Failure: fmt.Sprintf(format, args...)}
}
