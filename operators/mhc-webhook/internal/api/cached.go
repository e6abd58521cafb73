package api

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"fleetops.dev/pkg/kube"
)

// The kinds that a cluster may serve in either version, or not at all.
var (
	HealthCheckKind = schema.GroupKind{Group: Group, Kind: Kind}
	MachineKind     = schema.GroupKind{Group: Group, Kind: "Machine"}
)

// Scheme has every type that the webhook's caches hold.
var Scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(corev1.AddToScheme(Scheme))
	utilruntime.Must(admissionregistrationv1.AddToScheme(Scheme))
	kube.Register[MachineHealthCheck](Scheme, HealthCheckKind.WithVersion(V1Beta1.Name))
	kube.Register[MachineHealthCheck](Scheme, HealthCheckKind.WithVersion(V1Beta2.Name))
}

// MachineHealthCheck is what the cache keeps of one. Both API versions spell that part alike.
type MachineHealthCheck struct {
	metav1.TypeMeta
	metav1.ObjectMeta

	ClusterName string
	// Scope is nil if the selector cannot be read. It is never changed, so copies share it.
	Scope *Scope
}

// UnmarshalJSON never fails, so that one bad object does not keep the cache from syncing.
func (c *MachineHealthCheck) UnmarshalJSON(data []byte) error {
	var object struct {
		metav1.TypeMeta `json:",inline"`

		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			ClusterName string               `json:"clusterName"`
			Selector    metav1.LabelSelector `json:"selector"`
		} `json:"spec"`
	}
	decodeErr := kube.Decode(data, &object)
	*c = MachineHealthCheck{TypeMeta: object.TypeMeta, ObjectMeta: kube.Identity(object.Metadata), ClusterName: object.Spec.ClusterName}
	if scope, err := ScopeOf(&object.Spec.Selector, c.ClusterName); err == nil && decodeErr == nil {
		c.Scope = &scope
	}
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *MachineHealthCheck) DeepCopyObject() runtime.Object {
	out := *c
	out.ObjectMeta = *c.DeepCopy()
	return &out
}

// TrimMachine keeps what selectors read.
func TrimMachine(machine *metav1.PartialObjectMetadata) {
	labels := machine.Labels
	machine.ObjectMeta = kube.Identity(machine.ObjectMeta)
	machine.Labels = labels
}
