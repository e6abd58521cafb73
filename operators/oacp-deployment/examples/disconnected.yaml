# Three control plane nodes and four workers in a plant with no way out: dual
# stack, VIPs, and every image from a local mirror.
#
# On a real hub, Cluster API makes the Cluster an owner of the control plane, and
# the provider creates the ClusterDeployment. The Secret pull-secret is yours to create.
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
    # Dual stack needs the nodes' own networks, in the order of the other ranges.
    fleetops.dev/machine-networks: 198.51.100.0/24,2001:db8:7::/64
    # Merged with the capabilities below.
    controlplane.cluster.x-k8s.io/install-config-override: '{"cpuPartitioningMode": "AllNodes"}'
spec:
  replicas: 3
  distributionVersion: 4.18.9
  config:
    baseDomain: plant.example
    apiVIPs: [198.51.100.4, "2001:db8:7::4"]
    ingressVIPs: [198.51.100.5, "2001:db8:7::5"]
    pullSecretRef: {name: pull-secret}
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
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha2
kind: OpenshiftAssistedConfigTemplate
metadata:
  namespace: oacp-plant
  name: worker
spec:
  template:
    spec:
      cpuArchitecture: x86_64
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
    mirror = [{ location = "registry.plant.example:8443/openshift/release", pull-from-mirror = "digest-only" }]

    [[registry]]
    location = "apps.example/tools"
    mirror = [{ location = "registry.plant.example:8443/tools", pull-from-mirror = "tag-only" }]
  # Replace this with the mirror's CA.
  ca-bundle.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBjTCCATOgAwIBAgIUVufBrKW+RN3d7dMhmUCsIraFHoIwCgYIKoZIzj0EAwIw
    HDEaMBgGA1UEAwwRZXhhbXBsZSBtaXJyb3IgQ0EwHhcNMjcwMTAyMTM0MTUzWhcN
    NDYxMjI4MTM0MTUzWjAcMRowGAYDVQQDDBFleGFtcGxlIG1pcnJvciBDQTBZMBMG
    ByqGSM49AgEGCCqGSM49AwEHA0IABIofFjPDDOXuHWKyz2cFV4AjqePkydRveMan
    l8YEsJTVWxUwD7Pv2tgZ8r+a5hi51postazQO0hz1i7NczsLf+6jUzBRMB0GA1Ud
    DgQWBBQTsZ8wTCPwyhQ0cPpTlC5vZPoalDAfBgNVHSMEGDAWgBQTsZ8wTCPwyhQ0
    cPpTlC5vZPoalDAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDb
    2BuMBeHHRuOVneSc/fKw4pz6FlPI39O5kd4YC23MMgIgIIUxsZEWx6cz0X9ChA0a
    /Ijo0Zqv0Z9sd0wpb3RX+ZE=
    -----END CERTIFICATE-----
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
  pullSecretRef: {name: pull-secret}
  platform:
    agentBareMetal: {agentSelector: {}}
