package webhook

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

const (
	clients = 8
	// Servers take turns this many times, so that a change in the machine's load meets them all.
	rounds = 8
)

type server struct {
	caller  *mhc.Caller
	pid     int
	clients []*client
	// hasMatchConditions is true of ours. Cluster API registers its webhooks with none.
	hasMatchConditions bool
}

// startPeer serves with the certificate of ours, so that TLS costs both the same.
func startPeer(t cluster.T, c *cluster.Cluster, release *cluster.Release) server {
	binary, dir, address := cluster.Path("bin", "capi-webhook"), cluster.TempDir(t), cluster.FreeAddress(t)
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Dir = cluster.Path("e2e", "bench", "webhook", "peer")
	cluster.Exec(t, build).Must(t)

	secret, err := c.Clientset.CoreV1().Secrets(release.Namespace).Get(t.Context(), mhc.Operator+"-tls", metav1.GetOptions{})
	require.NoError(t, err)
	for name, content := range secret.Data {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	_, port, _ := net.SplitHostPort(address)
	peer := exec.CommandContext(t.Context(), binary, "--port", port, "--cert-dir", dir)
	require.NoError(t, peer.Start())
	t.Cleanup(func() { _, _ = peer.Process.Kill(), peer.Wait() })

	caller := mhc.NewCaller(t, address, mhc.Operator+"-webhook."+release.Namespace+".svc", secret.Data["ca.crt"])
	return newServer(t, caller, peer.Process.Pid)
}

func newServer(t cluster.T, caller *mhc.Caller, pid int) server {
	s := server{caller: caller, pid: pid}
	for range clients {
		c := &client{}
		t.Cleanup(func() {
			if c.connection != nil {
				_ = c.connection.Close()
			}
		})
		s.clients = append(s.clients, c)
	}
	return s
}

// connect is put off until the first write, because a server closes a connection that stays unused.
func (c *client) connect(t cluster.T, caller *mhc.Caller) {
	if c.connection != nil {
		return
	}
	cluster.Eventually(t, func(t cluster.T) {
		connection, err := caller.Dial()
		require.NoError(t, err)
		c.connection, c.answers = connection, bufio.NewReader(connection)
	})
}

// client sends prepared bytes. It shares the cores with the servers, and an
// http.Client would take more of them than the faster server does.
type client struct {
	connection net.Conn
	answers    *bufio.Reader
	body       bytes.Buffer
}

func (c *client) admit(requests [][]byte) error {
	for _, request := range requests {
		if _, err := c.connection.Write(request); err != nil {
			return err
		}
		response, err := http.ReadResponse(c.answers, nil)
		if err != nil {
			return err
		}
		c.body.Reset()
		_, err = c.body.ReadFrom(response.Body)
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK || !bytes.Contains(c.body.Bytes(), []byte(`"allowed":true`)) {
			return fmt.Errorf("the answer was %s: %s", response.Status, &c.body)
		}
	}
	return nil
}

// drive has each client make that many writes, and returns how long each took.
func (s server) drive(t cluster.T, writes []write, each int) []time.Duration {
	latencies := make([]time.Duration, clients*each)
	cluster.Parallel(t, clients, clients, func(t cluster.T, n int) {
		s.clients[n].connect(t, s.caller)
		require.NoError(t, s.clients[n].connection.SetDeadline(time.Now().Add(cluster.Patience)))
		for i := n * each; i < (n+1)*each; i++ {
			began := time.Now()
			require.NoError(t, s.clients[n].admit(writes[i%len(writes)].requestsTo(s)))
			latencies[i] = time.Since(began)
		}
	})
	return latencies
}

// compare gives each server the same writes.
func compare(t cluster.T, writes []write, count int, servers ...server) []Cost {
	// The clients share the machine, and must leave the server some of it.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(1, runtime.NumCPU()/2)))
	each := count / rounds / clients
	before, p99s := make([]time.Duration, len(servers)), make([][]time.Duration, len(servers))
	for i, s := range servers {
		s.drive(t, writes, each/4) // Warms up.
		before[i] = cluster.CPUTime(t, s.pid)
	}
	for range rounds {
		for i, s := range servers {
			latencies := s.drive(t, writes, each)
			slices.Sort(latencies)
			p99s[i] = append(p99s[i], latencies[len(latencies)*99/100])
		}
	}
	costs := make([]Cost, len(servers))
	for i, s := range servers {
		slices.Sort(p99s[i])
		costs[i] = Cost{CPU: (cluster.CPUTime(t, s.pid) - before[i]) / time.Duration(rounds*clients*each), P99: p99s[i][rounds/2]}
	}
	return costs
}
