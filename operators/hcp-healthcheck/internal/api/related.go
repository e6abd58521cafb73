package api

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// The names that HyperShift uses in a control plane's namespace.
const (
	ServiceName = "kube-apiserver"
	RootCAName  = "root-ca"
	rootCAKey   = "ca.crt"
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

// VpcEndpoint has the one field that is read of aws-vpce-operator's kind.
type VpcEndpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status struct {
		State string `json:"status"`
	} `json:"status"`
}

// UnmarshalJSON leaves a state that is no string empty, which counts as pending.
func (v *VpcEndpoint) UnmarshalJSON(data []byte) error {
	type fields VpcEndpoint
	_ = kube.Decode(data, (*fields)(v))
	return nil
}

// DeepCopyObject implements runtime.Object.
func (v *VpcEndpoint) DeepCopyObject() runtime.Object {
	out := *v
	v.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Trim drops what is never read.
func (v *VpcEndpoint) Trim() { v.ObjectMeta = kube.Identity(v.ObjectMeta) }
