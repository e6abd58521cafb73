package api

import (
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"fleetops.dev/pkg/kube"
)

// The kinds of owner. A cluster may serve either, both or neither.
var (
	InstanceGroupKind  = schema.GroupVersionKind{Group: "instancemgr.keikoproj.io", Version: "v1alpha1", Kind: "InstanceGroup"}
	UpgradeTriggerKind = schema.GroupVersionKind{Group: "fleetops.dev", Version: "v1alpha1", Kind: "UpgradeTrigger"}
)

// Scheme has every type that is known at build time.
var Scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(authorizationv1.AddToScheme(Scheme))
	kube.Register[InstanceGroup](Scheme, InstanceGroupKind)
	kube.Register[UpgradeTrigger](Scheme, UpgradeTriggerKind)
}
