package rules_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

var (
	now    = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	policy = rules.Policy{AgentTimeout: 3 * time.Minute}

	fresh, stale = new(time.Minute), new(time.Hour)
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	raw, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	object := new(T)
	require.NoError(t, json.Unmarshal(raw, object))
	return object
}

// vmcWith takes the fields of a status as YAML, and the heartbeat's age if there is one.
func vmcWith(t *testing.T, status string, age *time.Duration) *api.VMC {
	vmc := parse[api.VMC](t, "{metadata: {namespace: team, name: prod}, status: {"+status+"}}")
	if age != nil {
		vmc.Status.Heartbeat = new(metav1.NewTime(now.Add(-*age)))
	}
	return vmc
}

// known is a VMC that has had a status before.
const known = "clusterRef: {name: prod}, state: Provisioning, provider: Old, kubernetes: {version: old}"

func found[T any](value T) rules.Read[T] { return rules.Read[T]{Outcome: rules.Found, Value: value} }

func ended[T any](outcome rules.Outcome) rules.Read[T] {
	return rules.Read[T]{Outcome: outcome, Failure: "it broke"}
}

// clusterWith takes the top-level fields as YAML, and trims the result as the cache does.
func clusterWith(t *testing.T, version, fields string) rules.Read[*api.Cluster] {
	cluster := parse[api.Cluster](t, fmt.Sprintf("{apiVersion: cluster.x-k8s.io/%s, %s}", version, fields))
	cluster.Namespace, cluster.Name = "clusters", "prod"
	cluster.Trim()
	return found(cluster)
}

const controlPlaneRef = "controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: cp}"

// fixture is the inputs of one decision.
type fixture struct {
	cluster      rules.Read[*api.Cluster]
	class        rules.Read[*api.ClusterClass]
	controlPlane rules.Read[*api.ControlPlane]
	probe        rules.Read[string]
}

func (f *fixture) at(now time.Time) rules.Inputs {
	return rules.Inputs{Cluster: f.cluster, Class: f.class, ControlPlane: f.controlPlane, Probe: f.probe, Now: now}
}

func (f *fixture) decide(vmc *api.VMC) *api.Status {
	return new(policy.Decide(vmc, f.at(now)).Status)
}

// shown is a status in short. Resolved is True, or the reason why not.
type shown struct{ State, Provider, Version, Resolved string }

func show(status *api.Status) shown {
	resolved := status.Condition(api.Resolved)
	verdict := string(resolved.Status)
	if resolved.Status == metav1.ConditionFalse {
		verdict = rules.ReasonOf(resolved)
	}
	return shown{status.State, status.Provider, status.Kubernetes.Version, verdict}
}
