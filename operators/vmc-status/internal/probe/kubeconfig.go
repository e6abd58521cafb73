package probe

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// target is the current context of a kubeconfig. user may be nil.
type target struct {
	cluster *clientcmdapi.Cluster
	server  *url.URL
	user    *clientcmdapi.AuthInfo
}

// load parses a kubeconfig that a tenant may have written. No error quotes it, because it holds credentials.
func load(kubeconfig []byte) (*target, error) {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, errors.New("is not a kubeconfig")
	}
	if field := unsafeField(config); field != "" {
		return nil, fmt.Errorf("is refused because it has %s; use inline certificates or a token", field)
	}
	current := config.Contexts[config.CurrentContext]
	if current == nil || config.Clusters[current.Cluster] == nil {
		return nil, errors.New("has no current-context that leads to a cluster")
	}
	cluster := config.Clusters[current.Cluster]
	server, err := url.Parse(cluster.Server)
	if err != nil || server.Host == "" || server.Scheme != "https" && server.Scheme != "http" {
		return nil, errors.New("has a server that is not an https:// or http:// address")
	}
	return &target{cluster, server, config.AuthInfos[current.AuthInfo]}, nil
}

// newClient uses only the fields named here, so nothing is run and no file is read.
func newClient(kubeconfig []byte) (*client, error) {
	current, err := load(kubeconfig)
	if err != nil {
		return nil, err
	}
	cluster, server := current.cluster, current.server
	safe := &rest.Config{
		UserAgent:       rest.DefaultKubernetesUserAgent(),
		TLSClientConfig: rest.TLSClientConfig{CAData: cluster.CertificateAuthorityData, ServerName: cluster.TLSServerName, Insecure: cluster.InsecureSkipTLSVerify},
	}
	// Like kubectl, send no credentials in the clear.
	if user := current.user; user != nil && server.Scheme == "https" {
		safe.CertData, safe.KeyData = user.ClientCertificateData, user.ClientKeyData
		safe.BearerToken, safe.Username, safe.Password = user.Token, user.Username, user.Password
	}
	// Probes are minutes apart, so an open connection would only hold memory.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, MaxResponseHeaderBytes: maxAnswerBytes, TLSHandshakeTimeout: timeout}
	if cluster.ProxyURL != "" {
		proxy, err := url.Parse(cluster.ProxyURL)
		if err != nil {
			return nil, errors.New("has a proxy-url that is not an address")
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	if transport.TLSClientConfig, err = rest.TLSConfigFor(safe); err != nil {
		return nil, errors.New("has certificates, a key or TLS settings that cannot be used")
	}
	authenticated, err := rest.HTTPWrappersForConfig(safe, transport)
	if err != nil {
		return nil, errors.New("has both a token and a password")
	}
	return &client{url: server.JoinPath("version").String(), transport: authenticated}, nil
}

// unsafeField names a field, in any entry, that would run a program or read a file.
func unsafeField(config *clientcmdapi.Config) string {
	for _, name := range slices.Sorted(maps.Keys(config.AuthInfos)) {
		switch user := config.AuthInfos[name]; {
		case user.Exec != nil:
			return "exec"
		case user.AuthProvider != nil:
			return "auth-provider"
		case user.TokenFile != "":
			return "tokenFile"
		case user.ClientCertificate != "":
			return "client-certificate"
		case user.ClientKey != "":
			return "client-key"
		}
	}
	for _, cluster := range config.Clusters {
		if cluster.CertificateAuthority != "" {
			return "certificate-authority"
		}
	}
	return ""
}
