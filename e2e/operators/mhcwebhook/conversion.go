package mhcwebhook

import (
	"encoding/pem"
	"net/http/httptest"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Clusters still serve it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	capiconversion "sigs.k8s.io/cluster-api/core/webhooks/conversion"
	"sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"fleetops.dev/e2e/cluster"
)

// ServeBothVersions has the cluster serve v1beta1 too, through Cluster API's own converter, until t ends.
func ServeBothVersions(t cluster.T, c *cluster.Cluster) {
	t.Helper()
	scheme, registry := runtime.NewScheme(), conversion.NewRegistry()
	require.NoError(t, clusterv1beta1.AddToScheme(scheme))
	require.NoError(t, clusterv1.AddToScheme(scheme))
	converter, err := capiconversion.MachineHealthCheck(scheme)
	require.NoError(t, err)
	require.NoError(t, registry.RegisterConverter(clusterv1.GroupVersion.WithKind(V1Beta2.Kind).GroupKind(), converter))
	server := httptest.NewTLSServer(conversion.NewWebhookHandler(scheme, registry))
	t.Cleanup(server.Close)

	crd := cluster.MachineHealthChecks.Serving("v1beta1", "v1beta2")
	crd.Edit = func(definition *apiextensionsv1.CustomResourceDefinition) {
		definition.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
			Strategy: apiextensionsv1.WebhookConverter,
			Webhook: &apiextensionsv1.WebhookConversion{
				ConversionReviewVersions: []string{"v1"},
				ClientConfig: &apiextensionsv1.WebhookClientConfig{
					URL:      &server.URL,
					CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
				},
			},
		}
	}
	c.InstallCRDs(t, crd)
}
