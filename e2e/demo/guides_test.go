package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// TestTheGuidesWorkOnUp follows every guide in turn, on one cluster with all the operators.
func TestTheGuidesWorkOnUp(t *testing.T) {
	guides, err := filepath.Glob(cluster.Path("docs", "guides", "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, guides)

	demo, temp, printed := startDemo(t, "helm upgrade", "--stay")
	exports := strings.Join(regexp.MustCompile(`export .*\n`).FindAllString(printed, -1), "")
	require.Contains(t, exports, "export KUBECONFIG=")

	for _, guide := range guides {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			steps, err := parseGuide(cluster.ReadFile(t, guide))
			require.NoError(t, err)
			require.NotEmpty(t, steps)
			reader := newTerminal(t, exports)
			for _, step := range steps {
				reader.follow(t, step)
			}
		})
	}

	require.NoError(t, demo.Process.Signal(os.Interrupt))
	require.Error(t, demo.Wait())
	requireNothingLeft(t, temp)
}

// terminal is where a reader has pasted the export lines of make up.
type terminal struct {
	exports string
	// folder stands in for the checkout and the home folder, so that nothing is written to either.
	folder string
}

func newTerminal(t *testing.T, exports string) terminal {
	folder := t.TempDir()
	for _, name := range []string{"charts", "operators"} {
		require.NoError(t, os.Symlink(cluster.Path(name), filepath.Join(folder, name)))
	}
	return terminal{exports, folder}
}

// follow runs a step once, unless the guide shows its output. It is then
// repeated until it prints that, because the operators take a moment to act.
func (r terminal) follow(t cluster.T, s step) {
	if len(s.shown) == 0 {
		r.run(t, s)
		return
	}
	cluster.Eventually(t, func(t cluster.T) {
		output := r.run(t, s)
		require.True(t, s.shows(output), "line %d: %s\nprinted:\n%s\nThe guide shows:\n%s", s.line, s.script, output, strings.Join(s.shown, "\n"))
	})
}

// run checks a step's exit status, and returns all that it printed.
func (r terminal) run(t cluster.T, s step) string {
	ctx, cancel := context.WithTimeout(t.Context(), cluster.Patience)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-eo", "pipefail", "-c", "exec 2>&1\n"+r.exports+s.script)
	shell.Dir, shell.Env = r.folder, []string{"HOME=" + r.folder, "PATH=" + os.Getenv("PATH")}
	// A command that outlives the shell would otherwise hold its output open.
	shell.WaitDelay = 10 * time.Second
	result := cluster.Exec(t, shell)
	require.Equal(t, s.status, result.ExitCode, "the exit status of line %d: %s\nprinted:\n%s", s.line, s.script, result.Stdout)
	return result.Stdout
}
