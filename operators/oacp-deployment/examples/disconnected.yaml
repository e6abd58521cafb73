# Three control plane nodes and four workers in a plant with no way out: dual
# stack, VIPs, and every image from a local mirror.
#
# On a real hub, Cluster API makes the Cluster an owner of the control plane, and
# the provider creates the ClusterDeployment.
apiVersion: v1
kind: Namespace
metadata:
  name: oacp-plant
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  namespace: oacp-plant
  name: press-line
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: OpenshiftAssistedControlPlane, name: press-line}
  clusterNetwork:
    pods: {cidrBlocks: [10.64.0.0/15, "fd10:64::/56"]}
    services: {cidrBlocks: [10.96.0.0/20, "fd10:96::/112"]}
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata:
  namespace: oacp-plant
  name: press-line
  annotations:
    cluster.x-k8s.io/release-image-repository-override: registry.plant.example:8443/openshift/release-images
    # Merged with the capabilities below.
    controlplane.cluster.x-k8s.io/install-config-override: '{"cpuPartitioningMode": "AllNodes"}'
spec:
  replicas: 3
  distributionVersion: 4.18.9
  config:
    baseDomain: plant.example
    apiVIPs: [198.51.100.4, "2001:db8:7::4"]
    ingressVIPs: [198.51.100.5, "2001:db8:7::5"]
    imageRegistryRef: {name: plant-mirror}
    capabilities:
      # Added to the bare-metal defaults. Case does not matter.
      additionalEnabledCapabilities: [nodetuning]
  machineTemplate:
    metadata:
      labels: {hall: north}
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: Metal3MachineTemplate, name: small}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  namespace: oacp-plant
  name: press-line-workers
spec:
  clusterName: press-line
  replicas: 4
  selector:
    matchLabels: {role: worker}
  template:
    metadata:
      labels: {role: worker}
    spec:
      clusterName: press-line
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: OpenshiftAssistedConfigTemplate, name: worker}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: Metal3MachineTemplate, name: large}
---
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: oacp-plant
  name: plant-mirror
data:
  registries.conf: |
    [[registry]]
    location = "quay.io/openshift-release-dev/ocp-v4.0-art-dev"
    mirror = [{ location = "registry.plant.example:8443/openshift/release" }]

    [[registry]]
    location = "apps.example/tools"
    mirror = [{ location = "registry.plant.example:8443/tools", pull-from-mirror = "tag-only" }]
  ca-bundle.crt: |
    Put the mirror's CA here, in PEM.
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  namespace: oacp-plant
  name: press-line
  labels: {cluster.x-k8s.io/cluster-name: press-line}
spec:
  clusterName: press-line
  baseDomain: plant.example
  clusterInstallRef: {group: extensions.hive.openshift.io, version: v1beta1, kind: AgentClusterInstall, name: press-line}
  platform:
    agentBareMetal: {agentSelector: {}}
