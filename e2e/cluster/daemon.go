package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/stretchr/testify/require"
)

// StartDaemon runs another project's controller from .tools/bin, with the
// administrator's kubeconfig, until t ends. The channel is closed if it exits.
func (c *Cluster) StartDaemon(t T, tool string, args, env []string) <-chan struct{} {
	t.Helper()
	logFile := filepath.Join(TempDir(t), tool+".log")
	command := startTethered(t, Tool(t, tool), append([]string{"--kubeconfig=" + c.Kubeconfig}, args...), env, logFile)
	exited := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		select {
		case <-exited:
			t.Errorf("%s ended early: %s", tool, command.ProcessState)
		default:
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
			<-exited
		}
		logIfFailed(t, tool, ReadFile(t, logFile))
	})
	return exited
}

// startTethered starts a program in a process group of its own, with no more of our environment than PATH.
func startTethered(t T, program string, args, env []string, logFile string) *exec.Cmd {
	t.Helper()
	log, err := os.Create(logFile)
	require.NoError(t, err)
	defer log.Close()
	command := exec.Command("/bin/sh", append([]string{"-c", tether, "sh", program}, args...)...)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	command.Stdout, command.Stderr = log, log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, command.Start())
	return command
}

func logIfFailed(t T, name, log string) {
	if t.Failed() {
		lines := strings.Split(log, "\n")
		t.Logf("last log lines of %s:\n%s", name, strings.Join(lines[max(0, len(lines)-25):], "\n"))
	}
}
