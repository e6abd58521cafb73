package ship_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

func TestEachSchemaIsClosed(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		result := template(t, operator, "{replicas: 2, log: {colour: true}}")
		require.NotZero(t, result.ExitCode)
		require.Contains(t, result.Stderr, "'replicas' not allowed")
		require.Contains(t, result.Stderr, "'colour' not allowed")
	})
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for values, message := range map[string]string{
		"replicaCount: -1":                                    "/replicaCount",
		"workers: 0":                                          "/workers",
		"workers: null":                                       "workers",
		"dryRun: 'no'":                                        "/dryRun",
		"watchNamespaces: team-a":                             "/watchNamespaces",
		"watchNamespaces: ['']":                               "/watchNamespaces/0",
		"log: {level: loud}":                                  "/log/level",
		"image: {digest: abc}":                                "/image/digest",
		"image: {tag: 1.10}":                                  "/image/tag",
		"metrics: {port: 80}":                                 "/metrics/port",
		"resources: {limits: {memory: 256m}}":                 "/resources/limits/memory",
		"resources: {limit: {memory: 1Gi}}":                   "'limit' not allowed",
		"podLabels: {tier: 1}":                                "/podLabels/tier",
		"extraEnv: [{name: A, value: 1}]":                     "/extraEnv/0/value",
		"serviceAccount: {create: false}":                     "serviceAccount.name must name",
		"metrics: {port: 8081}":                               "port 8081 is used twice",
		"{replicaCount: 2, leaderElection: {enabled: false}}": "every replica would write",
		"{metrics: {enabled: false}, serviceMonitor: {enabled: true}}": "needs metrics.enabled",
		"prometheusRule: {enabled: true, disabledAlerts: [Typo]}":      `"Typo" is not one of`,
	} {
		result := template(t, anyController(), values)
		assert.NotZero(t, result.ExitCode, values)
		assert.Contains(t, result.Stderr, message, values)
	}
}

var flagInHelp = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)

// Flags that a chart passes only on request are asked for in testdata/OPERATOR.yaml.
func TestEveryFlagHasAValue(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		optional, err := os.ReadFile(filepath.Join("testdata", operator+".yaml"))
		if !os.IsNotExist(err) {
			require.NoError(t, err)
		}
		passed := []string{"--help", "--version", "--kubeconfig", "--context"}
		for _, arg := range append(render(t, operator, "").container(t).Args, render(t, operator, string(optional)).container(t).Args...) {
			flag, _, hasValue := strings.Cut(arg, "=")
			require.True(t, hasValue, arg)
			passed = append(passed, flag)
		}
		var known []string
		for _, match := range flagInHelp.FindAllStringSubmatch(cluster.Offline(t, operator, "", "--help").Must(t), -1) {
			known = append(known, match[1])
		}
		if slices.Contains(known, "--workers") {
			for _, arg := range render(t, operator, "{watchNamespaces: [a], watchLabelSelector: b}").container(t).Args {
				passed = append(passed, strings.Split(arg, "=")[0])
			}
		}
		slices.Sort(passed)
		require.ElementsMatch(t, known, slices.Compact(passed))
	})
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	const odd = `a: "b" #c {{ .d }} <e>`
	objects := render(t, anyController(), `
watchLabelSelector: "shard in (a, b),!$(HOME)"
watchNamespaces: ["123", "no"]
commonLabels: {number: "1e3", app.kubernetes.io/name: other}
podAnnotations: {odd: '`+odd+`'}
extraArgs: ['--odd=`+odd+`']
serviceAccount: {name: "true"}
image: {tag: "1.10"}
`, "--name-template", "007", "--namespace", "42")
	pod := objects.pod(t)
	require.Subset(t, pod.Spec.Containers[0].Args, []string{
		"--watch-label-selector=shard in (a, b),!$$(HOME)", "--watch-namespace=123", "--watch-namespace=no", "--leader-election-namespace=42", "--odd=" + odd,
	})
	require.Equal(t, odd, pod.Annotations["odd"])
	require.Equal(t, "true", pod.Spec.ServiceAccountName)
	require.Regexp(t, `:1\.10$`, pod.Spec.Containers[0].Image)
	for _, object := range objects {
		require.Subset(t, object.GetLabels(), map[string]string{"number": "1e3", "app.kubernetes.io/name": anyController(), "app.kubernetes.io/instance": "007"})
	}
}

func TestGoMemoryLimitFollowsTheContainers(t *testing.T) {
	t.Parallel()
	for values, want := range map[string][]string{
		"resources: {limits: {memory: 1000Mi}}":       {"943718400"},
		"resources: {limits: {memory: 2.5Gi}}":        {"2415919104"},
		"resources: {limits: {memory: 1G}}":           {"900000000"},
		"resources: {limits: {memory: 20000000000}}":  {"18000000000"},
		"resources: {limits: null}":                   nil,
		"extraEnv: [{name: GOMEMLIMIT, value: 1GiB}]": {"1GiB"},
	} {
		var got []string
		for _, variable := range render(t, anyController(), values).container(t).Env {
			if variable.Name == "GOMEMLIMIT" {
				got = append(got, variable.Value)
			}
		}
		assert.Equal(t, want, got, values)
	}
}

func TestPlacementValuesReachThePod(t *testing.T) {
	t.Parallel()
	digest := "sha256:" + strings.Repeat("0a", 32)
	pod := render(t, anyController(), `
image: {repository: "registry.example.com:5000/team/op", tag: v9, digest: "`+digest+`", pullPolicy: Always}
imagePullSecrets: [{name: pull}]
nodeSelector: {pool: infra}
tolerations: [{key: infra, operator: Exists, tolerationSeconds: 31536000}]
affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}
topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
priorityClassName: high
podLabels: {team: a}
extraEnv: [{name: HTTPS_PROXY, value: "http://proxy.example.com"}]
extraVolumes: [{name: more, emptyDir: {}}]
extraVolumeMounts: [{name: more, mountPath: /more}]
`).pod(t)
	spec, container := pod.Spec, pod.Spec.Containers[0]
	require.Equal(t, "registry.example.com:5000/team/op:v9@"+digest, container.Image)
	require.Equal(t, corev1.PullAlways, container.ImagePullPolicy)
	require.Equal(t, []corev1.LocalObjectReference{{Name: "pull"}}, spec.ImagePullSecrets)
	require.Equal(t, "infra", spec.NodeSelector["pool"])
	require.Equal(t, []corev1.Toleration{{Key: "infra", Operator: "Exists", TolerationSeconds: new(int64(31536000))}}, spec.Tolerations)
	require.NotNil(t, spec.Affinity.NodeAffinity)
	require.Equal(t, "zone", spec.TopologySpreadConstraints[0].TopologyKey)
	require.Len(t, spec.TopologySpreadConstraints[0].LabelSelector.MatchLabels, 2)
	require.Subset(t, pod.Labels, spec.TopologySpreadConstraints[0].LabelSelector.MatchLabels)
	require.Equal(t, "high", spec.PriorityClassName)
	require.Equal(t, "a", pod.Labels["team"])
	require.Contains(t, container.Env, corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://proxy.example.com"})
	require.Equal(t, "more", spec.Volumes[len(spec.Volumes)-1].Name)
	require.Contains(t, container.VolumeMounts, corev1.VolumeMount{Name: "more", MountPath: "/more"})
}
