package rules

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"

	"fleetops.dev/pkg/annotation"
)

// ownershipLabels say who made an object. Argo CD and kubectl would prune a copy that had theirs.
var ownershipLabels = []string{
	string(annotation.ManagedBy), inventoryv1.LabelClusterManagerKey,
	"app.kubernetes.io/instance", "argocd.argoproj.io/instance", "applyset.kubernetes.io/part-of",
}

// withLabelsOf returns metadata that has the source's labels in place of those copied before, and keeps all others.
func withLabelsOf(metadata metav1.ObjectMeta, source map[string]string) metav1.ObjectMeta {
	labels, annotations := map[string]string{}, map[string]string{}
	maps.Copy(labels, metadata.Labels)
	maps.Copy(annotations, metadata.Annotations)
	for key := range strings.SplitSeq(annotation.CopiedLabels.Get(&metadata), ",") {
		if !slices.Contains(ownershipLabels, key) {
			delete(labels, key)
		}
	}

	var copied []string
	for key, value := range source {
		if !slices.Contains(ownershipLabels, key) {
			labels[key], copied = value, append(copied, key)
		}
	}
	slices.Sort(copied)
	delete(annotations, string(annotation.CopiedLabels))
	if len(copied) > 0 {
		annotations[string(annotation.CopiedLabels)] = strings.Join(copied, ",")
	}
	metadata.Labels, metadata.Annotations = labels, annotations
	return metadata
}
