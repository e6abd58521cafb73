# For clusters without Verrazzano. The operator installs and upgrades this CRD, and never deletes it.
# Raise the schema's title with every change, and keep its description, by which the operator knows its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: verrazzanomanagedclusters.clusters.verrazzano.io
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: clusters.verrazzano.io
  scope: Namespaced
  names:
    kind: VerrazzanoManagedCluster
    plural: verrazzanomanagedclusters
    singular: verrazzanomanagedcluster
    shortNames: [vmc]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: State, type: string, jsonPath: .status.state}
        - {name: Reachable, type: string, jsonPath: '.status.conditions[?(@.type=="Reachable")].status'}
        - {name: Version, type: string, jsonPath: .status.kubernetes.version}
        - {name: Provider, type: string, jsonPath: .status.provider}
        - {name: Available, type: string, jsonPath: '.status.conditions[?(@.type=="Available")].status'}
        - {name: Upgrading, type: string, jsonPath: '.status.conditions[?(@.type=="Upgrading")].status'}
        - {name: Desired, type: string, priority: 1, jsonPath: .status.kubernetes.desiredVersion}
        - {name: Workers, type: string, priority: 1, jsonPath: .status.kubernetes.oldestWorkerVersion}
        - {name: Distribution, type: string, priority: 1, jsonPath: .status.distributionVersion}
        - {name: Ready, type: integer, priority: 1, jsonPath: .status.nodes.ready}
        - {name: Nodes, type: integer, priority: 1, jsonPath: .status.nodes.desired}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      selectableFields:
        - jsonPath: .status.state
        - jsonPath: .status.provider
      schema:
        openAPIV3Schema:
          title: revision 2
          description: One cluster of the fleet, either imported or run by Cluster API.
          type: object
          properties:
            spec:
              description: Free for other tools. vmc-status does not read it.
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              description: What is known of the cluster. Other writers may add fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                state:
                  description: Pending, Active or Inactive for an imported cluster. Otherwise the Cluster's phase, or Unknown.
                  type: string
                imported:
                  description: True if there is no clusterRef.
                  type: boolean
                provider:
                  description: Imported, or the kinds of the Cluster's control plane and infrastructure.
                  type: string
                kubernetes:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    version:
                      description: The version that runs. During an upgrade it is the oldest.
                      type: string
                    desiredVersion:
                      description: The version that the Cluster's topology or its control plane asks for.
                      type: string
                    oldestWorkerVersion:
                      description: The oldest version that a worker runs.
                      type: string
                distributionVersion:
                  description: The release of a distribution that has its own numbers, such as OpenShift.
                  type: string
                nodes:
                  description: Control plane and worker Machines together. Absent while the Cluster is paused.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    ready: {type: integer}
                    desired: {type: integer}
                lastAgentConnectTime:
                  description: The last heartbeat of the cluster's agent.
                  type: string
                  format: date-time
                clusterRef:
                  description: The Cluster API Cluster. Only the name is needed; the namespace is the VMC's by default.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string}
                    name: {type: string}
                    namespace: {type: string}
                conditions:
                  description: Reachable, Available, Upgrading and Resolved, and those of other writers.
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      message: {type: string}
                      lastTransitionTime: {type: string, format: date-time}
