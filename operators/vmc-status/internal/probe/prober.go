// Package probe reads workload clusters' kubeconfigs, and asks those clusters for their version in the background.
package probe

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/background"
)

const (
	// interval is the least time between two requests to one cluster.
	interval = 5 * time.Minute
	// firstRetry doubles, up to interval, for as long as there is no usable Secret.
	firstRetry = time.Second
)

// ReadKubeconfig returns the text of a Cluster's kubeconfig.
type ReadKubeconfig func(ctx context.Context, cluster types.NamespacedName) rules.Read[[]byte]

// Prober remembers each Cluster's last probe. As a source, it enqueues the Cluster's key when a probe has ended.
type Prober struct {
	*background.Prober[result]
	read  ReadKubeconfig
	ended func(rules.Outcome)
	now   func() time.Time

	// starting keeps two VMCs of one Cluster from asking it twice.
	starting sync.Mutex
}

type result struct {
	uid     types.UID
	version rules.Read[string]
	due     time.Time
	// retry is the last wait for a usable Secret, or 0.
	retry time.Duration
}

// New returns a Prober that calls ended after each probe.
func New(read ReadKubeconfig, ended func(rules.Outcome)) *Prober {
	return &Prober{Prober: background.NewProber[result](), read: read, ended: ended, now: time.Now}
}

// Version returns the last result and how long it stands. It is Awaited if there is none, or its time is up.
func (p *Prober) Version(cluster types.NamespacedName, uid types.UID) (version rules.Read[string], standsFor time.Duration) {
	if last, _ := p.Result(cluster); last != nil && last.uid == uid {
		if standsFor = last.due.Sub(p.now()); standsFor > 0 {
			return last.version, standsFor
		}
	}
	return rules.Read[string]{Outcome: rules.Awaited}, 0
}

// ProbeIfDue starts a probe, unless one is running or the last result still stands. It never blocks.
func (p *Prober) ProbeIfDue(cluster types.NamespacedName, uid types.UID) {
	p.starting.Lock()
	defer p.starting.Unlock()
	last, running := p.Result(cluster)
	if _, standsFor := p.Version(cluster, uid); running || standsFor > 0 {
		return
	}
	retry := firstRetry
	if last != nil && last.uid == uid {
		retry = min(max(firstRetry, 2*last.retry), interval)
	}
	p.Probe(cluster, func(ctx context.Context) result {
		version, asked := p.ask(ctx, cluster)
		if ctx.Err() == nil {
			p.ended(version.Outcome)
		}
		if asked {
			return result{uid: uid, version: version, due: p.now().Add(interval)}
		}
		return result{uid: uid, version: version, due: p.now().Add(retry), retry: retry}
	})
}

func (p *Prober) ask(ctx context.Context, cluster types.NamespacedName) (version rules.Read[string], asked bool) {
	kubeconfig := p.read(ctx, cluster)
	if kubeconfig.Outcome != rules.Found {
		return rules.Read[string]{Outcome: kubeconfig.Outcome, Failure: kubeconfig.Failure}, false
	}
	workload, err := newClient(kubeconfig.Value)
	if err != nil {
		return failed(unusable(cluster, err)), false
	}
	answer, err := workload.version(ctx)
	if err != nil {
		log.FromContext(ctx).Info("A version probe failed", "namespace", cluster.Namespace, "cluster", cluster.Name, "cause", err.Error())
		return failed(describe(err)), true
	}
	return rules.Read[string]{Outcome: rules.Found, Value: answer}, true
}

func unusable(cluster types.NamespacedName, why error) string {
	return fmt.Sprintf("key %q of Secret %s %v", api.KubeconfigKey, api.KubeconfigOf(cluster), why)
}

func failed(cause string) rules.Read[string] {
	return rules.Read[string]{Outcome: rules.Failed, Failure: cause}
}
