# Read from the API server at 2027-01-02T13:09:12Z. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  creationTimestamp: "2027-01-02T13:09:05Z"
  generation: 1
  managedFields:
  - apiVersion: apiextensions.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:group: {}
        f:names:
          f:kind: {}
          f:plural: {}
          f:shortNames: {}
          f:singular: {}
        f:scope: {}
        f:versions: {}
    manager: helm
    operation: Apply
    time: "2027-01-02T13:09:05Z"
  - apiVersion: apiextensions.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:acceptedNames:
          f:kind: {}
          f:listKind: {}
          f:plural: {}
          f:shortNames: {}
          f:singular: {}
        f:conditions:
          k:{"type":"Established"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"NamesAccepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
    manager: kube-apiserver
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:05Z"
  name: verrazzanomanagedclusters.clusters.verrazzano.io
  uid: 54679c83-afec-448b-a763-0909e46f4234
spec:
  conversion:
    strategy: None
  group: clusters.verrazzano.io
  names:
    kind: VerrazzanoManagedCluster
    listKind: VerrazzanoManagedClusterList
    plural: verrazzanomanagedclusters
    shortNames:
    - vmc
    singular: verrazzanomanagedcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Reachable")].status
      name: Reachable
      type: string
    - jsonPath: .status.kubernetes.version
      name: Version
      type: string
    - jsonPath: .status.provider
      name: Provider
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: One cluster of the fleet, either imported or run by Cluster API.
        properties:
          spec:
            description: Free for other tools. vmc-status does not read it.
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: What is known of the cluster. Other writers may add fields.
            properties:
              clusterRef:
                description: The Cluster API Cluster. Only the name is needed; the
                  namespace is the VMC's by default.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  namespace:
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              conditions:
                description: Reachable and Resolved, and those of other writers.
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  required:
                  - type
                  - status
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              imported:
                description: True if there is no clusterRef.
                type: boolean
              kubernetes:
                properties:
                  version:
                    description: The version that runs. During an upgrade it is the
                      oldest.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              lastAgentConnectTime:
                description: The last heartbeat of the cluster's agent.
                format: date-time
                type: string
              provider:
                description: Imported, or the kinds of the Cluster's control plane
                  and infrastructure.
                type: string
              state:
                description: Pending, Active or Inactive for an imported cluster.
                  Otherwise the Cluster's phase, or Unknown.
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames:
    kind: VerrazzanoManagedCluster
    listKind: VerrazzanoManagedClusterList
    plural: verrazzanomanagedclusters
    shortNames:
    - vmc
    singular: verrazzanomanagedcluster
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:05Z"
    message: no conflicts found
    reason: NoConflicts
    status: "True"
    type: NamesAccepted
  - lastTransitionTime: "2027-01-02T13:09:05Z"
    message: the initial names have been accepted
    reason: InitialNamesAccepted
    status: "True"
    type: Established
  storedVersions:
  - v1alpha1
