package mhcwebhook

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/e2e/cluster"
)

// Labels that Cluster API sets.
const (
	ClusterLabel = "cluster.x-k8s.io/cluster-name"
	PoolLabel    = "cluster.x-k8s.io/deployment-name"
)

// The MachineHealthCheck kind in each version.
var (
	V1Beta1  = cluster.MachineHealthChecks.Serving("v1beta1").Stored()
	V1Beta2  = cluster.MachineHealthChecks.Stored()
	Versions = []cluster.Kind{V1Beta1, V1Beta2}
)

// Check describes a MachineHealthCheck that can be written in either version.
type Check struct {
	Kind cluster.Kind
	metav1.ObjectMeta
	Cluster         string
	Selector        metav1.LabelSelector
	Startup         *time.Duration
	Nodes, Machines []Condition
	Limit           *intstr.IntOrString
	Range           string
	Template        *corev1.ObjectReference
	Status          any
}

// Condition is an entry of either list.
type Condition struct {
	Type, Status string
	Timeout      time.Duration
}

// Healthy returns a varied check that breaks no rule by itself, and lacks its defaults.
func Healthy(random *rand.Rand, kind cluster.Kind, namespace, name string) Check {
	minutes := func() time.Duration { return time.Duration(2+random.IntN(9)) * time.Minute }
	check := Check{
		Kind:       kind,
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Cluster:    fmt.Sprintf("cluster-%d", random.IntN(100)),
		Selector:   metav1.LabelSelector{MatchLabels: map[string]string{PoolLabel: name}},
		Nodes:      []Condition{{"Ready", "False", minutes()}, {"Ready", "Unknown", minutes()}},
	}
	if random.IntN(4) == 0 {
		check.Nodes = append(check.Nodes, Condition{"DiskPressure", "True", minutes()})
	}
	if random.IntN(2) == 0 {
		check.Limit = new(intstr.FromString(fmt.Sprintf("%d%%", 20+random.IntN(80))))
	}
	if random.IntN(4) == 0 {
		check.Template = &corev1.ObjectReference{APIVersion: "infrastructure.cluster.x-k8s.io/v1beta1", Kind: "Metal3RemediationTemplate", Name: name}
	}
	return check
}

type conditionJSON struct {
	Type    string  `json:"type"`
	Status  string  `json:"status"`
	Timeout *string `json:"timeout,omitzero"`
	Seconds *int64  `json:"timeoutSeconds,omitzero"`
}

// specJSON has the fields of both versions. Cluster API's own types would respell durations and add a status.
type specJSON struct {
	Cluster  string               `json:"clusterName"`
	Selector metav1.LabelSelector `json:"selector"`

	Startup  *string                 `json:"nodeStartupTimeout,omitzero"`
	Nodes    []conditionJSON         `json:"unhealthyConditions,omitzero"`
	Machines []conditionJSON         `json:"unhealthyMachineConditions,omitzero"`
	Limit    *intstr.IntOrString     `json:"maxUnhealthy,omitempty"`
	Range    string                  `json:"unhealthyRange,omitzero"`
	Template *corev1.ObjectReference `json:"remediationTemplate,omitzero"`

	Checks struct {
		Startup  *int64          `json:"nodeStartupTimeoutSeconds,omitzero"`
		Nodes    []conditionJSON `json:"unhealthyNodeConditions,omitzero"`
		Machines []conditionJSON `json:"unhealthyMachineConditions,omitzero"`
	} `json:"checks,omitzero"`
	Remediation struct {
		TriggerIf struct {
			Limit *intstr.IntOrString `json:"unhealthyLessThanOrEqualTo,omitempty"`
			Range string              `json:"unhealthyInRange,omitzero"`
		} `json:"triggerIf,omitzero"`
		Template *corev1.ObjectReference `json:"templateRef,omitzero"`
	} `json:"remediation,omitzero"`
}

// JSON writes the check in its version.
func (c Check) JSON() []byte {
	spec := specJSON{Cluster: c.Cluster, Selector: c.Selector}
	text, seconds := c.spell(c.Startup)
	if c.Kind == V1Beta1 {
		spec.Startup, spec.Nodes, spec.Machines = text, c.conditions(c.Nodes), c.conditions(c.Machines)
		spec.Limit, spec.Range, spec.Template = c.Limit, c.Range, c.Template
	} else {
		spec.Checks.Startup, spec.Checks.Nodes, spec.Checks.Machines = seconds, c.conditions(c.Nodes), c.conditions(c.Machines)
		spec.Remediation.TriggerIf.Limit, spec.Remediation.TriggerIf.Range, spec.Remediation.Template = c.Limit, c.Range, c.Template
	}
	return mustMarshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     specJSON          `json:"spec"`
		Status   any               `json:"status,omitzero"`
	}{metav1.TypeMeta{APIVersion: c.Kind.APIVersion, Kind: c.Kind.Kind}, c.ObjectMeta, spec, c.Status})
}

// Object returns the check for the cluster's clients.
func (c Check) Object(t cluster.T) cluster.Object { return cluster.Parse(t, string(c.JSON()))[0] }

func (c Check) spell(duration *time.Duration) (text *string, seconds *int64) {
	switch {
	case duration == nil:
		return nil, nil
	case c.Kind == V1Beta1:
		return new(fmt.Sprintf("%gs", duration.Seconds())), nil
	default:
		return nil, new(int64(duration.Seconds()))
	}
}

func (c Check) conditions(entries []Condition) (written []conditionJSON) {
	for _, entry := range entries {
		text, seconds := c.spell(&entry.Timeout)
		written = append(written, conditionJSON{entry.Type, entry.Status, text, seconds})
	}
	return written
}

// Machine returns a Machine of a pool, with the labels that Cluster API gives one.
func Machine(t cluster.T, namespace, clusterName, pool, name string) cluster.Object {
	machine := cluster.Parse(t, fmt.Sprintf(`{"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine", "metadata": {"namespace": %q, "name": %q},
"spec": {"clusterName": %q, "bootstrap": {"dataSecretName": %[2]q},
"infrastructureRef": {"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "DockerMachine", "name": %[2]q}}}`, namespace, name, clusterName))[0]
	machine.SetLabels(map[string]string{ClusterLabel: clusterName, PoolLabel: pool, "cluster.x-k8s.io/set-name": pool + "-x7k2p", "machine-template-hash": "2847561930-x7k2p"})
	return machine
}

func mustMarshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a type that JSON cannot hold fails.
	}
	return text
}
