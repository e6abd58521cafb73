package api

import (
	"cmp"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/pkg/annotation"
)

// Where Cluster API's kinds are served.
const (
	ClusterGroup     = "cluster.x-k8s.io"
	ClusterKind      = "Cluster"
	ClusterClassKind = "ClusterClass"
	V1Beta1          = "v1beta1"
	V1Beta2          = "v1beta2"
)

// ConnectionProbe is the Cluster condition that says whether Cluster API reaches the cluster.
const ConnectionProbe = "RemoteConnectionProbe"

// Cluster is a Cluster of either version.
type Cluster struct {
	APIVersion        string `json:"apiVersion"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ControlPlaneRef   Ref `json:"controlPlaneRef"`
		InfrastructureRef struct {
			Kind string `json:"kind"`
		} `json:"infrastructureRef"`
		Topology struct {
			Class          string `json:"class"`
			ClassNamespace string `json:"classNamespace"`
			ClassRef       struct {
				Name      string `json:"name"`
				Namespace string `json:"namespace"`
			} `json:"classRef"`
		} `json:"topology"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase"`
		health
		V1Beta2 health `json:"v1beta2"`
	} `json:"status"`
}

// health is at the top of a v1beta2 status, and under v1beta2 in a v1beta1 status.
type health struct {
	Conditions   []clusterCondition `json:"conditions"`
	ControlPlane struct {
		Versions versions `json:"versions"`
	} `json:"controlPlane"`
}

type clusterCondition struct {
	Type   string                 `json:"type"`
	Status metav1.ConditionStatus `json:"status"`
}

// versions are the ones that run, oldest first.
type versions []struct {
	Version string `json:"version"`
}

func (v versions) oldest() string {
	if len(v) == 0 {
		return ""
	}
	return v[0].Version
}

// Ref is a Cluster's reference: v1beta1 sets APIVersion, and v1beta2 APIGroup.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	APIGroup   string `json:"apiGroup"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// Group is the API group that the reference names.
func (r Ref) Group() string { return cmp.Or(r.APIGroup, groupOf(r.APIVersion)) }

// Version is the API version that the reference names, if any.
func (r Ref) Version() string {
	_, version, _ := strings.Cut(r.APIVersion, "/")
	return version
}

var bareVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// groupOf also takes a group that was written without a version.
func groupOf(apiVersion string) string {
	group, _, hasVersion := strings.Cut(apiVersion, "/")
	if !hasVersion && bareVersion.MatchString(group) {
		return ""
	}
	return group
}

// ControlPlane returns the key of the Cluster's control plane, if it names one.
// No control plane is in the core group, so a reference cannot lead to Secrets.
func (c *Cluster) ControlPlane() (key types.NamespacedName, named bool) {
	ref := c.Spec.ControlPlaneRef
	return types.NamespacedName{Namespace: c.Namespace, Name: ref.Name}, ref.Name != "" && ref.Kind != "" && ref.Group() != ""
}

// Class returns the key of the Cluster's ClusterClass, if it names one.
func (c *Cluster) Class() (key types.NamespacedName, named bool) {
	topology := &c.Spec.Topology
	key.Namespace = cmp.Or(topology.ClassRef.Namespace, topology.ClassNamespace, c.Namespace)
	key.Name = cmp.Or(topology.ClassRef.Name, topology.Class)
	return key, key.Name != ""
}

// Connection returns the status of the ConnectionProbe condition, or "" if there is none.
func (c *Cluster) Connection() metav1.ConditionStatus {
	for _, condition := range c.health().Conditions {
		if condition.Type == ConnectionProbe {
			return condition.Status
		}
	}
	return ""
}

// Version returns the oldest control plane version that the Cluster reports.
func (c *Cluster) Version() string { return c.health().ControlPlane.Versions.oldest() }

func (c *Cluster) health() *health {
	if c.APIVersion == ClusterGroup+"/"+V1Beta1 {
		return &c.Status.V1Beta2
	}
	return &c.Status.health
}

// Trim drops what is never read, and every label but these.
func (c *Cluster) Trim(labels ...string) {
	kept := annotation.Only(c.Labels, labels...)
	KeepIdentity(&c.ObjectMeta)
	c.Labels = kept

	connection := c.Connection()
	c.Status.Conditions, c.Status.V1Beta2.Conditions = nil, nil
	if connection != "" {
		c.health().Conditions = []clusterCondition{{ConnectionProbe, connection}}
	}
}

// ClusterClass is a ClusterClass of either version.
type ClusterClass struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ControlPlane   Template `json:"controlPlane"`
		Infrastructure Template `json:"infrastructure"`
	} `json:"spec"`
}

// Template is a class's reference: v1beta1 sets Ref, and v1beta2 TemplateRef.
type Template struct {
	Ref         Ref `json:"ref"`
	TemplateRef Ref `json:"templateRef"`
}

// Makes returns the kind that is made from the template.
func (t Template) Makes() string {
	return strings.TrimSuffix(cmp.Or(t.TemplateRef.Kind, t.Ref.Kind), "Template")
}

// ControlPlane is a control plane of any kind.
type ControlPlane struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Versions       versions `json:"versions"`
		Version        string   `json:"version"`
		CurrentVersion string   `json:"currentVersion"`
	} `json:"status"`
}

// Version returns the oldest version that runs, or "" if none is reported.
func (c *ControlPlane) Version() string {
	return cmp.Or(c.Status.Versions.oldest(), c.Status.Version, c.Status.CurrentVersion)
}

// KeepIdentity drops all metadata but what tells objects apart and whether they are being deleted.
func KeepIdentity(meta *metav1.ObjectMeta) {
	*meta = metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID,
		ResourceVersion: meta.ResourceVersion, DeletionTimestamp: meta.DeletionTimestamp,
	}
}
