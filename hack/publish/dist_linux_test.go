package main

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachArchiveWorksOutsideTheCheckout(t *testing.T) {
	// What a command can do with no cluster: the subcommand, and a part of what it prints for the examples.
	offline := map[string]struct{ command, example, output string }{
		"crd-upgrade":     {"render", "rollingupgrade.yaml", "kind: RollingUpgrade"},
		"oacp-deployment": {"render", "single-node.yaml", "kind: AgentClusterInstall"},
		"mhc-webhook":     {"check", "faulty/warned.yaml", "warn"},
	}
	for _, op := range operators(t) {
		t.Run(op.name, func(t *testing.T) {
			t.Parallel()
			j := hostJob(t, repository)
			require.NoError(t, j.dist([]string{op.name}, []string{"linux/" + runtime.GOARCH}))
			archive := op.name + "_" + op.version + "_linux_" + runtime.GOARCH + ".tar.gz"
			check := exec.Command("sha256sum", "--check", "--strict", "SHA256SUMS")
			check.Dir = j.out
			checked, err := check.CombinedOutput()
			require.NoError(t, err)
			require.Equal(t, archive+": OK\n", string(checked))

			laptop := t.TempDir()
			require.NoError(t, run(exec.Command("tar", "-xzf", filepath.Join(j.out, archive), "-C", laptop)))
			require.Equal(t, read(t, repository, "LICENSE"), read(t, laptop, "LICENSE"))
			binary, err := elf.Open(filepath.Join(laptop, op.name))
			require.NoError(t, err)
			defer binary.Close()
			require.Nil(t, binary.Section(".symtab"), "the binary must be stripped")

			output := func(stdin string, args ...string) string {
				command := exec.Command(filepath.Join(laptop, op.name), args...)
				command.Dir, command.Env, command.Stdin = laptop, []string{}, strings.NewReader(stdin)
				output, err := command.CombinedOutput()
				require.NoError(t, err, "%s", output)
				return string(output)
			}
			require.Equal(t, op.name+" "+op.version+"\n", output("", "version"))
			if work, found := offline[op.name]; found {
				example := read(t, repository, "operators", op.name, "examples", work.example)
				require.Contains(t, output(string(example), work.command, "-"), work.output)
			}
		})
	}
}

func TestABadPlatformIsRefusedBeforeAnyBuild(t *testing.T) {
	j := hostJob(t, repository)
	require.ErrorContains(t, j.dist([]string{operators(t)[0].name}, []string{"linux/amd64", "arm64"}), `platform "arm64" is not OS/ARCH`)
	require.NoDirExists(t, filepath.Join(j.out, "linux-amd64"))
}
