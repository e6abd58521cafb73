package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
)

// Path returns the absolute path of a file in the repository.
func Path(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(elements...))
}

// Tool returns the path of a program that hack/tools.sh installs.
func Tool(t T, name string) string {
	t.Helper()
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		if path, err := exec.LookPath(filepath.Join(assets, name)); err == nil {
			return path
		}
	}
	path := Path(".tools", "bin", name)
	require.FileExists(t, path, "run `make tools` first, or the make target of this suite")
	return path
}

var builds sync.Map

// Binary builds an operator, once in each process, and returns its path.
func Binary(t T, operator string) string {
	t.Helper()
	path := Path("bin", operator)
	build, _ := builds.LoadOrStore(operator, sync.OnceValue(func() Result {
		command := exec.Command("go", "build", "-o", path, ".")
		command.Dir = Path("operators", operator)
		return Exec(t, command)
	}))
	build.(func() Result)().Must(t)
	return path
}

// Result is how a command ended.
type Result struct {
	Command        string
	Stdout, Stderr string
	ExitCode       int
}

// Must fails unless the command succeeded, and returns what it printed.
func (r Result) Must(t T) string {
	t.Helper()
	require.Zero(t, r.ExitCode, "%s\n%s%s", r.Command, r.Stdout, r.Stderr)
	return r.Stdout
}

// Exec runs command to its end.
func Exec(t T, command *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return Result{strings.Join(command.Args, " "), stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Offline runs an operator's binary with no cluster to find.
func Offline(t T, operator, stdin string, args ...string) Result {
	t.Helper()
	return runIsolated(t, Binary(t, operator), os.DevNull, TempDir(t), stdin, args)
}

// runIsolated keeps the user's own kubeconfig, proxy and Helm settings out of reach.
func runIsolated(t T, program, kubeconfig, home, stdin string, args []string) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), Patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + home, "PATH=" + os.Getenv("PATH")}
	command.Stdin = strings.NewReader(stdin)
	return Exec(t, command)
}

// TempDir returns a folder that is removed with t.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "fleetops-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

var portsHandedOut sync.Map

// FreeAddress returns a loopback address for a child process to listen on. The
// port is below the ephemeral range, so no outgoing connection takes it first.
func FreeAddress(t T) string {
	t.Helper()
	for range 1000 {
		port := 12000 + rand.IntN(20000)
		if port >= 19000 && port < 20200 {
			continue // Cluster API's in-memory provider takes 19000, and counts up from 20000.
		}
		address := fmt.Sprintf("127.0.0.1:%d", port)
		if _, used := portsHandedOut.LoadOrStore(address, true); used {
			continue
		}
		if listener, err := net.Listen("tcp", address); err == nil {
			require.NoError(t, listener.Close())
			return address
		}
	}
	require.FailNow(t, "no free port on loopback")
	return ""
}

// tether is a shell script that becomes the program in "$@", and has its process
// group killed if the harness dies without cleaning up.
const tether = `(while kill -0 $PPID && kill -0 $$; do sleep 1; done; kill -KILL 0) >/dev/null 2>&1 &
exec "$@"
`
