package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

// Operator is the name that verdicts are labelled with.
const Operator = "hcp-healthcheck"

// Labelled selects the verdicts that this operator has made or adopted.
var Labelled = labels.SelectorFromSet(labels.Set{string(annotation.ManagedBy): Operator})

// Verdict is what is published about one control plane.
type Verdict struct {
	// Count is stored in an annotation, and the rest as the ConfigMap's data.
	Count           int    `json:"-"`
	Ready           string `json:"ready,omitempty"`
	Reason          Reason `json:"reason,omitempty"`
	Message         string `json:"message,omitempty"`
	LastSuccessTime string `json:"lastSuccessTime,omitempty"`
	FirstReadyTime  string `json:"firstReadyTime,omitempty"`
	Live            string `json:"live,omitempty"`
	LiveReason      Reason `json:"liveReason,omitempty"`
}

// The values of Ready and Live.
const (
	True  = "true"
	False = "false"
)

// VerdictMap is the ConfigMap that holds a verdict.
type VerdictMap struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Data Verdict `json:"data"`
}

// NewVerdictMap returns an empty one that is deleted with its control plane.
func NewVerdictMap(key served.Key, plane *ControlPlane) *VerdictMap {
	return &VerdictMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: ConfigMaps.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, OwnerReferences: []metav1.OwnerReference{{
			APIVersion: hypershiftGroup + "/" + hypershiftVersion, Kind: ControlPlanes.Kind, Name: plane.Name, UID: plane.UID, Controller: new(true),
		}}},
	}
}

// Trim drops other people's keys, which a merge patch therefore leaves alone.
func (m *VerdictMap) Trim() {
	meta := identity(m.ObjectMeta)
	meta.Labels = annotation.Only(m.Labels, annotation.ManagedBy, annotation.VerdictReady)
	meta.Annotations = annotation.Only(m.Annotations, annotation.OwnerUID, annotation.Key(annotation.SuccessfulHealthchecks))
	meta.OwnerReferences = slices.DeleteFunc(m.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Controller == nil || !*owner.Controller })
	m.TypeMeta, m.ObjectMeta = metav1.TypeMeta{}, meta
}

// Holding returns a copy of a trimmed or new ConfigMap, with plane's verdict in it.
func (m VerdictMap) Holding(plane *ControlPlane, verdict Verdict) *VerdictMap {
	m.Labels = map[string]string{string(annotation.ManagedBy): Operator, string(annotation.VerdictReady): verdict.Ready}
	m.Annotations = map[string]string{string(annotation.OwnerUID): string(plane.UID)}
	annotation.SuccessfulHealthchecks.Set(m.Annotations, verdict.Count)
	m.Data = verdict
	return &m
}

// Equal reports whether both hold the same verdict, labels and annotations.
func (m *VerdictMap) Equal(other *VerdictMap) bool {
	data := other.Data
	data.Count = m.Data.Count // Compared as its annotation.
	return m.Data == data && maps.Equal(m.Labels, other.Labels) && maps.Equal(m.Annotations, other.Annotations)
}

// Claim says whose a ConfigMap with a verdict's name is.
type Claim int

// The claims on a ConfigMap.
const (
	Absent Claim = iota
	// Ours is about this control plane, whoever made it.
	Ours
	// Inherited is about another control plane of the same name.
	Inherited
	// Foreign is controlled by something else.
	Foreign
)

// About returns what the ConfigMap, which may be nil, says about plane. That is
// nothing unless the claim is Ours.
func (m *VerdictMap) About(plane *ControlPlane) (Verdict, Claim) {
	if m == nil {
		return Verdict{}, Absent
	}
	uid := annotation.OwnerUID.Get(m)
	if owner := metav1.GetControllerOfNoCopy(m); owner != nil {
		if !strings.HasPrefix(owner.APIVersion, hypershiftGroup+"/") || owner.Kind != ControlPlanes.Kind || owner.Name != plane.Name {
			return Verdict{}, Foreign
		}
		if uid == "" {
			uid = string(owner.UID)
		}
	}
	if uid != "" && uid != string(plane.UID) {
		return Verdict{}, Inherited
	}
	verdict := m.Data
	verdict.Count = annotation.SuccessfulHealthchecks.Get(m)
	return verdict, Ours
}

// Suffix follows a control plane's name in the name of its verdict.
type Suffix string

// AddFlag adds --configmap-suffix.
func (s *Suffix) AddFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(s), "configmap-suffix", "kube-apiserver-rmo-healthcheck", "the verdict of control plane NAME is the ConfigMap NAME-SUFFIX")
}

// Validate checks the flag.
func (s Suffix) Validate() error {
	if len(validation.IsDNS1123Subdomain("a-"+string(s))) > 0 {
		return fmt.Errorf("--configmap-suffix %q cannot end a ConfigMap's name: use lower-case letters, digits and dashes", s)
	}
	return nil
}

// VerdictOf returns where a control plane's verdict is.
func (s Suffix) VerdictOf(plane served.Key) served.Key {
	plane.Name += "-" + string(s)
	return plane
}

// PlanesOf returns the control plane, if any, whose verdict would be that ConfigMap.
func (s Suffix) PlanesOf(configMap served.Key) []served.Key {
	if name, found := strings.CutSuffix(configMap.Name, "-"+string(s)); found {
		return []served.Key{{Namespace: configMap.Namespace, Name: name}}
	}
	return nil
}
