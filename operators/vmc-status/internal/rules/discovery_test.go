package rules_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

var discovery = rules.Discovery{Policy: policy, Selector: labels.SelectorFromSet(labels.Set{"env": "prod"}), Release: "this"}

func selected(edits ...func(*metav1.PartialObjectMetadata)) *metav1.PartialObjectMetadata {
	cluster := &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: "cluster.x-k8s.io/v1beta2"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "prod", UID: "first", Labels: labels.Set{"env": "prod"}},
	}
	for _, edit := range edits {
		edit(cluster)
	}
	return cluster
}

func discovered(edits ...func(*api.VMC)) *api.VMC {
	vmc := discovery.NewVMC(selected())
	for _, edit := range edits {
		edit(vmc)
	}
	vmc.Trim()
	return vmc
}

func unlabelled(cluster *metav1.PartialObjectMetadata) { cluster.Labels = nil }
func deleting(cluster *metav1.PartialObjectMetadata) {
	cluster.DeletionTimestamp = new(metav1.NewTime(now))
}

func TestWhichClustersNeedAVMC(t *testing.T) {
	referring, elsewhere := vmcWith(t, "clusterRef: {name: prod}", nil), vmcWith(t, "clusterRef: {name: prod, namespace: other}", nil)
	redirected := discovered(func(vmc *api.VMC) { vmc.Status = elsewhere.Status })
	for name, test := range map[string]struct {
		cluster  *metav1.PartialObjectMetadata
		namesake *api.VMC
		others   []*api.VMC
		want     rules.Need
	}{
		"a new Cluster":               {selected(), nil, nil, rules.NeedsVMC},
		"no Cluster":                  {nil, nil, nil, rules.NeedsNothing},
		"not selected":                {selected(unlabelled), nil, nil, rules.NeedsNothing},
		"being deleted":               {selected(deleting), nil, nil, rules.NeedsNothing},
		"ours, with no status yet":    {selected(), discovered(), nil, rules.NeedsNothing},
		"ours, pointed elsewhere":     {selected(), redirected, nil, rules.NeedsNothing},
		"its namesake refers to it":   {selected(), referring, nil, rules.NeedsNothing},
		"another refers to it":        {selected(), elsewhere, []*api.VMC{referring}, rules.NeedsNothing},
		"another refers elsewhere":    {selected(), nil, []*api.VMC{elsewhere}, rules.NeedsVMC},
		"an imported one has its key": {selected(), vmcWith(t, "", nil), nil, rules.NeedsName},
	} {
		assert.Equal(t, test.want, discovery.Need(test.cluster, test.namesake, test.others), name)
	}
}

func TestADiscoveredVMCIsNeverImported(t *testing.T) {
	status := new(fixture).decide(discovered())
	require.Equal(t, &api.ClusterRef{APIVersion: "cluster.x-k8s.io/v1beta2", Kind: "Cluster", Namespace: "team", Name: "prod"}, status.ClusterRef)
	require.Equal(t, new(false), status.Imported)
	require.Equal(t, new(true), new(fixture).decide(discovered(func(vmc *api.VMC) { vmc.Labels = nil })).Imported)
}

func TestAVMCThatLostItsOwnerIsAdoptedAgain(t *testing.T) {
	restored := discovered(func(vmc *api.VMC) { vmc.OwnerReferences = nil })
	require.Equal(t, new(false), new(fixture).decide(restored).Imported)
	require.Equal(t, discovered().OwnerReferences, discovery.Follow(restored, selected()).OwnerReferences)

	delete(restored.Annotations, "fleetops.dev/discovered-by")
	require.Equal(t, restored.ObjectMeta, discovery.Follow(restored, selected()), "the label alone is not enough")
}

func TestADiscoveredVMCFollowsItsClustersLabelsAndKeepsOthers(t *testing.T) {
	vmc := discovered(func(vmc *api.VMC) { vmc.Labels["by-hand"] = "kept" })
	relabelled := selected(func(cluster *metav1.PartialObjectMetadata) {
		cluster.Labels = labels.Set{"region": "east", "app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/instance": "an-argo-app"}
	})
	vmc.ObjectMeta = discovery.Follow(vmc, relabelled)
	require.Equal(t, map[string]string{"app.kubernetes.io/managed-by": "vmc-status", "by-hand": "kept", "region": "east"}, vmc.Labels)
	require.Equal(t, vmc.ObjectMeta, discovery.Follow(vmc, relabelled))

	handMade := vmcWith(t, "clusterRef: {name: prod}", nil)
	require.Empty(t, discovery.Follow(handMade, relabelled).Labels)
}

func TestWhichVMCsAreDeleted(t *testing.T) {
	for name, test := range map[string]struct {
		vmc     *api.VMC
		cluster *metav1.PartialObjectMetadata
		want    bool
	}{
		"its Cluster is there":         {discovered(), selected(), false},
		"its Cluster is being deleted": {discovered(), selected(deleting), false},
		"its Cluster is gone":          {discovered(), nil, true},
		"its Cluster was replaced":     {discovered(), selected(func(cluster *metav1.PartialObjectMetadata) { cluster.UID = "second" }), true},
		"its Cluster stopped matching": {discovered(), selected(unlabelled), true},
		"no label":                     {discovered(func(vmc *api.VMC) { vmc.Labels = nil }), nil, false},
		"no owner":                     {discovered(func(vmc *api.VMC) { vmc.OwnerReferences = nil }), nil, false},
		"another project's Cluster":    {discovered(func(vmc *api.VMC) { vmc.OwnerReferences[0].APIVersion = "management.cattle.io/v3" }), nil, false},
		"another release's":            {discovered(func(vmc *api.VMC) { vmc.Annotations["fleetops.dev/discovered-by"] = "that" }), nil, false},
		"claimed by Verrazzano":        {discovered(func(vmc *api.VMC) { vmc.Finalizers = []string{"managedcluster.verrazzano.io"} }), nil, false},
		"already being deleted":        {discovered(func(vmc *api.VMC) { vmc.DeletionTimestamp = new(metav1.NewTime(now)) }), nil, false},
	} {
		outlived, err := discovery.Outlived(test.vmc, func(types.NamespacedName) (*metav1.PartialObjectMetadata, error) { return test.cluster, nil })
		require.NoError(t, err)
		assert.Equal(t, test.want, outlived, name)
	}

	outlived, err := discovery.Outlived(discovered(), func(types.NamespacedName) (*metav1.PartialObjectMetadata, error) { return nil, errors.New("it broke") })
	require.Error(t, err)
	require.False(t, outlived)
}
