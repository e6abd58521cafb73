package cluster

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/rand"

	"fleetops.dev/e2e/proxy"
)

// Replica says how to start a process. The zero value is what the chart runs.
type Replica struct {
	// Args and Env are added to the container's.
	Args, Env []string
	// Proxy is used in place of a new one, so that a fault or a record can span restarts.
	Proxy *proxy.Proxy
	// Direct uses no proxy, for measuring.
	Direct bool
	// Unrouted keeps a webhook replica out of its Service.
	Unrouted bool
}

// Process is one running replica. It is killed when the T that started it ends.
type Process struct {
	// Proxy has seen every request of the process.
	Proxy *proxy.Proxy
	// Addresses holds where it listens: health, metrics, webhook and pprof.
	Addresses map[string]string
	// LogFile holds its output.
	LogFile string

	release  *Release
	pod      pod
	command  *exec.Cmd
	exited   chan struct{}
	unrouted atomic.Bool
}

// Start runs one replica from the release's Deployment, and waits until it is ready.
func (r *Release) Start(t T) *Process {
	t.Helper()
	process := r.Launch(t, Replica{})
	process.AwaitReady(t)
	return process
}

// NewProxy starts a proxy to the API server, until t ends.
func (c *Cluster) NewProxy(t T) *proxy.Proxy {
	t.Helper()
	started, err := proxy.Start(c.Config)
	require.NoError(t, err)
	t.Cleanup(started.Close)
	return started
}

// Launch runs one replica from the release's Deployment, and does not wait for it.
func (r *Release) Launch(t T, replica Replica) *Process {
	t.Helper()
	binary := r.Binary
	if binary == "" {
		binary = Binary(t, r.Operator)
	}
	deployment := r.Deployment(t)
	pod := pod{r.cluster, r.Namespace, deployment.Name + "-" + rand.String(5), deployment.Spec.Template.Spec, TempDir(t)}
	p := &Process{Proxy: replica.Proxy, LogFile: filepath.Join(pod.dir, "log"), release: r, pod: pod, exited: make(chan struct{})}
	p.unrouted.Store(replica.Unrouted)

	server, ca := r.cluster.Config.Host, r.cluster.Config.CAData
	if !replica.Direct {
		if p.Proxy == nil {
			p.Proxy = r.cluster.NewProxy(t)
		}
		server, ca = p.Proxy.URL(), p.Proxy.CA()
	}
	env := append(pod.env(t), replica.Env...)
	var args []string
	args, p.Addresses = pod.args(t, env, replica.Args)
	require.NoError(t, pod.project(t.Context()))

	p.command = startTethered(t, binary, append(args, "--kubeconfig="+pod.kubeconfig(t, server, ca)), env, p.LogFile)

	running, ended := context.WithCancel(context.Background())
	go func() {
		_ = p.command.Wait()
		// Takes the tether with it.
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL)
		ended()
		p.route(false)
		close(p.exited)
	}()
	go p.tend(running)
	t.Cleanup(func() {
		p.Kill()
		logIfFailed(t, pod.name, p.Log())
	})
	return p
}

// tend keeps volumes and the webhook's endpoints current.
func (p *Process) tend(running context.Context) {
	if len(p.pod.spec.Volumes) == 0 && p.Addresses["webhook"] == "" {
		return
	}
	for ticks := time.Tick(250 * time.Millisecond); ; {
		select {
		case <-running.Done():
			return
		case <-ticks:
			_ = p.pod.project(running) // A kubelet keeps the old files too.
			p.Ready()
		}
	}
}

var probeClient = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

// Ready asks the container's readiness probe.
func (p *Process) Ready() bool {
	response, err := probeClient.Get("http://" + p.Addresses["health"] + p.pod.container().ReadinessProbe.HTTPGet.Path)
	if err == nil {
		_ = response.Body.Close()
	}
	ready := err == nil && response.StatusCode == http.StatusOK
	p.route(ready)
	return ready
}

func (p *Process) route(ready bool) {
	if address := p.Addresses["webhook"]; address != "" {
		p.release.webhooks.setReady(address, ready && !p.unrouted.Load())
	}
}

// AwaitReady waits for the readiness probe, and fails if the process exits first.
func (p *Process) AwaitReady(t T) {
	t.Helper()
	Eventually(t, func(t T) { require.True(t, p.Exited() || p.Ready(), "%s is not ready", p.pod.name) })
	require.False(t, p.Exited(), "%s exited", p.pod.name)
}

// Stop ends the process as a kubelet would, and expects a clean exit.
func (p *Process) Stop(t T) {
	t.Helper()
	p.unrouted.Store(true)
	p.route(false)
	require.NoError(t, p.command.Process.Signal(syscall.SIGTERM))
	require.Zero(t, p.AwaitExit(t), "exit status of %s", p.pod.name)
}

// Kill ends the process at once.
func (p *Process) Kill() {
	p.unrouted.Store(true)
	_ = p.command.Process.Kill() // It may be gone already.
	<-p.exited
}

// AwaitExit waits for the process to end, and returns its exit status.
func (p *Process) AwaitExit(t T) int {
	t.Helper()
	select {
	case <-p.exited:
	case <-t.Context().Done():
		t.FailNow()
	case <-time.After(Patience):
		require.FailNow(t, p.pod.name+" is still running")
	}
	return p.command.ProcessState.ExitCode()
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.exited }

// PID is the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Log returns all that the process has printed.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.LogFile) // It is gone only after the clean-up.
	return string(text)
}
