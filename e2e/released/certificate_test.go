package released_test

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/mhcwebhook"
)

const (
	webhookNamespace = "webhook"

	// The stored certificate was issued for 50 years. Under the longer lifetime it is due, and the staged one is not.
	storedLifetime = "--cert-lifetime=438000h"
	longerLifetime = "--cert-lifetime=2000000h"

	currentCertificate = `.data.tls\.crt`
	nextCertificate    = `.data.next\.crt`
)

var certificateSecret = cluster.Secrets.Ref(webhookNamespace, "mhc-webhook-tls")

// Both states are of one release, so they cannot run side by side.
func TestTheCertificateCarriesOn(t *testing.T) {
	t.Parallel()
	t.Run("it is served as it is, and renewed when due", func(t *testing.T) {
		release, secret := upgradeWebhook(t, "certificate.yaml")
		requireServesWithoutWriting(t, launch(t, release, storedLifetime), secret)
		renewed := awaitRenewal(t, launch(t, release, longerLifetime, "--cert-propagation-delay=100ms"), secret)
		require.NotEqual(t, secret.Field(`.data.tls\.key`), renewed.Field(`.data.tls\.key`))
	})
	t.Run("a renewal under way is finished with the staged certificate", func(t *testing.T) {
		release, secret := upgradeWebhook(t, "certificate-staged.yaml")
		requireServesWithoutWriting(t, launch(t, release, longerLifetime, "--cert-propagation-delay=1h"), secret)
		renewed := awaitRenewal(t, launch(t, release, longerLifetime, "--cert-propagation-delay=100ms"), secret)
		require.Equal(t, secret.Field(nextCertificate), renewed.Field(currentCertificate))
	})
}

// upgradeWebhook installs today's chart over the stored objects, and returns the Secret as it was stored.
func upgradeWebhook(t *testing.T, file string) (*cluster.Release, cluster.Object) {
	secret := restore(t, fixture(t, file, 0))[certificateSecret]
	release := c.InstallChart(t, cluster.Chart{
		Operator: mhcwebhook.Operator, Namespace: webhookNamespace,
		// The harness had edited the stored configurations' ports.
		Flags:  []string{"--force-conflicts"},
		Values: []string{noElection, "webhook: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " + webhookNamespace + "}}}"},
	})
	t.Cleanup(func() { release.Uninstall(t) })
	return release, secret
}

func requireServesWithoutWriting(t *testing.T, process *cluster.Process, secret cluster.Object) {
	t.Helper()
	defer process.Kill()
	mhcwebhook.AwaitAdmitting(t, c, webhookNamespace)
	requireServes(t, process, secret)
	requireNoWrites(t, process)
	require.Equal(t, secret.Field(".data"), c.Get(t, certificateSecret).Field(".data"))
}

// awaitRenewal waits until another certificate is served and trusted, and the old CA is dropped.
func awaitRenewal(t *testing.T, process *cluster.Process, old cluster.Object) (renewed cluster.Object) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		renewed = c.Get(t, certificateSecret)
		require.NotEqual(t, old.Field(currentCertificate), renewed.Field(currentCertificate))
		require.Empty(t, renewed.Field(nextCertificate))
		require.Equal(t, 1, strings.Count(decode(t, renewed, `.data.ca\.crt`), "BEGIN CERTIFICATE"))
		requireServes(t, process, renewed)
	})
	mhcwebhook.AwaitAdmitting(t, c, webhookNamespace)
	return renewed
}

func requireServes(t cluster.T, process *cluster.Process, secret cluster.Object) {
	t.Helper()
	connection, err := tls.Dial("tcp", process.Addresses["webhook"], &tls.Config{InsecureSkipVerify: true}) // It is compared instead.
	require.NoError(t, err)
	defer connection.Close()
	served := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: connection.ConnectionState().PeerCertificates[0].Raw})
	require.Equal(t, decode(t, secret, currentCertificate), string(served))
}

func decode(t cluster.T, secret cluster.Object, field string) string {
	text, err := base64.StdEncoding.DecodeString(secret.Field(field))
	require.NoError(t, err)
	return string(text)
}
