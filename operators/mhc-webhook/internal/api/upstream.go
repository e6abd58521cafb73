package api

import (
	"cmp"
	"slices"
	"time"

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
	meta, spec, err := parse(raw)
	if err != nil {
		return nil, err
	}
	spec.Selector = selector{spec.Selector.MatchLabels, spec.Selector.MatchExpressions}.view()
	return &Check{
		Version: v, Namespace: cmp.Or(meta.Namespace, namespace), Name: meta.Name, Labels: meta.Labels, Spec: spec,
		OwnedByCluster: slices.ContainsFunc(meta.OwnerReferences, func(o metav1.OwnerReference) bool { return owner{o.APIVersion, o.Kind}.isCluster() }),
	}, nil
}

func parseV1Beta1(raw []byte) (metav1.ObjectMeta, Spec, error) {
	var object clusterv1beta1.MachineHealthCheck
	err := kjson.Unmarshal(raw, &object)
	in := object.Spec
	spec := Spec{ClusterName: in.ClusterName, Selector: in.Selector, Limit: in.MaxUnhealthy, Range: ptr.Deref(in.UnhealthyRange, "")}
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
	return object.ObjectMeta, spec, err
}

func parseV1Beta2(raw []byte) (metav1.ObjectMeta, Spec, error) {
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
	return object.ObjectMeta, spec, err
}
