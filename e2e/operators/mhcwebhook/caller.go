package mhcwebhook

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"

	"fleetops.dev/e2e/cluster"
)

// Caller calls a webhook server as the API server does: HTTP/1.1 over verified TLS.
type Caller struct {
	address string
	config  *tls.Config
	client  *http.Client
}

// NewCaller calls address, and expects a certificate for host from one of the CAs.
func NewCaller(t cluster.T, address, host string, authorities []byte) *Caller {
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(authorities))
	config := &tls.Config{RootCAs: roots, ServerName: host}
	transport := &http.Transport{TLSClientConfig: config}
	t.Cleanup(transport.CloseIdleConnections)
	return &Caller{address, config, &http.Client{Transport: transport, Timeout: cluster.Patience}}
}

// CallerOf calls one replica of a release, trusting what its webhook configuration does.
func CallerOf(t cluster.T, c *cluster.Cluster, release *cluster.Release, process *cluster.Process) *Caller {
	t.Helper()
	configuration, err := c.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(t.Context(), ConfigurationName(t, release), metav1.GetOptions{})
	require.NoError(t, err)
	config := configuration.Webhooks[0].ClientConfig
	return NewCaller(t, process.Addresses["webhook"], config.Service.Name+"."+config.Service.Namespace+".svc", config.CABundle)
}

// ConfigurationName is the name of both webhook configurations of a release.
func ConfigurationName(t cluster.T, release *cluster.Release) string {
	return release.Deployment(t).Name + "." + release.Namespace
}

// Request returns the request that carries body to a webhook, "mutate" or "validate".
func (c *Caller) Request(webhook string, kind cluster.Kind, body []byte) *http.Request {
	target := &url.URL{Scheme: "https", Host: c.address, Path: "/" + webhook + "-cluster-x-k8s-io-" + path.Base(kind.APIVersion) + "-machinehealthcheck", RawQuery: "timeout=5s"}
	return &http.Request{
		Method: http.MethodPost, URL: target, Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
		Header: http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, */*"}, "User-Agent": {"kube-apiserver-admission"}},
	}
}

// Dial opens a connection for whoever writes requests itself.
func (c *Caller) Dial() (net.Conn, error) { return tls.Dial("tcp", c.address, c.config) }

// Post sends any body to a webhook.
func (c *Caller) Post(webhook string, kind cluster.Kind, body []byte) (status int, answer []byte, err error) {
	response, err := c.client.Do(c.Request(webhook, kind, body))
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// Ask sends a review, and expects an answer to it.
func (c *Caller) Ask(t cluster.T, webhook string, kind cluster.Kind, review []byte) *admissionv1.AdmissionResponse {
	t.Helper()
	status, body, err := c.Post(webhook, kind, review)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, status, "%s", body)
	var answer admissionv1.AdmissionReview
	require.NoError(t, json.Unmarshal(body, &answer))
	return answer.Response
}

// Default returns the check as the mutating webhook leaves it. old is nil for a create.
func (c *Caller) Default(t cluster.T, check Check, old []byte) []byte {
	t.Helper()
	object := check.JSON()
	response := c.Ask(t, "mutate", check.Kind, check.Review(object, old))
	require.True(t, response.Allowed, "%v", response.Result)
	if response.Patch == nil {
		return object
	}
	patch, err := jsonpatch.DecodePatch(response.Patch)
	require.NoError(t, err)
	object, err = patch.Apply(object)
	require.NoError(t, err)
	return object
}

// Review returns the AdmissionReview for a write of object under the check's name. old is nil for a create.
func (c Check) Review(object, old []byte) []byte {
	kind := metav1.GroupVersionKind(schema.FromAPIVersionAndKind(c.Kind.APIVersion, c.Kind.Kind))
	resource := metav1.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: cluster.MachineHealthChecks.Plural}
	operation, options := admissionv1.Create, "CreateOptions"
	if old != nil {
		operation, options = admissionv1.Update, "UpdateOptions"
	}
	return mustMarshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
		Request: &admissionv1.AdmissionRequest{
			UID: uuid.NewUUID(), Kind: kind, RequestKind: &kind, Resource: resource, RequestResource: &resource,
			Namespace: c.Namespace, Name: c.Name, Operation: operation, DryRun: new(false),
			UserInfo: authenticationv1.UserInfo{Username: "admin", Groups: []string{"system:masters", "system:authenticated"}},
			Object:   runtime.RawExtension{Raw: object}, OldObject: runtime.RawExtension{Raw: old},
			Options: runtime.RawExtension{Raw: mustMarshal(metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: options})},
		},
	})
}
