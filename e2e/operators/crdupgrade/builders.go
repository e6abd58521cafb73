package crdupgrade

import (
	"cmp"
	"fmt"
	"strings"

	"fleetops.dev/e2e/cluster"
)

// The kinds that the operator works with.
var (
	Groups          = cluster.InstanceGroups.Stored()
	RollingUpgrades = cluster.RollingUpgrades.Stored()
	Workflows       = cluster.Workflows.Stored()
	Triggers        = cluster.Kind{APIVersion: "fleetops.dev/v1alpha1", Kind: "UpgradeTrigger"}
	Jobs            = cluster.Kind{APIVersion: "batch/v1", Kind: "Job"}
)

// Strategy is the part of a crd strategy that depends on the submitted kind.
type Strategy struct{ CRDName, Path, Success, Failure, Template string }

// A strategy for each of the kinds that are allowed by default.
var (
	ByRollingUpgrade = Strategy{"rollingupgrades", ".status.currentStatus", "completed", "error", `apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata: {namespace: {{ .InstanceGroup.Namespace }} }
spec:
  asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
  strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
`}
	ByWorkflow = Strategy{"workflows.argoproj.io", ".status.phase", "Succeeded", "Failed", `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: drain-{{ .InstanceGroup.Name }}-
  namespace: {{ .InstanceGroup.Namespace }}
spec:
  workflowTemplateRef: {name: drain}
  arguments:
    parameters: [{name: image, value: {{ .Object.spec.eks.configuration.image | quote }} }]
`}
)

// With returns the strategy with more lines in its template.
func (s Strategy) With(lines string) Strategy {
	s.Template += lines + "\n"
	return s
}

// Group is an InstanceGroup on version 1 of its launch template. The zero value
// is named "nodes", is handed over and Ready, and submits RollingUpgrades.
type Group struct {
	Name     string
	Strategy Strategy
	Policy   string
	// MaxRetries is 3 if empty.
	MaxRetries string
	// State is Ready if empty.
	State string
	// Withheld leaves out our annotation.
	Withheld bool
}

// YAML returns the group's manifest, with its status.
func (g Group) YAML(namespace string) string {
	name, strategy := cmp.Or(g.Name, "nodes"), cmp.Or(g.Strategy, ByRollingUpgrade)
	handOver := "fleetops.dev/crd-upgrade: enabled"
	if g.Withheld {
		handOver = ""
	}
	return fmt.Sprintf(`---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  name: %[1]s
  namespace: %[2]s
  annotations:
    instancemgr.keikoproj.io/lock-upgrades: "true"
    %[3]s
spec:
  provisioner: eks
  eks:
    minSize: 2
    maxSize: 6
    configuration:
      clusterName: test
      keyPairName: operators
      image: ami-0abc
      instanceType: m6i.large
      subnets: [subnet-0a, subnet-0b, subnet-0c]
      securityGroups: [sg-0a]
  strategy:
    type: crd
    crd:
      crdName: %[4]s
      statusJSONPath: %[5]q
      statusSuccessString: %[6]s
      statusFailureString: %[7]s
      concurrencyPolicy: %[8]s
      maxRetries: %[9]s
      spec: %[10]q
status:
  currentState: %[11]s
  activeScalingGroupName: %[12]s
  activeLaunchTemplateName: %[1]s-lt
  latestTemplateVersion: "1"
`, name, namespace, handOver, strategy.CRDName, strategy.Path, strategy.Success, strategy.Failure,
		cmp.Or(g.Policy, "forbid"), cmp.Or(g.MaxRetries, "3"), strategy.Template, cmp.Or(g.State, "Ready"), ScalingGroup(namespace, name))
}

// ScalingGroup is the scaling group of a Group.
func ScalingGroup(namespace, name string) string { return "test-" + namespace + "-" + name }

// JobTemplate is a trigger's template of a Job.
const JobTemplate = `apiVersion: batch/v1
kind: Job
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
`

// Trigger is an UpgradeTrigger for the account "runner". The zero value is named
// "rotate", and submits a Job for .data.image of the ConfigMap of its own name.
type Trigger struct {
	Name, Template string
	// Source is the YAML of spec.source.
	Source string
}

// YAML returns the trigger's manifest.
func (t Trigger) YAML(namespace string) string {
	name := cmp.Or(t.Name, "rotate")
	return fmt.Sprintf(`---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata: {name: %s, namespace: %s}
spec:
  serviceAccountName: runner
  source: %s
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues: [Complete]
  failureValues: [Failed]
  template: %q
`, name, namespace, cmp.Or(t.Source, "{apiVersion: v1, kind: ConfigMap, name: "+name+", revisionPath: .data.image}"), cmp.Or(t.Template, JobTemplate))
}

// ConfigMap returns the manifest of a trigger's source.
func ConfigMap(namespace, name, image string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, namespace: %s}\ndata: {image: %q}\n", name, namespace, image)
}

// Grant returns manifests that let the account "runner" use one verb on a
// PLURAL.GROUP: in its namespace, or everywhere if the scope is "Cluster".
func Grant(scope, namespace, verb, resource string) string {
	plural, group, _ := strings.Cut(resource, ".")
	return fmt.Sprintf(`---
apiVersion: rbac.authorization.k8s.io/v1
kind: %[1]sRole
metadata: {name: %[2]s-%[3]s-%[4]s, namespace: %[6]q}
rules: [{apiGroups: [%[5]q], resources: [%[4]s], verbs: [%[3]s]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: %[1]sRoleBinding
metadata: {name: %[2]s-%[3]s-%[4]s, namespace: %[6]q}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %[1]sRole, name: %[2]s-%[3]s-%[4]s}
subjects: [{kind: ServiceAccount, name: runner, namespace: %[2]s}]
`, scope, namespace, verb, plural, group, map[string]string{"": namespace}[scope])
}
