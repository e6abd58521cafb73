package api_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Clusters still serve it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/randfill"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
)

func TestTheLeanViewAgreesWithClusterAPIsTypes(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0.3).NumElements(0, 3).Funcs(
		func(limit *intstr.IntOrString, c randfill.Continue) {
			*limit = []intstr.IntOrString{intstr.FromInt32(c.Int31()), intstr.FromString(c.String(0))}[c.Intn(2)]
		},
		func(meta *metav1.ObjectMeta, c randfill.Continue) {
			c.Fill(&meta.Labels)
			meta.Namespace, meta.Name = c.String(2), c.String(0)
			meta.OwnerReferences = []metav1.OwnerReference{{APIVersion: "cluster.x-k8s.io/v1beta2", Kind: []string{"Cluster", "MachineSet"}[c.Intn(2)]}}
		})
	for range 500 {
		var first clusterv1beta1.MachineHealthCheck
		var second clusterv1.MachineHealthCheck
		for _, part := range []any{&first.ObjectMeta, &first.Spec, &second.ObjectMeta, &second.Spec} {
			filler.Fill(part)
		}
		for version, object := range map[*api.Version]any{api.V1Beta1: first, api.V1Beta2: second} {
			raw, err := json.Marshal(object)
			require.NoError(t, err)
			typed, err := version.Parse(raw, "")
			require.NoError(t, err)
			require.EqualExportedValues(t, typed, apitest.Lean(t, version, raw), "%s", raw)
		}
	}
}
