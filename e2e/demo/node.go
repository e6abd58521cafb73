package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/e2e/cluster"
)

const (
	pollInterval = 500 * time.Millisecond
	restartDelay = 10 * time.Second
)

// node stands in for the Deployment controller and the kubelet. It runs one process
// for each operator's Deployment, whatever its number of replicas above zero.
type node struct {
	cluster *cluster.Cluster
	logs    string
	// workloads is used only by the goroutine that calls take and run.
	workloads map[types.UID]workload
	running   sync.WaitGroup
}

// workload is one generation of a Deployment.
type workload struct {
	release    *cluster.Release
	generation int64
	stop       context.CancelFunc
	stopped    chan struct{}
}

func newNode(t cluster.T, c *cluster.Cluster) *node {
	return &node{cluster: c, logs: cluster.TempDir(t), workloads: map[types.UID]workload{}}
}

// logFile is a link to the log of the Deployment's current process.
func (n *node) logFile(namespace, name string) string {
	return filepath.Join(n.logs, name+"."+namespace+".log")
}

// take puts a process that is already running in the node's care.
func (n *node) take(t cluster.T, release *cluster.Release, process *cluster.Process) {
	deployment := release.Deployment(t)
	n.start(t, &deployment, release, process)
}

// run follows the Deployments until t ends.
func (n *node) run(t cluster.T) {
	defer n.running.Wait()
	for ; ; cluster.Sleep(t, pollInterval) {
		list, err := n.cluster.Clientset.AppsV1().Deployments("").List(t.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/part-of=fleetops"})
		if err != nil {
			continue // The API server is busy, or the demo is ending.
		}
		present := map[types.UID]bool{}
		for _, deployment := range list.Items {
			present[deployment.UID] = true
			switch old, known := n.workloads[deployment.UID]; {
			case !known:
				n.start(t, &deployment, n.cluster.Adopt(t, &deployment), nil)
			case old.generation != deployment.Generation:
				old.stop()
				<-old.stopped
				n.start(t, &deployment, old.release, nil)
			}
		}
		for uid, gone := range n.workloads {
			if !present[uid] {
				gone.stop()
				delete(n.workloads, uid)
			}
		}
	}
}

// start keeps a process running for that generation of the Deployment. What goes wrong is printed, and does not end the demo.
func (n *node) start(t cluster.T, deployment *appsv1.Deployment, release *cluster.Release, process *cluster.Process) {
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	n.workloads[deployment.UID] = workload{release, deployment.Generation, stop, stopped}
	n.running.Go(func() {
		defer close(stopped)
		for ; ctx.Err() == nil; process = nil {
			report := cluster.Try(ctx, func(t cluster.T) { n.runOnce(t, deployment, release, process) })
			if report != nil && ctx.Err() == nil {
				fmt.Printf("%v\nStarting %s again in %s.\n", report, deployment.Name, restartDelay)
			}
			select {
			case <-ctx.Done():
			case <-time.After(restartDelay):
			}
		}
	})
}

// runOnce launches a process unless it is given one, and reports its readiness until t ends or it exits.
func (n *node) runOnce(t cluster.T, deployment *appsv1.Deployment, release *cluster.Release, process *cluster.Process) {
	if *deployment.Spec.Replicas == 0 {
		n.cluster.ReportStatus(t, deployment, true)
		<-t.Context().Done()
		return
	}
	link := n.logFile(deployment.Namespace, deployment.Name)
	if process == nil {
		n.cluster.ReportStatus(t, deployment, false)
		process = release.Launch(t, cluster.Replica{Direct: true})
		fmt.Printf("Started %s with its current values. It logs to %s\n", deployment.Name, link)
	}
	// A process that is stopped, not killed, releases its Lease for the next.
	defer func() { _ = cluster.Try(context.WithoutCancel(t.Context()), process.Stop) }()
	_ = os.Remove(link) // There is none at first.
	require.NoError(t, os.Symlink(process.LogFile, link))

	for wasReady := false; ; cluster.Sleep(t, pollInterval) {
		if ready := process.Ready(); ready != wasReady {
			// Helm writes the webhook configurations after the Deployment, so they are not there to route at launch.
			release.RouteWebhooks(t)
			n.cluster.ReportStatus(t, deployment, ready)
			wasReady = ready
		}
		if process.Exited() {
			n.cluster.ReportStatus(t, deployment, false)
			t.Errorf("%s has exited.", deployment.Name)
			return
		}
	}
}
