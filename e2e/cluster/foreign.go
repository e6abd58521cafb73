package cluster

// The kinds of other projects that the operators work with. Each serves one
// version, because nothing here converts; Serving picks others.
var (
	HostedControlPlanes = foreign("hypershift.openshift.io", "v1beta1", "HostedControlPlane", "hostedcontrolplanes")
	VpcEndpoints        = foreign("avo.openshift.io", "v1alpha2", "VpcEndpoint", "vpcendpoints")

	Clusters             = foreign("cluster.x-k8s.io", "v1beta2", "Cluster", "clusters")
	ClusterClasses       = foreign("cluster.x-k8s.io", "v1beta2", "ClusterClass", "clusterclasses")
	Machines             = foreign("cluster.x-k8s.io", "v1beta2", "Machine", "machines")
	MachineDeployments   = foreign("cluster.x-k8s.io", "v1beta2", "MachineDeployment", "machinedeployments")
	MachineHealthChecks  = foreign("cluster.x-k8s.io", "v1beta2", "MachineHealthCheck", "machinehealthchecks")
	KubeadmControlPlanes = foreign("controlplane.cluster.x-k8s.io", "v1beta2", "KubeadmControlPlane", "kubeadmcontrolplanes")

	AssistedControlPlanes = foreign("controlplane.cluster.x-k8s.io", "v1alpha3", "OpenshiftAssistedControlPlane", "openshiftassistedcontrolplanes")
	AssistedConfigs       = foreign("bootstrap.cluster.x-k8s.io", "v1alpha2", "OpenshiftAssistedConfig", "openshiftassistedconfigs")
	AgentClusterInstalls  = foreign("extensions.hive.openshift.io", "v1beta1", "AgentClusterInstall", "agentclusterinstalls")
	ClusterDeployments    = foreign("hive.openshift.io", "v1", "ClusterDeployment", "clusterdeployments")
	ClusterImageSets      = CRD{Group: "hive.openshift.io", Versions: []string{"v1"}, Kind: "ClusterImageSet", Plural: "clusterimagesets", ClusterScoped: true}

	ManagedClusters = foreign("clusters.verrazzano.io", "v1alpha1", "VerrazzanoManagedCluster", "verrazzanomanagedclusters")

	InstanceGroups  = foreign("instancemgr.keikoproj.io", "v1alpha1", "InstanceGroup", "instancegroups")
	RollingUpgrades = foreign("upgrademgr.keikoproj.io", "v1alpha1", "RollingUpgrade", "rollingupgrades")
	Workflows       = CRD{Group: "argoproj.io", Versions: []string{"v1alpha1"}, Kind: "Workflow", Plural: "workflows", NoStatus: true}
)

func foreign(group, version, kind, plural string) CRD {
	return CRD{Group: group, Versions: []string{version}, Kind: kind, Plural: plural}
}
