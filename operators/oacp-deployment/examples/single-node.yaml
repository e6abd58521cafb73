# One arm64 node at a shop, with no VIPs and the installer's own capabilities.
#
# On a real hub, Cluster API makes the Cluster an owner of the control plane, and
# the provider creates the ClusterDeployment. The Secret pull-secret is yours to create.
apiVersion: v1
kind: Namespace
metadata:
  name: oacp-shops
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  namespace: oacp-shops
  name: shop-17
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: OpenshiftAssistedControlPlane, name: shop-17}
  clusterNetwork:
    pods: {cidrBlocks: [10.64.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/20]}
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata:
  namespace: oacp-shops
  name: shop-17
spec:
  replicas: 1
  distributionVersion: 4.18.9
  config:
    baseDomain: shops.example
    pullSecretRef: {name: pull-secret}
    diskEncryption: {enableOn: all, mode: tpmv2}
  openshiftAssistedConfigSpec:
    # Decides the release image's architecture.
    cpuArchitecture: arm64
  machineTemplate:
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: Metal3MachineTemplate, name: shop-box}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  namespace: oacp-shops
  name: shop-17
  labels: {cluster.x-k8s.io/cluster-name: shop-17}
spec:
  clusterName: shop-17
  baseDomain: shops.example
  clusterInstallRef: {group: extensions.hive.openshift.io, version: v1beta1, kind: AgentClusterInstall, name: shop-17}
  pullSecretRef: {name: pull-secret}
  platform:
    agentBareMetal: {agentSelector: {}}
