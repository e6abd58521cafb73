package probe

import (
	"encoding/base64"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"
)

func TestAccessCopiesNoCredential(t *testing.T) {
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	require.NoError(t, err)
	const server = "server: 'https://127.0.0.1:1'"
	bundle := base64.StdEncoding.EncodeToString(append(key, chain...))
	provider, err := Access(prod, kubeconfig(server+", certificate-authority-data: "+bundle, "token: hunter2"))
	require.NoError(t, err)
	require.Equal(t, string(chain), string(provider.Cluster.CertificateAuthorityData))
	published, err := json.Marshal(provider)
	require.NoError(t, err)
	require.NotContains(t, string(published), "hunter2")

	for _, cluster := range []string{
		"server: 'https://admin:hunter2@127.0.0.1:1'", "server: 'https://127.0.0.1:1/?token=hunter2'", "server: 'http://127.0.0.1:1'",
		server + ", proxy-url: 'http://admin:hunter2@127.0.0.1:2'", server + ", certificate-authority-data: aHVudGVyMg==",
	} {
		_, err := Access(prod, kubeconfig(cluster, ""))
		require.ErrorContains(t, err, "Secret team/prod-kubeconfig has", cluster)
		require.NotContains(t, err.Error(), "hunter2")
	}
}
