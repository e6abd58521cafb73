// Package api holds the objects that hcp-healthcheck works with, each with only
// the fields that it reads.
package api

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/served"
)

// The names that HyperShift uses in a control plane's namespace.
const (
	ServiceName = "kube-apiserver"
	RootCAName  = "root-ca"
)

const (
	hypershiftGroup   = "hypershift.openshift.io"
	hypershiftVersion = "v1beta1"
)

// The kinds that are read.
var (
	ControlPlanes = served.Kind{Group: hypershiftGroup, Kind: "HostedControlPlane", Versions: []string{hypershiftVersion}}
	VpcEndpoints  = served.Kind{Group: "avo.openshift.io", Kind: "VpcEndpoint", Versions: []string{"v1alpha2"}}
	Services      = served.Kind{Kind: "Service", Versions: []string{"v1"}}
	ConfigMaps    = served.Kind{Kind: "ConfigMap", Versions: []string{"v1"}}
)

// ControlPlane is a HostedControlPlane.
type ControlPlane struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Platform struct {
			Type string `json:"type"`
			AWS  struct {
				EndpointAccess string `json:"endpointAccess"`
			} `json:"aws"`
			GCP struct {
				EndpointAccess string `json:"endpointAccess"`
			} `json:"gcp"`
			Azure struct {
				Topology string `json:"topology"`
			} `json:"azure"`
		} `json:"platform"`
		Networking struct {
			APIServer struct {
				AllowedCIDRBlocks []string `json:"allowedCIDRBlocks"`
			} `json:"apiServer"`
		} `json:"networking"`
	} `json:"spec"`

	Status struct {
		Endpoint struct {
			Host string `json:"host"`
			Port int    `json:"port"`
		} `json:"controlPlaneEndpoint"`
		Conditions []Condition `json:"conditions"`
	} `json:"status"`
}

// Condition is one of a control plane's conditions.
type Condition struct {
	Type   string                 `json:"type"`
	Status metav1.ConditionStatus `json:"status"`
	Reason string                 `json:"reason"`
}

// Available returns the condition of that type, which is empty if there is none.
func (p *ControlPlane) Available() Condition {
	if i := slices.IndexFunc(p.Status.Conditions, func(c Condition) bool { return c.Type == "Available" }); i >= 0 {
		return p.Status.Conditions[i]
	}
	return Condition{}
}

// Trim drops what is never read.
func (p *ControlPlane) Trim() {
	p.ObjectMeta = identity(p.ObjectMeta)
	p.Status.Conditions = []Condition{p.Available()}
}

// Service is the one in front of a hosted API server.
type Service struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		ClusterIP string `json:"clusterIP"`
		Ports     []struct {
			Port int `json:"port"`
		} `json:"ports"`
	} `json:"spec"`
}

// Trim drops what is never read.
func (s *Service) Trim() { s.ObjectMeta = identity(s.ObjectMeta) }

// RootCA is the ConfigMap with a hosted cluster's certificate authority.
type RootCA struct {
	metav1.ObjectMeta `json:"metadata"`

	Data struct {
		PEM string `json:"ca.crt"`
	} `json:"data"`
}

// PEM is empty if there is no such ConfigMap.
func (r *RootCA) PEM() string {
	if r == nil {
		return ""
	}
	return r.Data.PEM
}

// Trim drops what is never read.
func (r *RootCA) Trim() { r.ObjectMeta = identity(r.ObjectMeta) }

// VpcEndpoint is aws-vpce-operator's.
type VpcEndpoint struct {
	metav1.ObjectMeta `json:"metadata"`

	Status struct {
		State string `json:"status"`
	} `json:"status"`
}

// Trim drops what is never read.
func (v *VpcEndpoint) Trim() { v.ObjectMeta = identity(v.ObjectMeta) }

func identity(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID, ResourceVersion: meta.ResourceVersion,
		CreationTimestamp: meta.CreationTimestamp, DeletionTimestamp: meta.DeletionTimestamp,
	}
}
