package api

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// Version is an API version: its name and where it keeps each field.
type Version struct {
	Name string

	Startup, NodeConditions, MachineConditions, Limit, Range, Template string
	// Timeout is the name of that field in a Condition.
	Timeout string

	startupDefault Operation
}

// IsV1Beta1 tells the two versions apart.
func (v *Version) IsV1Beta1() bool { return v.Name == V1Beta1.Name }

// Under returns the version with its paths below another than spec, as in a ClusterClass.
func (v *Version) Under(parent string) *Version {
	moved := *v
	for _, path := range []*string{&moved.Startup, &moved.NodeConditions, &moved.MachineConditions, &moved.Limit, &moved.Range, &moved.Template} {
		*path = parent + strings.TrimPrefix(*path, "spec")
	}
	return &moved
}

// Paths that both versions share.
const (
	SelectorPath    = "spec.selector"
	ClusterNamePath = "spec.clusterName"
)

// The API versions.
var (
	V1Beta1 = &Version{
		Name:              "v1beta1",
		Startup:           "spec.nodeStartupTimeout",
		NodeConditions:    "spec.unhealthyConditions",
		MachineConditions: "spec.unhealthyMachineConditions",
		Limit:             "spec.maxUnhealthy",
		Range:             "spec.unhealthyRange",
		Template:          "spec.remediationTemplate",
		Timeout:           "timeout",
		startupDefault:    add("/spec/nodeStartupTimeout", DefaultStartup.String()),
	}
	V1Beta2 = &Version{
		Name:              "v1beta2",
		Startup:           "spec.checks.nodeStartupTimeoutSeconds",
		NodeConditions:    "spec.checks.unhealthyNodeConditions",
		MachineConditions: "spec.checks.unhealthyMachineConditions",
		Limit:             "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo",
		Range:             "spec.remediation.triggerIf.unhealthyInRange",
		Template:          "spec.remediation.templateRef",
		Timeout:           "timeoutSeconds",
		startupDefault:    add("/spec/checks/nodeStartupTimeoutSeconds", int(DefaultStartup.Seconds())),
	}
)

// V1Beta1Spec is the spec of v1beta1.
type V1Beta1Spec struct {
	ClusterName       string                 `json:"clusterName"`
	Selector          selector               `json:"selector"`
	Startup           *string                `json:"nodeStartupTimeout"`
	NodeConditions    list[v1beta1Condition] `json:"unhealthyConditions"`
	MachineConditions list[v1beta1Condition] `json:"unhealthyMachineConditions"`
	Limit             *intstr.IntOrString    `json:"maxUnhealthy"`
	Range             string                 `json:"unhealthyRange"`
	Template          Template               `json:"remediationTemplate"`
}

type v1beta1Condition struct {
	Type    string  `json:"type"`
	Status  string  `json:"status"`
	Timeout *string `json:"timeout"`
}

// Version implements VersionedSpec.
func (V1Beta1Spec) Version() *Version { return V1Beta1 }

func (s V1Beta1Spec) fill(c *Check) (first error) {
	c.Spec = Spec{ClusterName: s.ClusterName, Selector: s.Selector.view(), Limit: s.Limit, Range: s.Range}
	if s.Template.IsSet() {
		c.Template = s.Template
	}
	if s.Startup != nil {
		if startup, err := time.ParseDuration(*s.Startup); err == nil {
			c.Startup = &startup
		} else {
			first = notADuration(V1Beta1.Startup, *s.Startup)
		}
	}
	conditions := func(path string, entries []v1beta1Condition) (views []Condition) {
		for i, entry := range entries {
			view := Condition{Type: entry.Type, Status: entry.Status}
			if entry.Timeout != nil {
				timeout, err := time.ParseDuration(*entry.Timeout)
				if err != nil {
					first = cmp.Or(first, notADuration(fmt.Sprintf("%s[%d].%s", path, i, V1Beta1.Timeout), *entry.Timeout))
				}
				view.Timeout = timeout.Truncate(time.Second)
			}
			views = append(views, view)
		}
		return views
	}
	c.NodeConditions = conditions(V1Beta1.NodeConditions, s.NodeConditions)
	c.MachineConditions = conditions(V1Beta1.MachineConditions, s.MachineConditions)
	return first
}

const needsUnit = "is not a duration; give it a unit, as in 300s or 5m"

func notADuration(path, text string) error {
	return fmt.Errorf("%s: %.60q %s", path, text, needsUnit)
}

// V1Beta2Spec is the spec of v1beta2.
type V1Beta2Spec struct {
	ClusterName string   `json:"clusterName"`
	Selector    selector `json:"selector"`
	Checks      *struct {
		Startup           *int32                 `json:"nodeStartupTimeoutSeconds"`
		NodeConditions    list[v1beta2Condition] `json:"unhealthyNodeConditions"`
		MachineConditions list[v1beta2Condition] `json:"unhealthyMachineConditions"`
		Expressions       list[Expression]       `json:"unhealthyExpressions"`
	} `json:"checks"`
	Remediation struct {
		TriggerIf struct {
			Limit *intstr.IntOrString `json:"unhealthyLessThanOrEqualTo"`
			Range string              `json:"unhealthyInRange"`
		} `json:"triggerIf"`
		Template Template `json:"templateRef"`
	} `json:"remediation"`
}

type v1beta2Condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Seconds int32  `json:"timeoutSeconds"`
}

// Version implements VersionedSpec.
func (V1Beta2Spec) Version() *Version { return V1Beta2 }

func (s V1Beta2Spec) fill(c *Check) error { //nolint:unparam // It implements VersionedSpec.
	trigger := s.Remediation.TriggerIf
	c.Spec = Spec{ClusterName: s.ClusterName, Selector: s.Selector.view(), Limit: trigger.Limit, Range: trigger.Range, Template: s.Remediation.Template}
	c.Template.Namespace = "" // This version has no such field.
	if s.Checks == nil {
		c.absent = append(c.absent, "/spec/checks")
		return nil
	}
	if seconds := s.Checks.Startup; seconds != nil {
		c.Startup = new(time.Duration(*seconds) * time.Second)
	}
	c.Expressions = s.Checks.Expressions
	conditions := func(entries []v1beta2Condition) (views []Condition) {
		for _, entry := range entries {
			views = append(views, Condition{Type: entry.Type, Status: entry.Status, Timeout: time.Duration(entry.Seconds) * time.Second})
		}
		return views
	}
	c.NodeConditions, c.MachineConditions = conditions(s.Checks.NodeConditions), conditions(s.Checks.MachineConditions)
	return nil
}
