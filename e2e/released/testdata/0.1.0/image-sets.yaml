# Read from the API server at 2027-01-02T13:09:11Z. Do not edit.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:04Z"
  generation: 1
  name: adopted
  namespace: sites
  uid: 3d08e557-a7ee-463b-8b2a-f09ea0a45aee
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 10.128.0.0/14
    services:
      cidrBlocks:
      - 172.30.0.0/16
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: OpenshiftAssistedControlPlane
    name: adopted
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:04Z"
  generation: 1
  name: created
  namespace: sites
  uid: aa9ff32c-132a-4c50-a7ef-6a84f270f593
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 10.128.0.0/14
    services:
      cidrBlocks:
      - 172.30.0.0/16
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: OpenshiftAssistedControlPlane
    name: created
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: installing
  namespace: sites
  uid: e9d1cf58-72c7-45eb-a6c7-f44105d08adb
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 10.128.0.0/14
    services:
      cidrBlocks:
      - 172.30.0.0/16
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: OpenshiftAssistedControlPlane
    name: installing
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: taken
  namespace: sites
  uid: f79114cb-1b49-416a-8fd0-eaf182eb12d3
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 10.128.0.0/14
    services:
      cidrBlocks:
      - 172.30.0.0/16
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: OpenshiftAssistedControlPlane
    name: taken
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  creationTimestamp: "2027-01-02T13:09:04Z"
  generation: 1
  name: workers
  namespace: sites
  uid: 07e7dfd3-fffa-4dd7-b48c-65e985618440
spec:
  clusterName: created
  replicas: 2
  selector:
    matchLabels:
      role: worker
  template:
    spec:
      bootstrap:
        dataSecretName: none
      clusterName: created
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: Metal3MachineTemplate
        name: workers
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:04Z"
  generation: 1
  name: adopted
  namespace: sites
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: adopted
    uid: 3d08e557-a7ee-463b-8b2a-f09ea0a45aee
  uid: 46fc71de-5b20-430b-a97d-2d295dc86265
spec:
  config:
    baseDomain: example.com
  distributionVersion: 4.19.2
  machineTemplate:
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: Metal3MachineTemplate
      name: masters
    metadata:
      labels: {}
  replicas: 3
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata:
  annotations:
    controlplane.cluster.x-k8s.io/install-config-override: '{"fips":true}'
  creationTimestamp: "2027-01-02T13:09:04Z"
  generation: 1
  name: created
  namespace: sites
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: created
    uid: aa9ff32c-132a-4c50-a7ef-6a84f270f593
  uid: 9d4b3005-5982-4e6d-a04d-5cb205b79fab
spec:
  config:
    apiVIPs:
    - 192.0.2.4
    baseDomain: example.com
    imageRegistryRef:
      name: mirrors
    ingressVIPs:
    - 192.0.2.5
  distributionVersion: 4.19.2
  machineTemplate:
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: Metal3MachineTemplate
      name: masters
    metadata:
      labels:
        hall: north
  replicas: 3
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: installing
  namespace: sites
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: installing
    uid: e9d1cf58-72c7-45eb-a6c7-f44105d08adb
  uid: 61a036ad-e504-42c6-8165-4d348f923806
spec:
  config:
    baseDomain: example.com
  distributionVersion: 4.19.2
  machineTemplate:
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: Metal3MachineTemplate
      name: masters
    metadata:
      labels: {}
  replicas: 3
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: taken
  namespace: sites
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: taken
    uid: f79114cb-1b49-416a-8fd0-eaf182eb12d3
  uid: 955d90f9-a9e9-4caa-99b9-dcb94c0b5c33
spec:
  config:
    baseDomain: example.com
  distributionVersion: 4.19.2
  machineTemplate:
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: Metal3MachineTemplate
      name: masters
    metadata:
      labels: {}
  replicas: 3
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: adopted
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: adopted
    uid: 46fc71de-5b20-430b-a97d-2d295dc86265
  uid: 84dcd672-aede-4ddf-8780-8c07ffd14670
spec:
  baseDomain: example.com
  clusterInstallRef:
    group: extensions.hive.openshift.io
    kind: AgentClusterInstall
    name: adopted
    version: v1beta1
  clusterName: adopted
  platform:
    agentBareMetal:
      agentSelector: {}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2027-01-02T13:09:04Z"
  generation: 2
  managedFields:
  - apiVersion: hive.openshift.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:clusterInstallRef:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
          f:version: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: created
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: created
    uid: 9d4b3005-5982-4e6d-a04d-5cb205b79fab
  uid: 5c844306-f67e-4ba2-9644-d849307130cd
spec:
  baseDomain: example.com
  clusterInstallRef:
    group: extensions.hive.openshift.io
    kind: AgentClusterInstall
    name: created
    version: v1beta1
  clusterName: created
  platform:
    agentBareMetal:
      agentSelector: {}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: installing
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: installing
    uid: 61a036ad-e504-42c6-8165-4d348f923806
  uid: e0613f8c-5692-4af8-821f-d2a0254f6f40
spec:
  baseDomain: example.com
  clusterInstallRef:
    group: extensions.hive.openshift.io
    kind: AgentClusterInstall
    name: installing
    version: v1beta1
  clusterName: installing
  platform:
    agentBareMetal:
      agentSelector: {}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: taken
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: taken
    uid: 955d90f9-a9e9-4caa-99b9-dcb94c0b5c33
  uid: b444bc4a-ce15-4319-ad1d-c00a4aacf1c2
spec:
  baseDomain: example.com
  clusterInstallRef:
    group: extensions.hive.openshift.io
    kind: AgentClusterInstall
    name: taken
    version: v1beta1
  clusterName: taken
  platform:
    agentBareMetal:
      agentSelector: {}
---
apiVersion: hive.openshift.io/v1
kind: ClusterImageSet
metadata:
  annotations:
    fleetops.dev/adopted: "true"
    fleetops.dev/computed-image: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
    fleetops.dev/owner: sites/adopted
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  managedFields:
  - apiVersion: hive.openshift.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/adopted: {}
          f:fleetops.dev/computed-image: {}
          f:fleetops.dev/owner: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: adopted
  uid: 13894234-6996-4024-b1ec-cb81272f5b77
spec:
  releaseImage: quay.io/openshift-release-dev/ocp-release@sha256:0123
---
apiVersion: hive.openshift.io/v1
kind: ClusterImageSet
metadata:
  annotations:
    fleetops.dev/computed-image: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
    fleetops.dev/owner: sites/created
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: hive.openshift.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/computed-image: {}
          f:fleetops.dev/owner: {}
      f:spec:
        .: {}
        f:releaseImage: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: created
  uid: a03afa2d-9cb8-41ff-9d01-0b8c77c08134
spec:
  releaseImage: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
---
apiVersion: hive.openshift.io/v1
kind: ClusterImageSet
metadata:
  annotations:
    fleetops.dev/computed-image: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
    fleetops.dev/owner: sites/installing
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: hive.openshift.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/computed-image: {}
          f:fleetops.dev/owner: {}
      f:spec:
        .: {}
        f:releaseImage: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: installing
  uid: 07acba43-ac3b-49e1-b40a-21aa28eb948b
spec:
  releaseImage: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
---
apiVersion: hive.openshift.io/v1
kind: ClusterImageSet
metadata:
  annotations:
    fleetops.dev/computed-image: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
    fleetops.dev/owner: sites/taken
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: hive.openshift.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/computed-image: {}
          f:fleetops.dev/owner: {}
      f:spec:
        .: {}
        f:releaseImage: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: sites.taken
  uid: e4b1f5b8-a2fd-4e19-9195-2761a6ffa24e
spec:
  releaseImage: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
---
apiVersion: hive.openshift.io/v1
kind: ClusterImageSet
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  name: taken
  uid: 0f2b6dc8-b865-4e68-9f45-cb6385bb068c
spec:
  releaseImage: registry.example/other:1
---
apiVersion: extensions.hive.openshift.io/v1beta1
kind: AgentClusterInstall
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 2
  labels:
    agentclusterinstalls.agent-install.openshift.io/consumer: OpenshiftAssistedControlPlane
    cluster.x-k8s.io/cluster-name: adopted
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: adopted
  managedFields:
  - apiVersion: extensions.hive.openshift.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:agentclusterinstalls.agent-install.openshift.io/consumer: {}
          f:cluster.x-k8s.io/cluster-name: {}
          f:cluster.x-k8s.io/control-plane: {}
          f:cluster.x-k8s.io/control-plane-name: {}
      f:spec:
        f:networking:
          f:clusterNetwork: {}
          f:serviceNetwork: {}
        f:provisionRequirements:
          f:controlPlaneAgents: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: adopted
  namespace: sites
  uid: 8264a233-4d04-4f96-bdaa-c1bbc48f1262
spec:
  clusterDeploymentRef:
    name: adopted
  imageSetRef:
    name: adopted
  networking:
    clusterNetwork:
    - cidr: 10.128.0.0/14
      hostPrefix: 23
    serviceNetwork:
    - 172.30.0.0/16
    userManagedNetworking: true
  platformType: None
  provisionRequirements:
    controlPlaneAgents: 3
---
apiVersion: extensions.hive.openshift.io/v1beta1
kind: AgentClusterInstall
metadata:
  annotations:
    agent-install.openshift.io/install-config-overrides: '{"capabilities":{"baselineCapabilitySet":"None","additionalEnabledCapabilities":["baremetal","Console","Insights","OperatorLifecycleManager","Ingress"]},"fips":true}'
    fleetops.dev/managed-labels: '["hall"]'
    fleetops.dev/managed-overrides: '["capabilities","fips"]'
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    agentclusterinstalls.agent-install.openshift.io/consumer: OpenshiftAssistedControlPlane
    cluster.x-k8s.io/cluster-name: created
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: created
    hall: north
  managedFields:
  - apiVersion: extensions.hive.openshift.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:agent-install.openshift.io/install-config-overrides: {}
          f:fleetops.dev/managed-labels: {}
          f:fleetops.dev/managed-overrides: {}
        f:labels:
          .: {}
          f:agentclusterinstalls.agent-install.openshift.io/consumer: {}
          f:cluster.x-k8s.io/cluster-name: {}
          f:cluster.x-k8s.io/control-plane: {}
          f:cluster.x-k8s.io/control-plane-name: {}
          f:hall: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"9d4b3005-5982-4e6d-a04d-5cb205b79fab"}: {}
      f:spec:
        .: {}
        f:apiVIPs: {}
        f:clusterDeploymentRef: {}
        f:imageSetRef:
          .: {}
          f:name: {}
        f:ingressVIPs: {}
        f:manifestsConfigMapRefs: {}
        f:networking:
          .: {}
          f:clusterNetwork: {}
          f:serviceNetwork: {}
        f:platformType: {}
        f:provisionRequirements:
          .: {}
          f:controlPlaneAgents: {}
          f:workerAgents: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: created
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: created
    uid: 9d4b3005-5982-4e6d-a04d-5cb205b79fab
  uid: 093c2cc2-914b-4506-8a46-067faa9b1f73
spec:
  apiVIPs:
  - 192.0.2.4
  clusterDeploymentRef:
    name: created
  imageSetRef:
    name: created
  ingressVIPs:
  - 192.0.2.5
  manifestsConfigMapRefs:
  - name: created-registry-manifests
  networking:
    clusterNetwork:
    - cidr: 10.128.0.0/14
      hostPrefix: 23
    serviceNetwork:
    - 172.30.0.0/16
  platformType: BareMetal
  provisionRequirements:
    controlPlaneAgents: 3
    workerAgents: 2
---
apiVersion: extensions.hive.openshift.io/v1beta1
kind: AgentClusterInstall
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    agentclusterinstalls.agent-install.openshift.io/consumer: OpenshiftAssistedControlPlane
    cluster.x-k8s.io/cluster-name: installing
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: installing
  managedFields:
  - apiVersion: extensions.hive.openshift.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:agentclusterinstalls.agent-install.openshift.io/consumer: {}
          f:cluster.x-k8s.io/cluster-name: {}
          f:cluster.x-k8s.io/control-plane: {}
          f:cluster.x-k8s.io/control-plane-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"61a036ad-e504-42c6-8165-4d348f923806"}: {}
      f:spec:
        .: {}
        f:clusterDeploymentRef: {}
        f:imageSetRef:
          .: {}
          f:name: {}
        f:networking:
          .: {}
          f:clusterNetwork: {}
          f:serviceNetwork: {}
        f:platformType: {}
        f:provisionRequirements:
          .: {}
          f:controlPlaneAgents: {}
          f:workerAgents: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: installing
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: installing
    uid: 61a036ad-e504-42c6-8165-4d348f923806
  uid: a910efff-92bc-4ce7-b63a-2eba9a2f7bf3
spec:
  clusterDeploymentRef:
    name: installing
  imageSetRef:
    name: installing
  networking:
    clusterNetwork:
    - cidr: 10.128.0.0/14
      hostPrefix: 23
    serviceNetwork:
    - 172.30.0.0/16
  platformType: None
  provisionRequirements:
    controlPlaneAgents: 3
    workerAgents: 0
status:
  conditions:
  - reason: InstallationInProgress
    status: "False"
    type: Completed
---
apiVersion: extensions.hive.openshift.io/v1beta1
kind: AgentClusterInstall
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    agentclusterinstalls.agent-install.openshift.io/consumer: OpenshiftAssistedControlPlane
    cluster.x-k8s.io/cluster-name: taken
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: taken
  managedFields:
  - apiVersion: extensions.hive.openshift.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:agentclusterinstalls.agent-install.openshift.io/consumer: {}
          f:cluster.x-k8s.io/cluster-name: {}
          f:cluster.x-k8s.io/control-plane: {}
          f:cluster.x-k8s.io/control-plane-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"955d90f9-a9e9-4caa-99b9-dcb94c0b5c33"}: {}
      f:spec:
        .: {}
        f:clusterDeploymentRef: {}
        f:imageSetRef:
          .: {}
          f:name: {}
        f:networking:
          .: {}
          f:clusterNetwork: {}
          f:serviceNetwork: {}
        f:platformType: {}
        f:provisionRequirements:
          .: {}
          f:controlPlaneAgents: {}
          f:workerAgents: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: taken
  namespace: sites
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
    kind: OpenshiftAssistedControlPlane
    name: taken
    uid: 955d90f9-a9e9-4caa-99b9-dcb94c0b5c33
  uid: e2bad4ec-6677-4962-b88f-14fc56b9c1f0
spec:
  clusterDeploymentRef:
    name: taken
  imageSetRef:
    name: sites.taken
  networking:
    clusterNetwork:
    - cidr: 10.128.0.0/14
      hostPrefix: 23
    serviceNetwork:
    - 172.30.0.0/16
  platformType: None
  provisionRequirements:
    controlPlaneAgents: 3
    workerAgents: 0
---
apiVersion: v1
data:
  additional-registry-certificate.json: '{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"additional-registry-certificate","namespace":"openshift-config"},"data":{"ca-bundle.crt":"a
    line of PEM\n","first.example":"a line of PEM\n"}}'
  image-config.json: '{"kind":"Image","apiVersion":"config.openshift.io/v1","metadata":{"name":"cluster"},"spec":{"additionalTrustedCA":{"name":"additional-registry-certificate"}}}'
  image-digest-mirror-set.json: '{"kind":"ImageDigestMirrorSet","apiVersion":"config.openshift.io/v1","metadata":{"name":"additional-registry"},"spec":{"imageDigestMirrors":[{"source":"source.example/release","mirrors":["first.example/release"]}]}}'
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  labels:
    app.kubernetes.io/managed-by: oacp-deployment
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:additional-registry-certificate.json: {}
        f:image-config.json: {}
        f:image-digest-mirror-set.json: {}
      f:metadata:
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"5c844306-f67e-4ba2-9644-d849307130cd"}: {}
    manager: oacp-deployment
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: created-registry-manifests
  namespace: sites
  ownerReferences:
  - apiVersion: hive.openshift.io/v1
    kind: ClusterDeployment
    name: created
    uid: 5c844306-f67e-4ba2-9644-d849307130cd
  uid: 61d96606-f219-4b53-bbc1-b89be5bb58d0
---
apiVersion: v1
data:
  ca-bundle.crt: |
    a line of PEM
  registries.conf: |
    [[registry]]
    location = 'source.example/release'
    [[registry.mirror]]
    location = 'first.example/release'
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:04Z"
  name: mirrors
  namespace: sites
  uid: 3e92b48a-286c-4c5a-bf02-f0bc6587e96c
