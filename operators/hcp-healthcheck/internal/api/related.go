package api

import (
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// The names that HyperShift uses in a control plane's namespace.
const (
	ServiceName    = "kube-apiserver"
	RootCAName     = "root-ca"
	rootCAKey      = "ca.crt"
	trustBundleKey = "ca-bundle.crt"
)

// TrimService keeps the cluster IP and the first port.
func TrimService(service *corev1.Service) {
	spec := corev1.ServiceSpec{ClusterIP: service.Spec.ClusterIP, Ports: service.Spec.Ports[:min(1, len(service.Spec.Ports))]}
	*service = corev1.Service{ObjectMeta: kube.Identity(service.ObjectMeta), Spec: spec}
}

// TrimRootCA keeps the certificate authority.
func TrimRootCA(configMap *corev1.ConfigMap) {
	*configMap = corev1.ConfigMap{ObjectMeta: kube.Identity(configMap.ObjectMeta), Data: annotation.Only(configMap.Data, rootCAKey)}
}

// RootCA returns the PEM text of a hosted cluster's certificate authority. configMap may be nil.
func RootCA(configMap *corev1.ConfigMap) string {
	if configMap == nil {
		return ""
	}
	return configMap.Data[rootCAKey]
}

// TrustBundle returns the PEM text of a control plane's additionalTrustBundle. configMap may be nil.
func TrustBundle(configMap *corev1.ConfigMap) string {
	if configMap == nil {
		return ""
	}
	return configMap.Data[trustBundleKey]
}
