package api

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// Operator is the name that verdicts are labelled with.
const Operator = "hcp-healthcheck"

// Labelled selects the verdicts that this operator has made or adopted.
var Labelled = labels.SelectorFromSet(labels.Set{string(annotation.ManagedBy): Operator})

// NewConfigMap returns an empty one that is deleted with its control plane.
func NewConfigMap(key types.NamespacedName, plane *HostedControlPlane) *corev1.ConfigMap {
	apiVersion, kind := HostedControlPlaneKind.ToAPIVersionAndKind()
	owner := metav1.OwnerReference{APIVersion: apiVersion, Kind: kind, Name: plane.Name, UID: plane.UID, Controller: new(true)}
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, OwnerReferences: []metav1.OwnerReference{owner}}}
}

// TrimVerdict drops other people's keys, which a merge patch therefore leaves alone.
func TrimVerdict(configMap *corev1.ConfigMap) {
	meta := kube.Identity(configMap.ObjectMeta)
	meta.Labels = annotation.Only(configMap.Labels, annotation.ManagedBy, annotation.VerdictReady, annotation.VerdictLive)
	meta.Annotations = annotation.Only(configMap.Annotations, annotation.OwnerUID, annotation.Leaseless,
		annotation.Key(annotation.SuccessfulHealthchecks), annotation.Key(annotation.SuccessfulProbes))
	meta.OwnerReferences = slices.DeleteFunc(configMap.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Controller == nil || !*owner.Controller
	})
	*configMap = corev1.ConfigMap{ObjectMeta: meta, Data: verdictIn(configMap.Data).data()}
}

// WithVerdict returns a copy of a trimmed or new ConfigMap that holds plane's verdict, and whether the two differ.
func WithVerdict(configMap *corev1.ConfigMap, plane *HostedControlPlane, verdict Verdict) (wanted *corev1.ConfigMap, differs bool) {
	wanted = new(*configMap)
	wanted.Labels = map[string]string{string(annotation.ManagedBy): Operator, string(annotation.VerdictReady): verdict.Ready}
	if verdict.Live != "" {
		wanted.Labels[string(annotation.VerdictLive)] = verdict.Live
	}
	wanted.Annotations = map[string]string{string(annotation.OwnerUID): string(plane.UID)}
	if verdict.Leaseless {
		wanted.Annotations[string(annotation.Leaseless)] = True
	}
	// route-monitor-operator's count is left as it is, unless it is ours too.
	maps.Copy(wanted.Annotations, annotation.Only(configMap.Annotations, annotation.SuccessfulHealthchecks))
	verdict.counter().Set(wanted.Annotations, verdict.Count)
	wanted.Data = verdict.data()
	same := maps.Equal(wanted.Data, configMap.Data) && maps.Equal(wanted.Labels, configMap.Labels) && maps.Equal(wanted.Annotations, configMap.Annotations)
	return wanted, !same
}

// HasStaleOwner reports whether configMap is controlled by an earlier control plane, as after a restore from backup.
func HasStaleOwner(configMap *corev1.ConfigMap, plane metav1.Object) bool {
	owner := metav1.GetControllerOfNoCopy(configMap)
	return owner != nil && owner.UID != plane.GetUID()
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

// VerdictAbout returns what configMap, which may be nil, says about plane. That is nothing unless the claim is Ours.
func VerdictAbout(plane metav1.Object, configMap *corev1.ConfigMap) (Verdict, Claim) {
	if configMap == nil {
		return Verdict{}, Absent
	}
	uid := annotation.OwnerUID.Get(configMap)
	if owner := metav1.GetControllerOfNoCopy(configMap); owner != nil {
		isControlPlane := strings.HasPrefix(owner.APIVersion, HostedControlPlaneKind.Group+"/") && owner.Kind == HostedControlPlaneKind.Kind
		if !isControlPlane || owner.Name != plane.GetName() {
			return Verdict{}, Foreign
		}
		if uid == "" {
			uid = string(owner.UID)
		}
	}
	if uid != "" && uid != string(plane.GetUID()) {
		return Verdict{}, Inherited
	}
	verdict := verdictIn(configMap.Data)
	verdict.Count, verdict.Leaseless = verdict.counter().Get(configMap), annotation.Leaseless.Has(configMap)
	if verdict.Live != True && verdict.Live != False {
		verdict.Live, verdict.LiveReason = "", ""
	}
	return verdict, Ours
}
