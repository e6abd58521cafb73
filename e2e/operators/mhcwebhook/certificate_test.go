package mhcwebhook_test

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/proxy"
)

// The old CA is dropped after twenty times this.
const quickRenewal = "certificate: {propagationDelay: 300ms}"

func secretOf(release *cluster.Release) cluster.Ref {
	return cluster.Secrets.Ref(release.Namespace, mhc.Operator+"-tls")
}

func dataOf(t cluster.T, release *cluster.Release) map[string][]byte {
	var secret corev1.Secret
	local.Get(t, secretOf(release)).Into(t, &secret)
	return secret.Data
}

// awaitServing waits until no certificate is staged, every entry has the Secret's CAs, and each replica serves its certificate.
func awaitServing(t *testing.T, release *cluster.Release, replicas ...*cluster.Process) (data map[string][]byte) {
	cluster.Eventually(t, func(t cluster.T) {
		data = dataOf(t, release)
		require.NotContains(t, data, "next.crt")
		bundle := base64.StdEncoding.EncodeToString(data["ca.crt"])
		for _, kind := range []cluster.Kind{mutating, validating} {
			require.Equal(t, bundle+" "+bundle, local.Get(t, kind.Ref("", mhc.ConfigurationName(t, release))).Field(".webhooks[*].clientConfig.caBundle"))
		}
		for _, replica := range replicas {
			requireServes(t, replica, data["tls.crt"])
		}
	})
	return data
}

func requireServes(t cluster.T, replica *cluster.Process, certificate []byte) {
	wanted, err := certutil.ParseCertsPEM(certificate)
	require.NoError(t, err)
	connection, err := tls.Dial("tcp", replica.Addresses["webhook"], &tls.Config{InsecureSkipVerify: true}) // It is compared instead.
	require.NoError(t, err)
	defer connection.Close()
	require.True(t, wanted[0].Equal(connection.ConnectionState().PeerCertificates[0]), "the replica serves another certificate")
}

// keepWriting writes through the API server until finish, which fails if any write did.
func keepWriting(t *testing.T, release *cluster.Release) (finish func()) {
	mhc.AwaitAdmitting(t, local, release.Namespace)
	ctx, stop := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	var written atomic.Int64
	for _, kind := range mhc.Versions {
		writers.Go(func() {
			assert.NoError(t, cluster.Try(context.WithoutCancel(ctx), func(t cluster.T) {
				for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
					created, err := dryRun(t, healthy(kind, release.Namespace, "workers"))
					require.NoError(t, err)
					require.Contains(t, created.GetLabels(), mhc.ClusterLabel)
					written.Add(1)
				}
			}))
		})
	}
	end := func() { stop(); writers.Wait() }
	t.Cleanup(end)
	return func() {
		goal := written.Load() + 10
		cluster.Eventually(t, func(inner cluster.T) { require.True(inner, written.Load() >= goal || t.Failed()) })
		end()
	}
}

// steps names what each successful write went to.
func steps(writes []proxy.Request) (resources []string) {
	for _, write := range writes {
		if write.Succeeded() {
			resources = append(resources, strings.TrimSuffix(write.Resource, "webhookconfigurations"))
		}
	}
	return resources
}

func TestNoRequestFailsWhileReplicasAreReplacedAndTheCARenewed(t *testing.T) {
	t.Parallel()
	release := private(t, quickRenewal, "{certificate: {lifetime: 1h}, webhook: {shutdownDelay: 1s}}")
	leader, standby := release.StartPair(t)
	before := awaitServing(t, release, leader, standby)
	finish := keepWriting(t, release)

	// Under this lifetime, a third is left of the certificate a few seconds from now.
	certificates, err := certutil.ParseCertsPEM(before["tls.crt"])
	require.NoError(t, err)
	lifetime := 3 * (time.Until(certificates[0].NotAfter) - 6*time.Second).Truncate(time.Second)
	release.Upgrade(t, fmt.Sprintf("certificate: {lifetime: %s}", lifetime))
	assert.Equal(t, before, awaitServing(t, release), "helm upgrade touched the certificate")

	first := release.Start(t)
	standby.Stop(t)
	second := release.Start(t)
	leader.Stop(t)
	cluster.Eventually(t, func(t cluster.T) {
		authorities := dataOf(t, release)["ca.crt"]
		require.NotContains(t, string(authorities), string(before["ca.crt"]))
	})
	after := awaitServing(t, release, first, second)
	finish()

	assert.NotEqual(t, before["tls.key"], after["tls.key"])
	assert.Equal(t, 1, strings.Count(string(after["ca.crt"]), "BEGIN"))
	if len(first.LeaseWrites()) == 0 {
		first, second = second, first
	}
	assert.Equal(t, []string{"secrets", "mutating", "validating", "secrets", "secrets", "mutating", "validating"}, steps(first.Proxy.Writes()))
	assert.Equal(t, []string{"secrets", "mutating", "validating", "secrets"}, steps(leader.Proxy.Writes()))
	assert.Empty(t, slices.Concat(standby.Proxy.Writes(), second.Proxy.Writes()), "a standby wrote")
}

// noLease spares each successor the wait for a dead leader's Lease.
var noLease = []string{"--leader-elect=false"}

// killAfterEachWrite runs one short-lived leader for each of count writes. None hears its write's answer.
func killAfterEachWrite(t *testing.T, release *cluster.Release, count int) (made []string) {
	for range count {
		front, landed, dead := local.NewProxy(t), make(chan struct{}, 1), make(chan struct{})
		front.Intercept(func(request proxy.Request) (fault proxy.Fault) {
			if request.IsWrite() {
				fault.Landed, fault.LoseReply = func() { landed <- struct{}{}; <-dead }, true
			}
			return fault
		})
		// The Service does not reach it, so its death fails no request.
		leader := release.Launch(t, cluster.Replica{Proxy: front, Args: noLease, Unrouted: true})
		cluster.Eventually(t, func(t cluster.T) { require.Len(t, landed, 1) })
		leader.Kill()
		close(dead)
		made = append(made, steps(front.Writes())...)
	}
	return made
}

func TestALeaderKilledAfterAnyWriteIsTakenOverFrom(t *testing.T) {
	t.Parallel()
	release := private(t, quickRenewal, "certificate: {lifetime: 1h}")
	local.Create(t, fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: mhc-webhook.fleetops.dev, namespace: %s},
spec: {holderIdentity: nobody, leaseDurationSeconds: 3600}}`, release.Namespace))
	standby := release.Launch(t, cluster.Replica{})

	assert.Equal(t, []string{"secrets", "mutating", "validating"}, killAfterEachWrite(t, release, 3))
	assert.False(t, standby.Ready(), "ready with no certificate")
	assert.Equal(t, []string{"secrets"}, killAfterEachWrite(t, release, 1))
	standby.AwaitReady(t)
	before := awaitServing(t, release, standby)

	finish := keepWriting(t, release)
	release.Upgrade(t, "certificate: {lifetime: 100h}")
	assert.Equal(t, []string{"secrets", "mutating", "validating", "secrets", "secrets", "mutating", "validating"}, killAfterEachWrite(t, release, 7))
	after := awaitServing(t, release, standby)
	finish()
	assert.NotContains(t, string(after["ca.crt"]), string(before["ca.crt"]))
	assert.Empty(t, standby.Proxy.Writes())

	restarted := release.Launch(t, cluster.Replica{Args: noLease})
	restarted.AwaitReady(t)
	cluster.AwaitSilence(t, time.Second, restarted.Proxy.Calls)
	assert.Empty(t, restarted.Proxy.Writes())
}

func TestALostSecretAndALostBundleAreRepaired(t *testing.T) {
	t.Parallel()
	release := private(t, "certificate: {propagationDelay: 1s}")
	leader := release.Start(t)
	before := awaitServing(t, release, leader)

	configuration := validating.Ref("", mhc.ConfigurationName(t, release))
	entries := local.Get(t, configuration).Field(".webhooks")
	local.Kubectl(t, "", "patch", configuration.Of.Kind, configuration.Name, "--type=json", "-p", `[{"op": "remove", "path": "/webhooks/1/clientConfig/caBundle"}]`).Must(t)
	local.Await(t, configuration, ".webhooks", entries)

	finish := keepWriting(t, release)
	failNext := false
	leader.Proxy.Intercept(func(request proxy.Request) (fault proxy.Fault) {
		if request.IsWrite() {
			failNext = !failNext
			fault.Status = map[bool]int{true: 500}[failNext]
		}
		return fault
	})
	local.Delete(t, secretOf(release))
	after := awaitServing(t, release, leader)
	finish()
	assert.NotEqual(t, before["tls.crt"], after["tls.crt"])
}

// cert-manager itself does not run here, so the test does its part.
func TestWithCertManagerItServesTheMountedCertificate(t *testing.T) {
	t.Parallel()
	certificates := cluster.CRD{Group: "cert-manager.io", Versions: []string{"v1"}, Kind: "Certificate", Plural: "certificates"}
	local.InstallCRDs(t, certificates, cluster.CRD{Group: "cert-manager.io", Versions: []string{"v1"}, Kind: "Issuer", Plural: "issuers"})
	release := private(t, "certManager: {enabled: true}")

	name := mhc.ConfigurationName(t, release)
	namespace, source, _ := strings.Cut(local.Get(t, mutating.Ref("", name)).GetAnnotations()["cert-manager.io/inject-ca-from"], "/")
	request := local.Get(t, certificates.Stored().Ref(namespace, source))
	secret := local.Create(t, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s}}", namespace, request.Field(".spec.secretName")))[0]
	issue := func() []byte {
		certificate, key, err := certutil.GenerateSelfSignedCertKey(request.Field(".spec.dnsNames[0]"), nil, nil)
		require.NoError(t, err)
		local.Patch(t, secret.Ref(), fmt.Sprintf("stringData: {tls.crt: %q, tls.key: %q}", certificate, key))
		return certificate
	}
	inject := fmt.Sprintf(`[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": %q}, {"op": "add", "path": "/webhooks/1/clientConfig/caBundle", "value": %[1]q}]`,
		base64.StdEncoding.EncodeToString(issue()))
	local.Kubectl(t, "", "patch", mutating.Kind+"/"+name, validating.Kind+"/"+name, "--type=json", "-p", inject).Must(t)

	process := release.Start(t)
	mhc.AwaitAdmitting(t, local, release.Namespace)
	renewed := issue()
	cluster.Eventually(t, func(t cluster.T) { requireServes(t, process, renewed) })
	assert.Empty(t, process.Proxy.Writes())
	assert.False(t, local.Exists(t, secretOf(release)))
	assert.False(t, release.Can(t, "patch", "validatingwebhookconfigurations/"+name))
}
