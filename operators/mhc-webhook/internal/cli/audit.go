package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/operator"
)

const pageSize = 500

type auditor struct {
	options
	allNamespaces bool
	namespace     string

	// Both are by namespace.
	checks   map[string][]*api.Check
	machines map[string][]metav1.ObjectMeta
	findings []Finding
}

// Audit returns the audit subcommand.
func Audit() *cobra.Command {
	a := auditor{checks: map[string][]*api.Check{}, machines: map[string][]metav1.ObjectMeta{}}
	command := &cobra.Command{
		Use:   "audit",
		Short: "Check the MachineHealthChecks of a live cluster, and which Machines they cover",
		Long: `Applies the webhook's rules to every stored MachineHealthCheck. It also names the
Machines that no check covers, those that several cover, and the checks whose
limit is blocking remediation now. It writes nothing.

It exits with 1 if there is a denial, and with 2 if the cluster cannot be read.`,
		Example: "  mhc-webhook audit -A\n  mhc-webhook audit -n team --rule machine-uncovered=deny -o json",
		Args:    cobra.NoArgs,
		RunE:    a.run,
	}
	a.bind(command)
	command.Flags().BoolVarP(&a.allNamespaces, "all-namespaces", "A", false, "audit every namespace")
	command.Flags().StringVarP(&a.namespace, "namespace", "n", "", "audit this namespace (default: the kubeconfig's)")
	return command
}

func (a *auditor) run(command *cobra.Command, _ []string) error {
	if a.namespace != "" && len(validation.IsDNS1123Label(a.namespace)) > 0 {
		return fmt.Errorf("--namespace %q is not a namespace name", a.namespace)
	}
	cluster, err := operator.Connect(command, api.Scheme)
	if err != nil {
		return err
	}
	a.namespace = cmp.Or(a.namespace, cluster.Namespace)
	if a.allNamespaces {
		a.namespace = metav1.NamespaceAll
	}
	checks, err := a.list(command.Context(), cluster, api.HealthCheckKind, new(unstructured.UnstructuredList), a.addCheck)
	if err != nil {
		return err
	}
	machines, err := a.list(command.Context(), cluster, api.MachineKind, new(metav1.PartialObjectMetadataList), a.addMachine)
	if err != nil {
		return err
	}
	if checks+machines == 0 && !a.allNamespaces {
		command.PrintErrf("note: namespace %s has no MachineHealthCheck and no Machine; use -A for all namespaces\n", a.namespace)
	}

	namespaces := slices.AppendSeq(slices.Collect(maps.Keys(a.checks)), maps.Keys(a.machines))
	slices.Sort(namespaces)
	for _, namespace := range slices.Compact(namespaces) {
		for _, found := range a.policy.Audit(a.checks[namespace], a.machines[namespace]) {
			a.findings = append(a.findings, Finding{Kind: found.Kind, Namespace: namespace, Name: found.Name}.with(found.Finding))
		}
	}
	return a.finish(command, a.findings, fmt.Sprintf("MachineHealthChecks: %d, Machines: %d", checks, machines))
}

// list reads a kind page by page, in the newest version that is served, and counts its objects.
func (a *auditor) list(ctx context.Context, cluster *operator.Connection, kind schema.GroupKind, empty client.ObjectList, add func(runtime.Object) error) (count int, err error) {
	mapping, err := cluster.Catalog.RESTMapping(kind, api.V1Beta2.Name, api.V1Beta1.Name)
	if err != nil {
		return 0, err
	}
	for next := ""; ; {
		page := empty.DeepCopyObject().(client.ObjectList)
		page.GetObjectKind().SetGroupVersionKind(mapping.GroupVersionKind)
		if err := cluster.List(ctx, page, client.InNamespace(a.namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
			return 0, fmt.Errorf("listing %ss: %w", kind.Kind, err)
		}
		count += meta.LenList(page)
		next = page.GetContinue()
		if err := meta.EachListItem(page, add); err != nil || next == "" {
			return count, err
		}
	}
}

// addCheck decodes each check alone, so that one which does not fit Cluster API's types hides no other.
func (a *auditor) addCheck(item runtime.Object) error {
	object := item.(*unstructured.Unstructured)
	object.SetManagedFields(nil)
	raw, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	namespace := object.GetNamespace()
	if check, err := versions[object.GetAPIVersion()].Parse(raw, namespace); err == nil {
		a.checks[namespace] = append(a.checks[namespace], check)
	} else {
		found := rules.Finding{Rule: rules.FieldInvalid, Level: rules.Deny, Field: "spec", Detail: "cannot be read by Cluster API: " + err.Error()}
		a.findings = append(a.findings, Finding{Kind: api.Kind, Namespace: namespace, Name: object.GetName()}.with(found))
	}
	return nil
}

func (a *auditor) addMachine(item runtime.Object) error {
	machine := item.(*metav1.PartialObjectMetadata)
	machine.ManagedFields = nil
	a.machines[machine.Namespace] = append(a.machines[machine.Namespace], machine.ObjectMeta)
	return nil
}
