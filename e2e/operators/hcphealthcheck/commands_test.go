package hcphealthcheck

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestProbeCommand(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.labels = unshared
	f.create(t, c)
	private := plane{namespace: f.namespace, name: "private", awsAccess: "Private", labels: f.labels}
	private.create(t, c)
	probe := func(plane string, exitCode int) string {
		result := c.Command(t, name, "probe", f.namespace+"/"+plane)
		assert.Equal(t, exitCode, result.ExitCode, result)
		return result.Stdout + result.Stderr
	}

	assert.Regexp(t, `^Target: https://`+f.address.String()+`/livez
Chosen: status.controlPlaneEndpoint, because the API server is public
TLS:    TLS 1.3, verified by root-ca, issued by root-ca, expires [\d-]+
Status: 200 OK
Time:   [\d.]+.?s
Result: good
$`, probe("main", 0))
	assert.Len(t, f.probed(), 1)

	assert.Contains(t, probe("private", 1), "NoEndpoint: Nothing to probe: Service "+f.namespace+"/kube-apiserver does not exist")
	serveService(t, c, f.namespace, http.StatusServiceUnavailable)
	assert.Regexp(t, `(?s)svc:\d+/livez at 127.1.0.*endpointAccess is Private.*Status: 503 Service Unavailable.*Result: BadStatus`, probe("private", 1))

	c.Delete(t, cluster.ConfigMaps.Ref(f.namespace, "root-ca"))
	assert.Regexp(t, `(?s)TLS:    failed.*Status: none.*Result: TLSError: .*root-ca is missing`, probe("main", 1))
	assert.Contains(t, probe("absent", 2), "there is no HostedControlPlane")
	assert.Empty(t, c.List(t, cluster.ConfigMaps, f.namespace))
}

func TestListCommand(t *testing.T) {
	f := readyFixture(t)
	plane{namespace: f.namespace, name: "ignored", labels: unshared}.create(t, c)

	assert.Regexp(t, `^NAME +READY +REASON +COUNT +LIVE +EXPIRES +AGE
ignored +false +NoVerdict +0 +- +- +\w+
main +true +ProbesPassed +3 +true +36\dd +\w+
$`, c.Command(t, name, "list", "-n", f.namespace).Must(t))

	type row struct {
		Namespace, Name, Reason string
		Ready, Live             bool
		Count                   int
	}
	var rows []row
	require.NoError(t, json.Unmarshal([]byte(c.Command(t, name, "list", "-A", "-o", "json").Must(t)), &rows))
	assert.Contains(t, rows, row{f.namespace, "main", "ProbesPassed", true, true, 3})
}

func TestBadUsageNamesTheCause(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"--successes must be above 0":          {"--successes=0"},
		"--interval must be above 0":           {"--interval=0"},
		"--timeout must be above 0":            {"--timeout=-1s"},
		"--skip-age must be 0 or more":         {"--skip-age=-1s"},
		"--monitor-interval must be 0 or more": {"--monitor-interval=-1s"},
		`--vpc-endpoint-name "A B"`:            {"--vpc-endpoint-name=A B"},
		`--configmap-suffix ""`:                {"--configmap-suffix="},
		`--configmap-suffix "X"`:               {"list", "--configmap-suffix=X"},
		"holds no PEM certificate":             {"--extra-ca-file=" + examplePath("public.yaml")},
		"--extra-ca-file: open absent.pem":     {"probe", "a/b", "--extra-ca-file=absent.pem"},
		"--timeout must be above 0, not 0s":    {"wait", "a/b", "--timeout=0"},
		`as NAMESPACE/NAME, not ""`:            {"wait"},
		`as NAMESPACE/NAME, not "main"`:        {"probe", "main"},
	} {
		result := cluster.Offline(t, name, "", args...)
		assert.Equal(t, 2, result.ExitCode, args)
		assert.Contains(t, result.Stderr, want)
	}
}
