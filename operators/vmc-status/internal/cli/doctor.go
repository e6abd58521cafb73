package cli

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/doctor"
)

const (
	verrazzanoDeployment       = "verrazzano-cluster-operator"
	verrazzanoClusterFinalizer = "verrazzano.io/capi-cluster"
)

// Doctor returns this operator's part of the doctor subcommand.
func Doctor() doctor.Checks {
	return doctor.Checks{
		Kinds: []doctor.Kind{
			{GroupKind: api.VMCKind.GroupKind(), Versions: []string{api.VMCKind.Version}, From: "Verrazzano, or a running vmc-status with crds.install=true", Sharded: doctor.Every},
			{GroupKind: api.ClusterKind, Versions: api.ClusterVersions, From: "Cluster API", Optional: true},
			{GroupKind: api.ClusterClassKind, Versions: api.ClusterVersions, From: "Cluster API", Optional: true},
		},
		HandOver: checkHandOver,
	}
}

func checkHandOver(ctx context.Context, install *doctor.Install) ([]doctor.Finding, error) {
	upstream, err := install.Running(ctx, client.MatchingFields{"metadata.name": verrazzanoDeployment})
	switch {
	case err != nil:
		return nil, err
	case len(upstream) > 0:
		return checkBesideVerrazzano(install.Writers()), nil
	}
	return checkFinalizers(ctx, install)
}

func checkBesideVerrazzano(releases []doctor.Release) (findings []doctor.Finding) {
	for _, release := range releases {
		if release.Flags["take-over"] == "true" || release.Flags["discover"] == "true" {
			findings = append(findings, doctor.Fail("Verrazzano's cluster operator is running, and writes the same VMCs as %s.", release).
				Fix("Remove the release %s, or set takeOver=false and discover=false.", verrazzanoDeployment))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, doctor.Pass("Verrazzano's cluster operator is running, and its VMCs are left to it."))
	}
	return findings
}

// checkFinalizers finds what Verrazzano's cluster operator has left behind.
func checkFinalizers(ctx context.Context, install *doctor.Install) (findings []doctor.Finding, err error) {
	for _, left := range []struct {
		kind      schema.GroupKind
		finalizer string
	}{{api.VMCKind.GroupKind(), api.VerrazzanoFinalizer}, {api.ClusterKind, verrazzanoClusterFinalizer}} {
		var held doctor.Names
		err := install.Each(ctx, left.kind, func(object *metav1.PartialObjectMetadata) {
			if slices.Contains(object.Finalizers, left.finalizer) {
				held.Add(object)
			}
		})
		if err != nil {
			return findings, err
		}
		if len(held) > 0 {
			findings = append(findings, doctor.Fail("Verrazzano's cluster operator is not running, but its finalizer %s is still on %s %s.", left.finalizer, left.kind.Kind, held).
				Fix("Set takeOver=true and remove the finalizer, as docs/hand-overs.md shows. Until then, none of them can be deleted."))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, doctor.Pass("Verrazzano's cluster operator is not running, and has left no finalizer."))
	}
	return findings, nil
}
