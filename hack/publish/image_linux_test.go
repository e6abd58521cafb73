package main

import (
	"crypto/sha256"
	"crypto/x509"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"
)

func TestEachImageRunsItsEntrypoint(t *testing.T) {
	for _, op := range operators(t) {
		t.Run(op.name, func(t *testing.T) {
			t.Parallel()
			j := hostJob(t, repository)
			require.NoError(t, j.run([]string{op.name}))

			// Loading by the chart's default name shows that the two agree.
			tag, err := name.NewTag(fmt.Sprintf("localhost/fleetops/%s:%s", op.name, op.version))
			require.NoError(t, err)
			image, err := tarball.ImageFromPath(filepath.Join(j.out, fmt.Sprintf("%s-%s-linux-%s.tar", op.name, op.version, runtime.GOARCH)), &tag)
			require.NoError(t, err)
			config, err := image.ConfigFile()
			require.NoError(t, err)
			require.Equal(t, "65532:65532", config.Config.User)
			require.Equal(t, "linux/"+runtime.GOARCH, config.Platform().String())
			require.Len(t, config.Config.Entrypoint, 1)

			root := t.TempDir()
			unpack := exec.Command("tar", "-xpC", root)
			unpack.Stdin = mutate.Extract(image)
			require.NoError(t, run(unpack))
			require.True(t, x509.NewCertPool().AppendCertsFromPEM(read(t, root, "etc/ssl/certs/ca-certificates.crt")))

			entrypoint := filepath.Join(root, config.Config.Entrypoint[0])
			binary, err := elf.Open(entrypoint)
			require.NoError(t, err)
			defer binary.Close()
			require.Nil(t, binary.Section(".interp"), "the binary must be static")

			command := &exec.Cmd{Path: entrypoint, Args: []string{op.name, "--version"}, Env: []string{}}
			if os.Geteuid() == 0 {
				// Only root can show it nothing but the image, as the image's user.
				require.NoError(t, os.Chmod(root, 0o755))
				command.Path, command.Dir = config.Config.Entrypoint[0], "/"
				command.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: 65532, Gid: 65532}}
			}
			output, err := command.CombinedOutput()
			require.NoError(t, err, "%s", output)
			require.Equal(t, op.name+" "+op.version+"\n", string(output))
		})
	}
}

func TestAnotherCheckoutGivesTheSameBytes(t *testing.T) {
	op := operators(t)[0]
	sums := func() map[string][sha256.Size]byte {
		j := hostJob(t, copyOf(t, op))
		require.NoError(t, j.run([]string{op.name}))
		files, err := filepath.Glob(filepath.Join(j.out, op.name+"-*"))
		require.NoError(t, err)
		require.Len(t, files, 2, "an image and a chart")
		sums := map[string][sha256.Size]byte{}
		for _, file := range files {
			sums[filepath.Base(file)] = sha256.Sum256(read(t, file))
		}
		return sums
	}
	first := sums()
	for variable, value := range map[string]string{"TZ": "Asia/Tokyo", "GOFLAGS": "-tags=other", "CGO_ENABLED": "1", "GOAMD64": "v3"} {
		t.Setenv(variable, value)
	}
	require.Equal(t, first, sums())
}
