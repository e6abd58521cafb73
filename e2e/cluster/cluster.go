// Package cluster is the local cluster that the demo, the suites and the
// benchmarks share: a real kube-apiserver and etcd on loopback, into which
// operators are installed by Helm and run from their Deployments.
//
// There is no kubelet, scheduler or garbage collector.
package cluster

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// Cluster is a running API server. Its clients are an administrator's.
type Cluster struct {
	Config    *rest.Config
	Clientset kubernetes.Interface
	Dynamic   dynamic.Interface
	// Kubeconfig is the path of the administrator's kubeconfig.
	Kubeconfig string

	dir        string
	plane      *envtest.ControlPlane
	resources  sync.Map
	namespaces atomic.Int64

	scraper      sync.Once
	scraperToken string
}

var silenceLibraries = sync.OnceFunc(func() {
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
})

// Start runs a cluster until t ends, with the named CRDs installed.
func Start(t T, crds ...CRD) *Cluster {
	t.Helper()
	silenceLibraries()
	c := &Cluster{dir: TempDir(t)}
	c.Kubeconfig = filepath.Join(c.dir, "kubeconfig")
	c.plane = c.controlPlane(t)
	t.Cleanup(c.stop)
	require.NoError(t, c.plane.Start())

	admin, err := c.plane.AddUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}},
		&rest.Config{QPS: -1, WarningHandler: rest.NoWarnings{}, DisableCompression: true})
	require.NoError(t, err)
	kubeconfig, err := admin.KubeConfig()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(c.Kubeconfig, kubeconfig, 0o600))
	c.Config = admin.Config()
	c.Clientset = kubernetes.NewForConfigOrDie(c.Config)
	c.Dynamic = dynamic.NewForConfigOrDie(c.Config)

	c.awaitReady(t)
	c.InstallCRDs(t, crds...)
	return c
}

// TestMain runs a package's tests between setUp and its clean-ups, so that they can share a cluster.
func TestMain(m *testing.M, setUp func(t T)) {
	Main(func(t T) {
		setUp(t)
		ended := make(chan int, 1)
		go func() { ended <- m.Run() }()
		select {
		case code := <-ended:
			if code != 0 {
				t.FailNow()
			}
		case <-t.Context().Done():
		}
	})
}

func (c *Cluster) controlPlane(t T) *envtest.ControlPlane {
	// The API server's graceful stop waits a minute for open watches. etcd needs its own, because it runs without fsync.
	const killAfter = time.Millisecond
	etcd := &envtest.Etcd{
		Path: c.tethered(t, "etcd"), DataDir: filepath.Join(c.dir, "etcd-data"), URL: &url.URL{Scheme: "http", Host: FreeAddress(t)},
		StartTimeout: Patience, StopTimeout: Patience,
	}
	etcd.Configure().Set("listen-peer-urls", "http://"+FreeAddress(t))

	server := &envtest.APIServer{Path: c.tethered(t, "kube-apiserver"), CertDir: c.dir, StartTimeout: Patience, StopTimeout: killAfter}
	server.Address, server.Port, _ = net.SplitHostPort(FreeAddress(t))
	server.Configure().
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "127.1.0.0/24").
		// OpenShift turns this on, and it asks more rights of whoever sets an owner.
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	return &envtest.ControlPlane{Etcd: etcd, APIServer: server}
}

func (c *Cluster) tethered(t T, tool string) string {
	path := filepath.Join(c.dir, tool)
	quoted := "'" + strings.ReplaceAll(Tool(t, tool), "'", `'\''`) + "'"
	// envtest probes for flags with --help, outside any process group of its own.
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" != --help ] || exec %s --help\nset -- %[1]s \"$@\"\n%s", quoted, tether)
	require.NoError(t, writeExecutable(path, script))
	return path
}

func (c *Cluster) stop() {
	c.stopAPIServer()
	c.stopEtcd()
}

// The errors of both stops only say that the process had to be killed.
func (c *Cluster) stopAPIServer() {
	_ = c.plane.APIServer.Stop()
	awaitClosed(c.plane.APIServer.HostPort())
}

func (c *Cluster) stopEtcd() {
	_ = c.plane.Etcd.Stop()
	awaitClosed(c.plane.Etcd.URL.Host)
}

func (c *Cluster) startAPIServer(t T) {
	t.Helper()
	c.plane.APIServer.Args = nil
	require.NoError(t, c.plane.APIServer.Start())
	c.awaitReady(t)
}

func (c *Cluster) awaitReady(t T) {
	t.Helper()
	Eventually(t, func(t T) {
		for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
			require.NoError(t, c.Clientset.Discovery().RESTClient().Get().AbsPath(path).Do(t.Context()).Error())
		}
	})
}

// RestartAPIServer kills the API server and starts it again at the same address.
func (c *Cluster) RestartAPIServer(t T) {
	t.Helper()
	c.stopAPIServer()
	c.startAPIServer(t)
}

// Snapshot saves everything that is stored. Each call of restore restarts the cluster from there.
func (c *Cluster) Snapshot(t T) (restore func(t T)) {
	t.Helper()
	live, saved := c.plane.Etcd.DataDir, filepath.Join(TempDir(t), "etcd-data")
	copyStopped := func(t T, to, from string) {
		c.stop()
		require.NoError(t, os.RemoveAll(to))
		require.NoError(t, os.CopyFS(to, os.DirFS(from)))
		c.plane.Etcd.Args = nil
		require.NoError(t, c.plane.Etcd.Start())
		c.startAPIServer(t)
	}
	copyStopped(t, saved, live)
	return func(t T) { copyStopped(t, live, saved) }
}

// Kubectl runs kubectl as the administrator.
func (c *Cluster) Kubectl(t T, stdin string, args ...string) Result {
	t.Helper()
	return runIsolated(t, Tool(t, "kubectl"), c.Kubeconfig, c.dir, stdin, args)
}

// Helm runs helm as the administrator.
func (c *Cluster) Helm(t T, stdin string, args ...string) Result {
	t.Helper()
	return runIsolated(t, Tool(t, "helm"), c.Kubeconfig, c.dir, stdin, args)
}

// Command runs an operator's binary as the administrator, for its subcommands.
func (c *Cluster) Command(t T, operator string, args ...string) Result {
	t.Helper()
	return runIsolated(t, Binary(t, operator), c.Kubeconfig, c.dir, "", args)
}

func awaitClosed(address string) {
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		_ = connection.Close()
	}
}

// writeExecutable holds off forks: a child that inherited the open file would make running it fail.
func writeExecutable(path, script string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte(script), 0o700)
}
