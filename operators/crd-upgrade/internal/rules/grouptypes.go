package rules

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// These types give an InstanceGroup's JSON keys the names that instance-manager's
// templates use. The tag "getter" names the method that returns the same there.

type instanceGroup struct {
	Spec struct {
		Provisioner        string          `json:"provisioner"`
		EKSSpec            *eksSpec        `json:"eks"`
		EKSManagedSpec     *eksManagedSpec `json:"eks-managed"`
		EKSFargateSpec     *eksFargateSpec `json:"eks-fargate"`
		AwsUpgradeStrategy upgradeStrategy `json:"strategy"`
	} `json:"spec"`
	Status groupStatus `json:"status" getter:"GetStatus"`
}

type upgradeStrategy struct {
	Type              string      `json:"type" getter:"GetType"`
	CRDType           crdStrategy `json:"crd" getter:"GetCRDType"`
	RollingUpdateType *struct {
		MaxUnavailable *intstr.IntOrString `json:"maxUnavailable" getter:"GetMaxUnavailable"`
	} `json:"rollingUpdate" getter:"GetRollingUpdateType"`
}

type crdStrategy struct {
	Spec                string `json:"spec" getter:"GetSpec"`
	CRDName             string `json:"crdName" getter:"GetCRDName"`
	ConcurrencyPolicy   string `json:"concurrencyPolicy" getter:"GetConcurrencyPolicy"`
	MaxRetries          *int32 `json:"maxRetries"`
	StatusJSONPath      string `json:"statusJSONPath" getter:"GetStatusJSONPath"`
	StatusSuccessString string `json:"statusSuccessString" getter:"GetStatusSuccessString"`
	StatusFailureString string `json:"statusFailureString" getter:"GetStatusFailureString"`
}

type groupStatus struct {
	CurrentState                  string `json:"currentState"`
	CurrentMin                    int64  `json:"currentMin" getter:"GetCurrentMin"`
	CurrentMax                    int64  `json:"currentMax" getter:"GetCurrentMax"`
	ActiveLaunchConfigurationName string `json:"activeLaunchConfigurationName" getter:"GetActiveLaunchConfigurationName"`
	ActiveLaunchTemplateName      string `json:"activeLaunchTemplateName" getter:"GetActiveLaunchTemplateName"`
	LatestTemplateVersion         string `json:"latestTemplateVersion" getter:"GetLatestTemplateVersion"`
	ActiveScalingGroupName        string `json:"activeScalingGroupName" getter:"GetActiveScalingGroupName"`
	NodesArn                      string `json:"nodesInstanceRoleArn" getter:"GetNodesArn"`
	StrategyResourceName          string `json:"strategyResourceName" getter:"GetStrategyResourceName"`
	StrategyResourceNamespace     string `json:"strategyResourceNamespace" getter:"GetStrategyResourceNamespace"`
	StrategyRetryCount            int64  `json:"strategyRetryCount" getter:"GetStrategyRetryCount"`
	UsingSpotRecommendation       bool   `json:"usingSpotRecommendation" getter:"GetUsingSpotRecommendation"`
	Lifecycle                     string `json:"lifecycle" getter:"GetLifecycle"`
	ConfigHash                    string `json:"configMD5" getter:"GetConfigHash"`
	Provisioner                   string `json:"provisioner"`
	Strategy                      string `json:"strategy"`
	Conditions                    []struct {
		Type   string `json:"type"`
		Status string `json:"status"`
	} `json:"conditions" getter:"GetConditions"`
}

type eksSpec struct {
	MinSize  int64  `json:"minSize" getter:"GetMinSize"`
	MaxSize  int64  `json:"maxSize" getter:"GetMaxSize"`
	Type     string `json:"type" getter:"GetType"`
	WarmPool *struct {
		MinSize int64 `json:"minSize" getter:"GetMinSize"`
		MaxSize int64 `json:"maxSize" getter:"GetMaxSize"`
	} `json:"warmPool"`
	EKSConfiguration eksConfiguration `json:"configuration"`
}

type eksConfiguration struct {
	EksClusterName              string              `json:"clusterName" getter:"GetClusterName"`
	KeyPairName                 string              `json:"keyPairName"`
	Image                       string              `json:"image" getter:"GetImage"`
	InstanceType                string              `json:"instanceType"`
	NodeSecurityGroups          []string            `json:"securityGroups" getter:"GetSecurityGroups"`
	Subnets                     []string            `json:"subnets" getter:"GetSubnets"`
	SuspendedProcesses          []string            `json:"suspendProcesses" getter:"GetSuspendProcesses"`
	BootstrapArguments          string              `json:"bootstrapArguments" getter:"GetBootstrapArguments"`
	SpotPrice                   string              `json:"spotPrice" getter:"GetSpotPrice"`
	Tags                        []map[string]string `json:"tags" getter:"GetTags"`
	Labels                      map[string]string   `json:"labels" getter:"GetLabels"`
	Taints                      []corev1.Taint      `json:"taints" getter:"GetTaints"`
	ExistingRoleName            string              `json:"roleName" getter:"GetRoleName"`
	ExistingInstanceProfileName string              `json:"instanceProfileName" getter:"GetInstanceProfileName"`
	ManagedPolicies             []string            `json:"managedPolicies" getter:"GetManagedPolicies"`
	MetricsCollection           []string            `json:"metricsCollection" getter:"GetMetricsCollection"`
	LicenseSpecifications       []string            `json:"licenseSpecifications"`
	Volumes                     []nodeVolume        `json:"volumes" getter:"GetVolumes"`
	LifecycleHooks              []lifecycleHook     `json:"lifecycleHooks" getter:"GetLifecycleHooks"`
	MixedInstancesPolicy        *mixedInstances     `json:"mixedInstancesPolicy" getter:"GetMixedInstancesPolicy"`
	BootstrapOptions            *struct {
		MaxPods          int64  `json:"maxPods"`
		ContainerRuntime string `json:"containerRuntime"`
	} `json:"bootstrapOptions" getter:"GetBootstrapOptions"`
	TagSpecifications []struct {
		ResourceType string              `json:"resourceType"`
		Tags         []map[string]string `json:"tags"`
	} `json:"tagSpecifications" getter:"GetTagSpecifications"`
	UserData []struct {
		Name  string `json:"name"`
		Stage string `json:"stage"`
		Data  string `json:"data"`
	} `json:"userData" getter:"GetUserData"`
	Placement *struct {
		AvailabilityZone     string `json:"availabilityZone"`
		HostResourceGroupArn string `json:"hostResourceGroupArn"`
		Tenancy              string `json:"tenancy"`
	} `json:"placement" getter:"GetPlacement"`
	MetadataOptions *struct {
		HttpEndpoint    string `json:"httpEndpoint"`    //nolint:revive // Templates spell it so.
		HttpTokens      string `json:"httpTokens"`      //nolint:revive // Templates spell it so.
		HttpPutHopLimit int64  `json:"httpPutHopLimit"` //nolint:revive // Templates spell it so.
	} `json:"metadataOptions" getter:"GetMetadataOptions"`
}

type nodeVolume struct {
	Name                string `json:"name"`
	Type                string `json:"type"`
	Size                int64  `json:"size"`
	Iops                int64  `json:"iops"`
	Throughput          int64  `json:"throughput"`
	DeleteOnTermination *bool  `json:"deleteOnTermination"`
	Encrypted           *bool  `json:"encrypted"`
	SnapshotID          string `json:"snapshotId"`
	MountOptions        *struct {
		FileSystem  string `json:"fileSystem"`
		Mount       string `json:"mount"`
		Persistance *bool  `json:"persistance"` //nolint:misspell // Templates spell it so.
	} `json:"mountOptions"`
}

type lifecycleHook struct {
	Name             string `json:"name"`
	Lifecycle        string `json:"lifecycle"`
	DefaultResult    string `json:"defaultResult"`
	HeartbeatTimeout int64  `json:"heartbeatTimeout"`
	NotificationArn  string `json:"notificationArn"`
	Metadata         string `json:"metadata"`
	RoleArn          string `json:"roleArn"`
}

type mixedInstances struct {
	Strategy      *string             `json:"strategy"`
	SpotPools     *int64              `json:"spotPools"`
	BaseCapacity  *int64              `json:"baseCapacity"`
	SpotRatio     *intstr.IntOrString `json:"spotRatio"`
	InstancePool  *string             `json:"instancePool"`
	InstanceTypes []struct {
		Type   string `json:"type"`
		Weight int64  `json:"weight"`
	} `json:"instanceTypes"`
}

type eksManagedSpec struct {
	MinSize                 int64 `json:"minSize" getter:"GetMinSize"`
	MaxSize                 int64 `json:"maxSize" getter:"GetMaxSize"`
	EKSManagedConfiguration *struct {
		EksClusterName     string              `json:"clusterName"`
		VolSize            int64               `json:"volSize"`
		InstanceType       string              `json:"instanceType"`
		NodeLabels         map[string]string   `json:"nodeLabels" getter:"GetLabels"`
		NodeRole           string              `json:"nodeRole"`
		NodeSecurityGroups []string            `json:"securityGroups"`
		KeyPairName        string              `json:"keyPairName"`
		Tags               []map[string]string `json:"tags"`
		Subnets            []string            `json:"subnets"`
		AmiType            string              `json:"amiType"`
		ReleaseVersion     string              `json:"releaseVersion"`
		Version            string              `json:"version"`
	} `json:"configuration"`
}

type eksFargateSpec struct {
	ClusterName         string              `json:"clusterName" getter:"GetClusterName"`
	PodExecutionRoleArn string              `json:"podExecutionRoleArn" getter:"GetPodExecutionRoleArn"`
	Subnets             []string            `json:"subnets" getter:"GetSubnets"`
	Tags                []map[string]string `json:"tags" getter:"GetTags"`
	Selectors           []struct {
		Namespace string            `json:"namespace"`
		Labels    map[string]string `json:"labels"`
	} `json:"selectors" getter:"GetSelectors"`
}
