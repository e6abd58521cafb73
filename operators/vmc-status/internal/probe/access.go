package probe

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/cert"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"

	"fleetops.dev/operators/vmc-status/internal/api"
)

const (
	execExtension = "client.authentication.k8s.io/exec"
	// These are the ClusterProfile CRD's limits, but for the CA's, which is ours.
	maxAddressBytes    = 2048
	maxServerNameBytes = 253
	maxCABytes         = 64 << 10
)

// secretReference is what the plugin reads. Its fields are in the order in which the API server returns them.
type secretReference struct {
	Key       string `json:"key"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// Access returns how a consumer reaches a Cluster: its endpoint, and where its credentials are. It copies none of them.
func Access(cluster types.NamespacedName, kubeconfig []byte) (*inventoryv1.AccessProvider, error) {
	endpoint, err := publicEndpoint(kubeconfig)
	if err != nil {
		return nil, errors.New(unusable(cluster, err))
	}
	secret := api.KubeconfigOf(cluster)
	reference, err := json.Marshal(secretReference{api.KubeconfigKey, secret.Name, secret.Namespace})
	endpoint.Extensions = []inventoryv1.NamedExtension{{Name: execExtension, Extension: runtime.RawExtension{Raw: reference}}}
	return &inventoryv1.AccessProvider{Name: api.AccessProviderName, Cluster: *endpoint}, err
}

func publicEndpoint(kubeconfig []byte) (*inventoryv1.Cluster, error) {
	current, err := load(kubeconfig)
	if err != nil {
		return nil, err
	}
	cluster := current.cluster
	switch {
	case !isPublic(cluster.Server, "https"):
		return nil, errors.New("has a server that is not a plain https:// address, free of passwords and queries")
	case cluster.ProxyURL != "" && !isPublic(cluster.ProxyURL, "http", "https", "socks5"):
		return nil, errors.New("has a proxy-url that is not a plain address, free of passwords and queries")
	case len(cluster.CertificateAuthorityData) > maxCABytes || len(cluster.TLSServerName) > maxServerNameBytes:
		return nil, errors.New("has a CA of over 64 KiB, or a tls-server-name that is too long")
	}
	endpoint := &inventoryv1.Cluster{
		Server: cluster.Server, ProxyURL: cluster.ProxyURL, TLSServerName: cluster.TLSServerName, InsecureSkipTLSVerify: cluster.InsecureSkipTLSVerify,
	}
	if len(cluster.CertificateAuthorityData) == 0 {
		return endpoint, nil
	}
	// A bundle may have a private key beside its certificates.
	authorities, err := cert.ParseCertsPEM(cluster.CertificateAuthorityData)
	if err != nil {
		return nil, errors.New("has certificate-authority-data with no usable certificate")
	}
	endpoint.CertificateAuthorityData, err = cert.EncodeCertificates(authorities...)
	return endpoint, err
}

func isPublic(text string, schemes ...string) bool {
	address, err := url.Parse(text)
	return err == nil && len(text) <= maxAddressBytes && slices.Contains(schemes, address.Scheme) &&
		address.Host != "" && address.User == nil && address.RawQuery == "" && address.Fragment == ""
}
