package cluster

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

var webhookConfigurations = []Kind{
	{"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"},
	{"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"},
}

// routeWebhooks points the release's webhooks at the forwarder. With an
// ExternalName Service the API server dials loopback, and still verifies the
// Service's DNS name.
func (r *Release) routeWebhooks(t T) {
	t.Helper()
	c := r.cluster
	for _, kind := range webhookConfigurations {
		for _, configuration := range c.List(t, kind, "", r.ownObjects().LabelSelector) {
			if configuration.Field(".webhooks[0].clientConfig.service.namespace") != r.Namespace {
				continue // A release of the same name elsewhere.
			}
			service := Services.Ref(r.Namespace, configuration.Field(".webhooks[0].clientConfig.service.name"))
			c.Patch(t, service, `{"spec": {"type": "ExternalName", "externalName": "localhost", "clusterIP": null, "clusterIPs": null, "ipFamilies": null, "ipFamilyPolicy": null}}`)

			type operation struct {
				Op    string `json:"op"`
				Path  string `json:"path"`
				Value int    `json:"value"`
			}
			var operations []operation
			for i := range configuration.Object["webhooks"].([]any) {
				operations = append(operations, operation{"add", fmt.Sprintf("/webhooks/%d/clientConfig/service/port", i), r.webhooks.port()})
			}
			patch, err := json.Marshal(operations)
			require.NoError(t, err)
			_, err = c.Client(t, kind, "").Patch(t.Context(), configuration.GetName(), types.JSONPatchType, patch, metav1.PatchOptions{})
			require.NoError(t, err)
		}
	}
}

// forwarder stands in for kube-proxy: it sends each new connection to a ready replica.
type forwarder struct {
	listener net.Listener

	mu       sync.Mutex
	replicas []string
	turn     int
}

func startForwarder(t T) *forwarder {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	f := &forwarder{listener: listener}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go f.forward(connection)
		}
	}()
	return f
}

func (f *forwarder) port() int { return f.listener.Addr().(*net.TCPAddr).Port }

func (f *forwarder) setReady(address string, ready bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replicas = slices.DeleteFunc(f.replicas, func(replica string) bool { return replica == address })
	if ready {
		f.replicas = append(f.replicas, address)
	}
}

func (f *forwarder) forward(client net.Conn) {
	defer client.Close()
	f.mu.Lock()
	var address string
	if f.turn++; len(f.replicas) > 0 {
		address = f.replicas[f.turn%len(f.replicas)]
	}
	f.mu.Unlock()
	if address == "" {
		return
	}
	replica, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(replica, client)
		_ = replica.Close()
	}()
	_, _ = io.Copy(client, replica)
}
