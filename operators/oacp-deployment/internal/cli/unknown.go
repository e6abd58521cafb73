package cli

import (
	"encoding/json"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Older hubs serve only this version.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	strictjson "sigs.k8s.io/json"

	"fleetops.dev/operators/oacp-deployment/internal/api"
)

// unread is a field that exists, but whose content has no bearing on the output.
type unread = json.RawMessage

// manifestOf is an object with every field that its spec may have.
type manifestOf[Spec any] struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     Spec              `json:"spec"`
	Status   unread            `json:"status"`
}

// wholeControlPlaneSpec adds the fields that the operator does not read, of all of the provider's versions.
type wholeControlPlaneSpec struct {
	api.ControlPlaneSpec
	Bootstrap wholeBootstrapSpec `json:"openshiftAssistedConfigSpec"`
	Config    struct {
		api.ControlPlaneConfig
		BaseDomain unread `json:"baseDomain"`
	} `json:"config"`
	MachineTemplate struct {
		Metadata                clusterv1.ObjectMeta `json:"metadata"`
		InfrastructureRef       unread               `json:"infrastructureRef"`
		Deletion                unread               `json:"deletion"`
		NodeDeletionTimeout     unread               `json:"nodeDeletionTimeout"`
		NodeDrainTimeout        unread               `json:"nodeDrainTimeout"`
		NodeVolumeDetachTimeout unread               `json:"nodeVolumeDetachTimeout"`
	} `json:"machineTemplate"`
}

type wholeBootstrapSpec struct {
	api.BootstrapSpec
	AdditionalNTPSources        unread `json:"additionalNTPSources"`
	AdditionalTrustBundle       unread `json:"additionalTrustBundle"`
	BootstrapCommandSentinelDir unread `json:"bootstrapCommandSentinelDir"`
	KernelArguments             unread `json:"kernelArguments"`
	NMStateConfigLabelSelector  unread `json:"nmStateConfigLabelSelector"`
	NodeRegistration            unread `json:"nodeRegistration"`
	OSImageVersion              unread `json:"osImageVersion"`
	PostBootstrapCommands       unread `json:"postBootstrapCommands"`
	PostBootstrapKubeconfigPath unread `json:"postBootstrapKubeconfigPath"`
	PreBootstrapCommands        unread `json:"preBootstrapCommands"`
	Proxy                       unread `json:"proxy"`
	PullSecretRef               unread `json:"pullSecretRef"`
	SSHAuthorizedKey            unread `json:"sshAuthorizedKey"`
}

type wholeTemplateSpec struct {
	Template struct {
		Metadata unread             `json:"metadata"`
		Spec     wholeBootstrapSpec `json:"spec"`
	} `json:"template"`
}

// unknownFieldFinders has an entry for each custom resource that files may hold.
var unknownFieldFinders = map[schema.GroupVersionKind]func([]byte) []error{
	api.Clusters.WithVersion("v1beta2"):           unknownFields[clusterv1.ClusterSpec],
	api.Clusters.WithVersion("v1beta1"):           unknownFields[clusterv1beta1.ClusterSpec],
	api.MachineDeployments.WithVersion("v1beta2"): unknownFields[clusterv1.MachineDeploymentSpec],
	api.MachineDeployments.WithVersion("v1beta1"): unknownFields[clusterv1beta1.MachineDeploymentSpec],
	api.ControlPlanes.WithVersion("v1alpha3"):     unknownFields[wholeControlPlaneSpec],
	api.ControlPlanes.WithVersion("v1alpha2"):     unknownFields[wholeControlPlaneSpec],
	api.ConfigTemplates.WithVersion("v1alpha2"):   unknownFields[wholeTemplateSpec],
	api.ConfigTemplates.WithVersion("v1alpha1"):   unknownFields[wholeTemplateSpec],
	api.ClusterDeployments.Newest():               unknownFields[hivev1.ClusterDeploymentSpec],
}

func unknownFields[Spec any](data []byte) []error {
	unknown, err := strictjson.UnmarshalStrict(data, new(manifestOf[Spec]), strictjson.DisallowUnknownFields)
	if err != nil {
		return []error{err}
	}
	return unknown
}
