# Read from the API server at 2027-01-02T13:09:28Z. Do not edit.
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:07Z"
  generation: 1
  name: main
  namespace: hosted-adopted
  uid: 048f6461-7fcd-403a-bf60-956add969e2b
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:11.952360908Z"
  lastSuccessTime: "2027-01-02T13:09:11.952240362Z"
  live: "true"
  message: The streak of good probes is complete
  note: kept
  ready: "true"
  reason: ProbesPassed
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 048f6461-7fcd-403a-bf60-956add969e2b
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:07Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:firstReadyTime: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-adopted
  uid: cf6dfaf4-1f7d-4c86-848e-7050b8d7fd3b
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:07Z"
  generation: 1
  name: main
  namespace: hosted-passed
  uid: 4c2245eb-f8e5-4902-8868-816590787b6a
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:12.358965569Z"
  lastSuccessTime: "2027-01-02T13:09:12.358852307Z"
  live: "true"
  message: The streak of good probes is complete
  ready: "true"
  reason: ProbesPassed
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 4c2245eb-f8e5-4902-8868-816590787b6a
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:firstReadyTime: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"4c2245eb-f8e5-4902-8868-816590787b6a"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-passed
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: 4c2245eb-f8e5-4902-8868-816590787b6a
  uid: 2e4e9d68-d1a8-4d1e-9eda-de9310dc91fb
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:07Z"
  generation: 1
  name: main
  namespace: hosted-not-live
  uid: 9584f804-edac-4506-925b-21647630a3a9
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11002
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:12.257487616Z"
  lastSuccessTime: "2027-01-02T13:09:12.257380405Z"
  live: "false"
  liveReason: BadStatus
  message: The streak of good probes is complete
  ready: "true"
  reason: ProbesPassed
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 9584f804-edac-4506-925b-21647630a3a9
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:firstReadyTime: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:liveReason: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"9584f804-edac-4506-925b-21647630a3a9"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-not-live
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: 9584f804-edac-4506-925b-21647630a3a9
  uid: 5148b1e5-eb47-48bf-b891-d6f559fadf88
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:07Z"
  generation: 1
  name: main
  namespace: hosted-not-available
  uid: 498f5a0c-58a1-4626-9ee0-661255dc4139
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T10:00:00Z"
    message: ""
    reason: Observed
    status: "False"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:12.246274988Z"
  lastSuccessTime: "2027-01-02T13:09:12.245585397Z"
  live: "true"
  message: Condition Available is False, with reason "Observed"
  ready: "false"
  reason: NotAvailable
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 498f5a0c-58a1-4626-9ee0-661255dc4139
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:firstReadyTime: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"498f5a0c-58a1-4626-9ee0-661255dc4139"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-not-available
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: 498f5a0c-58a1-4626-9ee0-661255dc4139
  uid: 90251810-4462-4cd5-b53e-676ca119c5d5
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:08Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2027-01-02T13:09:12Z"
  finalizers:
  - example.com/hold
  generation: 2
  name: main
  namespace: hosted-deleting
  uid: 3d14c794-f31b-47d0-be4e-2e5f4ca88375
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:12.324528651Z"
  lastSuccessTime: "2027-01-02T13:09:12.316406741Z"
  message: The control plane is being deleted
  ready: "false"
  reason: Deleting
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 3d14c794-f31b-47d0-be4e-2e5f4ca88375
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:firstReadyTime: {}
        f:lastSuccessTime: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"3d14c794-f31b-47d0-be4e-2e5f4ca88375"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-deleting
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: 3d14c794-f31b-47d0-be4e-2e5f4ca88375
  uid: 554c0b0c-9dbf-445f-8586-7619fdd3adfb
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:08Z"
  generation: 1
  name: main
  namespace: hosted-vpc-pending
  uid: dc4195d0-9e0b-4261-99a6-52393b96bb30
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: bank.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: bank-m4p9d
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.bank.example
  olmCatalogPlacement: management
  platform:
    aws:
      endpointAccess: PublicAndPrivate
      multiArch: false
      region: eu-west-1
      rolesRef:
        controlPlaneOperatorARN: arn:aws:iam::123456789012:role/bank
        imageRegistryARN: arn:aws:iam::123456789012:role/bank
        ingressARN: arn:aws:iam::123456789012:role/bank
        kubeCloudControllerARN: arn:aws:iam::123456789012:role/bank
        networkARN: arn:aws:iam::123456789012:role/bank
        nodePoolManagementARN: arn:aws:iam::123456789012:role/bank
        storageARN: arn:aws:iam::123456789012:role/bank
    type: AWS
  pullSecret:
    name: bank-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: bank-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: avo.openshift.io/v1alpha2
kind: VpcEndpoint
metadata:
  creationTimestamp: "2027-01-02T13:09:08Z"
  generation: 1
  name: private-hcp
  namespace: hosted-vpc-pending
  uid: 3de3f76e-a104-4d8e-b6f2-5cbe9e1a1537
spec:
  enablePrivateDns: false
  securityGroup:
    useVpcCidr: false
  serviceName: com.amazonaws.vpce.eu-west-1.vpce-svc-0123456789abcdef0
status:
  status: pendingAcceptance
---
apiVersion: v1
data:
  lastSuccessTime: "2027-01-02T13:09:12.305579846Z"
  live: "true"
  message: VpcEndpoint private-hcp is in state "pendingAcceptance"
  ready: "false"
  reason: VpcEndpointPending
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: dc4195d0-9e0b-4261-99a6-52393b96bb30
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dc4195d0-9e0b-4261-99a6-52393b96bb30"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-vpc-pending
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: dc4195d0-9e0b-4261-99a6-52393b96bb30
  uid: 00fc4126-ec78-4051-999c-1de33f956ed8
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: main
  namespace: hosted-vpc-failed
  uid: ddc41752-fa85-4113-af90-2d0b93e87c8a
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: bank.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: bank-m4p9d
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.bank.example
  olmCatalogPlacement: management
  platform:
    aws:
      endpointAccess: PublicAndPrivate
      multiArch: false
      region: eu-west-1
      rolesRef:
        controlPlaneOperatorARN: arn:aws:iam::123456789012:role/bank
        imageRegistryARN: arn:aws:iam::123456789012:role/bank
        ingressARN: arn:aws:iam::123456789012:role/bank
        kubeCloudControllerARN: arn:aws:iam::123456789012:role/bank
        networkARN: arn:aws:iam::123456789012:role/bank
        nodePoolManagementARN: arn:aws:iam::123456789012:role/bank
        storageARN: arn:aws:iam::123456789012:role/bank
    type: AWS
  pullSecret:
    name: bank-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: bank-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: avo.openshift.io/v1alpha2
kind: VpcEndpoint
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: private-hcp
  namespace: hosted-vpc-failed
  uid: 48c4518d-5b54-4b66-874f-7fac2650a215
spec:
  enablePrivateDns: false
  securityGroup:
    useVpcCidr: false
  serviceName: com.amazonaws.vpce.eu-west-1.vpce-svc-0123456789abcdef0
status:
  status: rejected
---
apiVersion: v1
data:
  lastSuccessTime: "2027-01-02T13:09:12.269432224Z"
  live: "true"
  message: VpcEndpoint private-hcp is in state "rejected"
  ready: "false"
  reason: VpcEndpointFailed
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: ddc41752-fa85-4113-af90-2d0b93e87c8a
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"ddc41752-fa85-4113-af90-2d0b93e87c8a"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-vpc-failed
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: ddc41752-fa85-4113-af90-2d0b93e87c8a
  uid: d66e3264-49df-4458-95a0-09a14fb81419
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: main
  namespace: hosted-vpc-unknown
  uid: c082a883-dc4b-4d31-94ab-c1892ba0b839
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: bank.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: bank-m4p9d
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.bank.example
  olmCatalogPlacement: management
  platform:
    aws:
      endpointAccess: PublicAndPrivate
      multiArch: false
      region: eu-west-1
      rolesRef:
        controlPlaneOperatorARN: arn:aws:iam::123456789012:role/bank
        imageRegistryARN: arn:aws:iam::123456789012:role/bank
        ingressARN: arn:aws:iam::123456789012:role/bank
        kubeCloudControllerARN: arn:aws:iam::123456789012:role/bank
        networkARN: arn:aws:iam::123456789012:role/bank
        nodePoolManagementARN: arn:aws:iam::123456789012:role/bank
        storageARN: arn:aws:iam::123456789012:role/bank
    type: AWS
  pullSecret:
    name: bank-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: bank-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: avo.openshift.io/v1alpha2
kind: VpcEndpoint
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: private-hcp
  namespace: hosted-vpc-unknown
  uid: 6a239972-e1e6-45b2-bb80-5e8bf6db49ce
spec:
  enablePrivateDns: false
  securityGroup:
    useVpcCidr: false
  serviceName: com.amazonaws.vpce.eu-west-1.vpce-svc-0123456789abcdef0
status:
  status: puzzling
---
apiVersion: v1
data:
  lastSuccessTime: "2027-01-02T13:09:12.326091277Z"
  live: "true"
  message: VpcEndpoint private-hcp is in state "puzzling"
  ready: "false"
  reason: VpcEndpointUnknown
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: c082a883-dc4b-4d31-94ab-c1892ba0b839
    routemonitor.managed.openshift.io/successful-healthchecks: "5"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:lastSuccessTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"c082a883-dc4b-4d31-94ab-c1892ba0b839"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-vpc-unknown
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: c082a883-dc4b-4d31-94ab-c1892ba0b839
  uid: 18d3c221-695e-44aa-a1ff-79e97492fbd8
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2026-12-31T13:09:09Z"
  generation: 1
  name: main
  namespace: hosted-old
  uid: 50df0748-9a8c-4853-9783-6154cb4268da
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:11.381496313Z"
  live: "true"
  message: The control plane is older than --skip-age, so it needs no streak of good
    probes
  ready: "true"
  reason: AssumedByAge
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 50df0748-9a8c-4853-9783-6154cb4268da
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:firstReadyTime: {}
        f:live: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"50df0748-9a8c-4853-9783-6154cb4268da"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-old
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: 50df0748-9a8c-4853-9783-6154cb4268da
  uid: cc18bfc2-56f7-423b-890b-367af9097996
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: main
  namespace: hosted-timeout
  uid: fc277e40-0148-404f-aa2f-ca759a3ac672
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11003
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  message: 'https://127.0.0.1:11003/livez: no complete answer within 10s'
  ready: "false"
  reason: Timeout
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: fc277e40-0148-404f-aa2f-ca759a3ac672
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:13Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"fc277e40-0148-404f-aa2f-ca759a3ac672"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:21Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-timeout
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: fc277e40-0148-404f-aa2f-ca759a3ac672
  uid: bbec4ea2-f0e9-4e14-bb3e-e007f8067b70
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  name: main
  namespace: hosted-unreachable
  uid: 97e498ce-049b-4e5f-a072-894209b56acf
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11004
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  message: 'https://127.0.0.1:11004/livez: the server closed the connection'
  ready: "false"
  reason: Unreachable
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: 97e498ce-049b-4e5f-a072-894209b56acf
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"97e498ce-049b-4e5f-a072-894209b56acf"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-unreachable
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: 97e498ce-049b-4e5f-a072-894209b56acf
  uid: a0691660-22fc-4f67-82d1-3891d556ed5c
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  name: main
  namespace: hosted-tls-error
  uid: bcc9ecf6-754d-44c9-bb20-926043052e71
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  message: 'https://127.0.0.1:11001/livez: the certificate''s authority is unknown,
    and ConfigMap root-ca is missing or has no certificate in ca.crt'
  ready: "false"
  reason: TLSError
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: bcc9ecf6-754d-44c9-bb20-926043052e71
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"bcc9ecf6-754d-44c9-bb20-926043052e71"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-tls-error
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: bcc9ecf6-754d-44c9-bb20-926043052e71
  uid: 7f486dbd-594b-48ba-a206-5d30b923c009
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  name: main
  namespace: hosted-no-endpoint
  uid: b6059bc1-97ac-49ee-bfdc-72b2b15031cb
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  message: 'Nothing to probe: status.controlPlaneEndpoint.host is empty'
  ready: "false"
  reason: NoEndpoint
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: b6059bc1-97ac-49ee-bfdc-72b2b15031cb
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:11Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"b6059bc1-97ac-49ee-bfdc-72b2b15031cb"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-no-endpoint
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: b6059bc1-97ac-49ee-bfdc-72b2b15031cb
  uid: dd79a63c-d0ef-48ab-8886-07b14e1d2d0e
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  labels:
    checks: skipped
  name: main
  namespace: hosted-skipped
  uid: f5d48824-8aa7-4038-a5a3-f863e9d7b284
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  firstReadyTime: "2027-01-02T13:09:22.832845815Z"
  message: Not checked, because of --skip-infrastructure-health-check
  ready: "true"
  reason: Skipped
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: f5d48824-8aa7-4038-a5a3-f863e9d7b284
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:22Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:firstReadyTime: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"f5d48824-8aa7-4038-a5a3-f863e9d7b284"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:22Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-skipped
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: f5d48824-8aa7-4038-a5a3-f863e9d7b284
  uid: c67a3f08-72b8-40c0-aa84-f4373a462dc3
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  name: main
  namespace: hosted-bad-status
  uid: dfa8f559-25a4-4d18-9dbd-bec5a4b46bc1
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11002
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  message: 'https://127.0.0.1:11002/livez: status 503 Service Unavailable'
  ready: "false"
  reason: BadStatus
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: dfa8f559-25a4-4d18-9dbd-bec5a4b46bc1
    routemonitor.managed.openshift.io/successful-healthchecks: "0"
  creationTimestamp: "2027-01-02T13:09:12Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dfa8f559-25a4-4d18-9dbd-bec5a4b46bc1"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-bad-status
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: dfa8f559-25a4-4d18-9dbd-bec5a4b46bc1
  uid: 6cbfd8ec-86d9-4533-a6c5-42206a444322
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  creationTimestamp: "2027-01-02T13:09:22Z"
  generation: 1
  name: main
  namespace: hosted-probing
  uid: f6574aef-fe72-4164-94b6-5151c5e47392
spec:
  capabilities: {}
  controllerAvailabilityPolicy: HighlyAvailable
  dns:
    baseDomain: shop.example
  etcd:
    managed:
      storage:
        type: PersistentVolume
    managementType: Managed
  infraID: shop-7k2xq
  infrastructureAvailabilityPolicy: SingleReplica
  issuerURL: https://oidc.shop.example
  olmCatalogPlacement: management
  platform:
    type: None
  pullSecret:
    name: shop-pull
  releaseImage: registry.example/ocp-release:4.19.3
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: Ignition
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  sshKey:
    name: shop-ssh
status:
  conditions:
  - lastTransitionTime: "2026-03-02T09:00:00Z"
    message: ""
    reason: AsExpected
    status: "True"
    type: Available
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 11001
  externalManagedControlPlane: true
  initialized: false
  ready: false
---
apiVersion: v1
data:
  lastSuccessTime: "2027-01-02T13:09:27.392608676Z"
  message: 3 of 5 probes in a row have passed
  ready: "false"
  reason: Probing
kind: ConfigMap
metadata:
  annotations:
    fleetops.dev/owner-uid: f6574aef-fe72-4164-94b6-5151c5e47392
    routemonitor.managed.openshift.io/successful-healthchecks: "3"
  creationTimestamp: "2027-01-02T13:09:23Z"
  labels:
    app.kubernetes.io/managed-by: hcp-healthcheck
    fleetops.dev/ready: "false"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:lastSuccessTime: {}
        f:message: {}
        f:ready: {}
        f:reason: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/owner-uid: {}
          f:routemonitor.managed.openshift.io/successful-healthchecks: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/ready: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"f6574aef-fe72-4164-94b6-5151c5e47392"}: {}
    manager: hcp-healthcheck
    operation: Update
    time: "2027-01-02T13:09:27Z"
  name: main-kube-apiserver-rmo-healthcheck
  namespace: hosted-probing
  ownerReferences:
  - apiVersion: hypershift.openshift.io/v1beta1
    controller: true
    kind: HostedControlPlane
    name: main
    uid: f6574aef-fe72-4164-94b6-5151c5e47392
  uid: 3b69d43c-e347-46db-90fb-7bc0000170eb
