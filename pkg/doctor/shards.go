package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Has reports whether the object is in the scope.
func (s Scope) Has(object metav1.Object) bool {
	return (len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, object.GetNamespace())) &&
		(s.Labels == nil || s.Labels.Matches(labels.Set(object.GetLabels())))
}

// writersOf returns the releases that may write to the object at the same time. Of those that share a Lease, only one does.
func writersOf(object metav1.Object, releases []Release) (writers []Release) {
	for _, release := range releases {
		takesTurns := func(other Release) bool { return other.Lease.Name != "" && other.Lease == release.Lease }
		if release.Shard.Has(object) && !slices.ContainsFunc(writers, takesTurns) {
			writers = append(writers, release)
		}
	}
	return writers
}

func checkShards(ctx context.Context, in *Install) (findings []Finding, err error) {
	for _, kind := range in.Checks.Kinds {
		if kind.Sharded == nil || len(in.Writers()) == 0 {
			continue
		}
		found, err := in.checkShardsOf(ctx, kind)
		if err != nil {
			return findings, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

func (in *Install) checkShardsOf(ctx context.Context, kind Kind) (findings []Finding, err error) {
	releases, total := in.Writers(), 0
	var leftOut Names
	contested := map[string]Names{}
	err = in.Each(ctx, kind.GroupKind, func(object *metav1.PartialObjectMetadata) {
		if !kind.Sharded(object) {
			return
		}
		total++
		var writers []string
		for _, release := range writersOf(object, releases) {
			writers = append(writers, release.String())
		}
		if len(writers) == 0 {
			leftOut.Add(object)
		} else if len(writers) > 1 {
			key := strings.Join(writers, " and ")
			names := contested[key]
			names.Add(object)
			contested[key] = names
		}
	})
	if len(leftOut) > 0 {
		findings = append(findings, Fail("No release acts on %s %s.", kind.Kind, leftOut).
			Fix("Label them into a shard, or widen a release's watchNamespaces or watchLabelSelector. If they are left out on purpose, limit doctor with -n or -l."))
	}
	for _, writers := range slices.Sorted(maps.Keys(contested)) {
		findings = append(findings, Fail("%s each act on %s %s.", writers, kind.Kind, contested[writers]).
			Fix("Give them watchNamespaces or watchLabelSelector values that exclude each other, or the same ones and one leaderElection.namespace."))
	}
	if len(findings) == 0 {
		findings = append(findings, Pass("Each %s is in exactly one shard (%d checked).", kind.Kind, total))
	}
	return findings, err
}
