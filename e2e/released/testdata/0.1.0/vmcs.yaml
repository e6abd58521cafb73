# Read from the API server at 2027-01-02T13:09:12Z. Do not edit.
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: by-hand
  namespace: fleet
  uid: 2b111ca5-d974-4d18-ad86-24f58a79811c
spec:
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DockerMachineTemplate
        name: machines
  version: v1.33.6
status:
  versions:
  - replicas: 3
    version: v1.33.6
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: east
  namespace: fleet
  uid: 2eba5f27-e7da-4617-be66-a8f7bbf68681
spec:
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DockerMachineTemplate
        name: machines
  version: v1.33.6
status:
  versions:
  - replicas: 3
    version: v1.33.6
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: west
  namespace: fleet
  uid: 0a9b04ed-32ff-4306-b73d-4070cb190c30
spec:
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DockerMachineTemplate
        name: machines
  version: v1.33.6
status:
  versions:
  - replicas: 3
    version: v1.33.6
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    inventory: fleet
  name: by-hand
  namespace: fleet
  uid: 7a14aa44-f15b-462b-bf28-a4959b88e882
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: by-hand
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DockerCluster
    name: by-hand
status:
  phase: Provisioned
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    inventory: fleet
  name: east
  namespace: fleet
  uid: 3064a815-60a6-4510-9888-27d36db77f0a
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: east
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DockerCluster
    name: east
status:
  phase: Provisioned
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    inventory: fleet
  name: west
  namespace: fleet
  uid: 0bf32d9a-08eb-4de4-aadc-48014a62a23f
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: west
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DockerCluster
    name: west
status:
  phase: Provisioned
---
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: active
  namespace: fleet
  uid: 3d9e6beb-07e0-475e-875e-ee32d17002cc
status:
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: The agent's heartbeat is fresh
    status: "True"
    type: Reachable
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: Every source of this status was read
    status: "True"
    type: Resolved
  imported: true
  kubernetes:
    version: v1.31.4
  lastAgentConnectTime: "2027-01-02T13:09:09Z"
  provider: Imported
  state: Active
---
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: by-hand
  namespace: fleet
  uid: edf3fdfe-f319-44a3-b9ce-ad633c936655
status:
  clusterRef:
    name: by-hand
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: There is no agent heartbeat and no RemoteConnectionProbe condition
    status: Unknown
    type: Reachable
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: Every source of this status was read
    status: "True"
    type: Resolved
  imported: false
  kubernetes:
    version: v1.33.6
  provider: KubeadmControlPlane on DockerCluster Infrastructure
  state: Provisioned
---
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata:
  annotations:
    fleetops.dev/discovered-by: vmc-status.fleetops.dev
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: vmc-status
  managedFields:
  - apiVersion: clusters.verrazzano.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/discovered-by: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"3064a815-60a6-4510-9888-27d36db77f0a"}: {}
    manager: vmc-status
    operation: Update
    time: "2027-01-02T13:09:09Z"
  - apiVersion: clusters.verrazzano.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterRef:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:conditions: {}
        f:imported: {}
        f:kubernetes:
          .: {}
          f:version: {}
        f:provider: {}
        f:state: {}
    manager: vmc-status
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:09Z"
  name: east
  namespace: fleet
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: east
    uid: 3064a815-60a6-4510-9888-27d36db77f0a
  uid: 8b15d02c-8ccb-4594-8781-c76054938bf3
status:
  clusterRef:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: east
    namespace: fleet
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: There is no agent heartbeat and no RemoteConnectionProbe condition
    status: Unknown
    type: Reachable
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: Every source of this status was read
    status: "True"
    type: Resolved
  imported: false
  kubernetes:
    version: v1.33.6
  provider: KubeadmControlPlane on DockerCluster Infrastructure
  state: Provisioned
---
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: inactive
  namespace: fleet
  uid: 2f9869ef-eb35-4cef-a226-07c2335de769
status:
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: The agent's heartbeat has expired
    status: "False"
    type: Reachable
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: Every source of this status was read
    status: "True"
    type: Resolved
  imported: true
  kubernetes:
    version: v1.31.4
  lastAgentConnectTime: "2027-01-02T11:09:09Z"
  provider: Imported
  state: Inactive
---
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata:
  annotations:
    fleetops.dev/discovered-by: vmc-status.fleetops.dev
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: vmc-status
  managedFields:
  - apiVersion: clusters.verrazzano.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/discovered-by: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"0bf32d9a-08eb-4de4-aadc-48014a62a23f"}: {}
    manager: vmc-status
    operation: Update
    time: "2027-01-02T13:09:09Z"
  - apiVersion: clusters.verrazzano.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterRef:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:conditions: {}
        f:imported: {}
        f:kubernetes:
          .: {}
          f:version: {}
        f:provider: {}
        f:state: {}
    manager: vmc-status
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:09Z"
  name: west
  namespace: fleet
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: west
    uid: 0bf32d9a-08eb-4de4-aadc-48014a62a23f
  uid: 9c52fa3e-36c9-45f4-89cd-6d85fe431adf
status:
  clusterRef:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: west
    namespace: fleet
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: There is no agent heartbeat and no RemoteConnectionProbe condition
    status: Unknown
    type: Reachable
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: Every source of this status was read
    status: "True"
    type: Resolved
  imported: false
  kubernetes:
    version: v1.33.6
  provider: KubeadmControlPlane on DockerCluster Infrastructure
  state: Provisioned
