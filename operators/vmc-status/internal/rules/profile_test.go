package rules_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestProfilesInOneNamespaceHaveValidNamesOfTheirOwn(t *testing.T) {
	random, placement := rand.New(rand.NewPCG(1, 2)), rules.Placement{Namespace: "inventory"}
	name := func(separators ...string) string {
		parts := []string{"a"}
		for range random.IntN(4) {
			parts = append(parts, separators[random.IntN(len(separators))], "a")
		}
		return strings.Join(parts, "")
	}
	owners := map[types.NamespacedName]types.NamespacedName{}
	for range 2000 {
		vmc := new(api.VMC)
		vmc.Namespace, vmc.Name = name("-", ""), strings.Repeat("a", 245*random.IntN(2))+name("-", ".", "")
		profile := placement.NewProfile(vmc)
		require.Empty(t, validation.IsDNS1123Subdomain(profile.Name))
		require.Empty(t, profile.OwnerReferences, "an owner in another namespace counts as gone")

		owner, _ := placement.VMCOf(profile)
		require.Equal(t, types.NamespacedName{Namespace: vmc.Namespace, Name: vmc.Name}, owner)
		if earlier, taken := owners[placement.ProfileOf(owner)]; taken {
			require.Equal(t, earlier, owner)
		}
		owners[placement.ProfileOf(owner)] = owner
	}
}

func TestAProfilesStatusIsFinalAndKeepsOthersEntries(t *testing.T) {
	stored := parse[api.ClusterProfile](t, `status: {properties: [{name: desired-version.fleetops.dev, value: old}, {name: location, value: east}], `+conditions("Theirs=True")+"}")
	decision := policy.Decide(vmcWith(t, "kubernetes: {version: v1.31.4}", fresh), rules.Inputs{Now: now})
	status := rules.ProfileStatus(&stored.Status, &decision, now)

	want := parse[api.ClusterProfile](t, "status: {properties: [{name: provider.fleetops.dev, value: Imported}, {name: location, value: east}]}")
	require.Equal(t, want.Status.Properties, status.Properties)
	require.Equal(t, "v1.31.4", status.Version.Kubernetes)
	require.Equal(t, stored.Status.Conditions, status.Conditions[:1])
	require.Equal(t, status, rules.ProfileStatus(&status, &decision, now.Add(time.Hour)))
	require.Equal(t, "old", stored.Status.Properties[0].Value, "the cached profile was changed")
}
