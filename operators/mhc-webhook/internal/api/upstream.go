package api

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/utils/ptr"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Clusters still serve it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// Parse reads an object with Cluster API's own types. namespace is for one that names none.
//
// v1beta1 is not converted to v1beta2 first. That would drop the template's
// namespace and fractions of a second, which are what some rules are about.
func (v *Version) Parse(raw []byte, namespace string) (*Check, error) {
	parse := parseV1Beta2
	if v.IsV1Beta1() {
		parse = parseV1Beta1
	}
	check := &Check{Version: v}
	meta, err := parse(raw, check)
	if err != nil {
		return nil, err
	}
	check.Namespace, check.Name, check.Labels = cmp.Or(meta.Namespace, namespace), meta.Name, meta.Labels
	check.OwnedByCluster = slices.ContainsFunc(meta.OwnerReferences, func(o metav1.OwnerReference) bool { return owner{o.APIVersion, o.Kind}.isCluster() })
	check.Selector = (&selector{check.Selector.MatchLabels, check.Selector.MatchExpressions}).view()
	return check, nil
}

func parseV1Beta1(raw []byte, check *Check) (metav1.ObjectMeta, error) {
	var object clusterv1beta1.MachineHealthCheck
	err := kjson.Unmarshal(raw, &object)
	in := object.Spec
	spec := Spec{ClusterName: in.ClusterName, Selector: in.Selector, Limit: in.MaxUnhealthy, Range: ptr.Deref(in.UnhealthyRange, "")} //nolint:staticcheck // v1beta1 has no other.
	if in.NodeStartupTimeout != nil {
		spec.Startup = &in.NodeStartupTimeout.Duration
	}
	for _, entry := range in.UnhealthyConditions {
		spec.NodeConditions = append(spec.NodeConditions, Condition{string(entry.Type), string(entry.Status), entry.Timeout.Truncate(time.Second)})
	}
	for _, entry := range in.UnhealthyMachineConditions {
		spec.MachineConditions = append(spec.MachineConditions, Condition{entry.Type, string(entry.Status), entry.Timeout.Truncate(time.Second)})
	}
	if ref := in.RemediationTemplate; ref != nil && cmp.Or(ref.APIVersion, ref.Kind, ref.Name) != "" {
		spec.Template = Template{ref.APIVersion, ref.Kind, ref.Name, ref.Namespace}
	}
	check.Spec, check.Status.Unhealthy = spec, int(object.Status.ExpectedMachines-object.Status.CurrentHealthy)
	check.Status.Blocked = slices.ContainsFunc(object.Status.Conditions, func(c clusterv1beta1.Condition) bool {
		return c.Type == clusterv1beta1.RemediationAllowedCondition && c.Status == corev1.ConditionFalse
	})
	return object.ObjectMeta, err
}

func parseV1Beta2(raw []byte, check *Check) (metav1.ObjectMeta, error) {
	var object clusterv1.MachineHealthCheck
	err := kjson.Unmarshal(raw, &object)
	checks, trigger, ref := object.Spec.Checks, object.Spec.Remediation.TriggerIf, object.Spec.Remediation.TemplateRef
	spec := Spec{
		ClusterName: object.Spec.ClusterName, Selector: object.Spec.Selector,
		Limit: trigger.UnhealthyLessThanOrEqualTo, Range: trigger.UnhealthyInRange,
		Template: Template{APIVersion: ref.APIVersion, Kind: ref.Kind, Name: ref.Name},
	}
	duration := func(seconds *int32) time.Duration { return time.Duration(ptr.Deref(seconds, 0)) * time.Second }
	if checks.NodeStartupTimeoutSeconds != nil {
		spec.Startup = new(duration(checks.NodeStartupTimeoutSeconds))
	}
	for _, entry := range checks.UnhealthyNodeConditions {
		spec.NodeConditions = append(spec.NodeConditions, Condition{string(entry.Type), string(entry.Status), duration(entry.TimeoutSeconds)})
	}
	for _, entry := range checks.UnhealthyMachineConditions {
		spec.MachineConditions = append(spec.MachineConditions, Condition{entry.Type, string(entry.Status), duration(entry.TimeoutSeconds)})
	}
	// The types of v1.14 lack this field.
	var newer struct {
		Spec struct {
			Checks struct {
				Expressions []Expression `json:"unhealthyExpressions"`
			} `json:"checks"`
		} `json:"spec"`
	}
	err = cmp.Or(err, kjson.Unmarshal(raw, &newer))
	spec.Expressions = newer.Spec.Checks.Expressions
	check.Spec, check.Status = spec, Status{
		Unhealthy: int(ptr.Deref(object.Status.ExpectedMachines, 0) - ptr.Deref(object.Status.CurrentHealthy, 0)),
		Blocked:   apimeta.IsStatusConditionFalse(object.Status.Conditions, clusterv1.MachineHealthCheckRemediationAllowedCondition),
	}
	return object.ObjectMeta, err
}
