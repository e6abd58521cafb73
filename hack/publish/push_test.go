package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/require"
)

// startRegistry runs one on loopback that wants a password, and logs in to it as docker login would.
func startRegistry(t *testing.T) (address string, writes *atomic.Int64) {
	writes = new(atomic.Int64)
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "open" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if request.Method != http.MethodGet && request.Method != http.MethodHead {
			writes.Add(1)
		}
		store.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	address = server.Listener.Addr().String()
	logIn(t, address, "open")
	return address, writes
}

func logIn(t *testing.T, address, password string) {
	home := t.TempDir()
	write(t, filepath.Join(home, "config.json"),
		fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, address, base64.StdEncoding.EncodeToString([]byte("tester:"+password))))
	for _, variable := range []string{"DOCKER_CONFIG", "HELM_CONFIG_HOME", "HELM_CACHE_HOME"} {
		t.Setenv(variable, home)
	}
}

func TestPush(t *testing.T) {
	op := operators(t)[0]
	address, writes := startRegistry(t)
	j := hostJob(t, withEmptyProgram(t, op))
	j.architectures, j.registry = []string{"amd64", "arm64"}, address+"/team"
	image := fmt.Sprintf("%s/team/%s:%s", address, op.name, op.version)
	push := func() error { return j.run([]string{op.name}) }

	t.Run("needs the password", func(t *testing.T) {
		logIn(t, address, "wrong")
		require.ErrorContains(t, push(), "401 Unauthorized")
	})
	require.NoError(t, push())

	t.Run("the tag holds both architectures", func(t *testing.T) {
		tag, err := name.NewTag(image)
		require.NoError(t, err)
		index, err := remote.Index(tag, login)
		require.NoError(t, err)
		require.NoError(t, validate.Index(index))
		manifest, err := index.IndexManifest()
		require.NoError(t, err)
		require.Len(t, manifest.Manifests, 2)
		require.Equal(t, "linux/amd64", manifest.Manifests[0].Platform.String())
		require.Equal(t, "linux/arm64", manifest.Manifests[1].Platform.String())
	})
	t.Run("the chart names the pushed image", func(t *testing.T) {
		chart := fmt.Sprintf("oci://%s/team/charts/%s", address, op.name)
		output, err := exec.Command(j.helm, "template", chart, "--version", op.version, "--plain-http").CombinedOutput()
		require.NoError(t, err, "%s", output)
		require.Contains(t, string(output), fmt.Sprintf("image: %q", image))
	})

	pushed := writes.Load()
	t.Run("the same again changes nothing", func(t *testing.T) {
		require.NoError(t, push())
		require.Equal(t, pushed, writes.Load())
	})
	t.Run("a version is never replaced", func(t *testing.T) {
		write(t, filepath.Join(j.root, "charts", op.name, "templates/more.yaml"), "# changed\n")
		require.ErrorContains(t, push(), "/charts/"+op.name+":"+op.version+" exists with other content")
		write(t, filepath.Join(j.root, "operators", op.name, "main.go"), "package main\n\nfunc main() { println() }\n")
		require.ErrorContains(t, push(), image+" exists with other content")
		require.Equal(t, pushed, writes.Load())
	})
	t.Run("the chart's version must be the operator's", func(t *testing.T) {
		write(t, filepath.Join(j.root, "operators", op.name, "VERSION"), "99.0.0\n")
		require.ErrorContains(t, push(), "Chart.yaml is out of date: run make generate-charts")
		require.Equal(t, pushed, writes.Load())
	})
}

func TestTheUmbrellaIsPushedOnlyWithEveryOperator(t *testing.T) {
	ops := operators(t)
	var names []string
	for _, op := range ops {
		names = append(names, op.name)
	}
	address, _ := startRegistry(t)
	j := hostJob(t, withEmptyProgram(t, ops...))
	j.registry = address + "/team"
	umbrella, err := j.readChart(umbrellaName)
	require.NoError(t, err)
	render := func() ([]byte, error) {
		return exec.Command(j.helm, "template", "oci://"+j.registry+"/charts/fleetops", "--version", umbrella.Version, "--plain-http",
			"--set", strings.Join(names, ".enabled=true,")+".enabled=true").CombinedOutput()
	}

	require.NoError(t, j.run(names[:1]))
	output, err := render()
	require.Error(t, err)
	require.Contains(t, string(output), "not found")

	require.NoError(t, j.run(names))
	output, err = render()
	require.NoError(t, err, "%s", output)
	for _, op := range ops {
		require.Contains(t, string(output), fmt.Sprintf(`image: "%s/%s:%s"`, j.registry, op.name, op.version))
	}

	require.NoError(t, j.publishUmbrella(ops), "the same content again")
	write(t, filepath.Join(j.root, "charts/fleetops/templates/more.yaml"), "# changed\n")
	require.ErrorContains(t, j.publishUmbrella(ops), "exists with other content: raise the version in charts/fleetops/Chart.yaml")
}

func TestRegistryMustNameAHost(t *testing.T) {
	for _, good := range []string{"127.0.0.1:5000", "localhost:5000/team", "registry.example.com/a/b"} {
		require.NoError(t, checkRegistry(good))
	}
	for _, bad := range []string{"team", "team/fleetops", "https://registry.example.com", "registry.example.com/Team", "registry.example.com/a:1"} {
		require.ErrorContains(t, checkRegistry(bad), "is not HOST or HOST/PATH", bad)
	}
}

func TestOnlyLoopbackGetsPlainHTTP(t *testing.T) {
	for address, plain := range map[string]bool{
		"localhost:5000": true, "127.0.0.1:5000": true, "[::1]:5000": true, "192.0.2.1:5000": false, "localhost.example.com": false,
	} {
		require.Equal(t, plain, isLoopback(address), address)
	}
}
