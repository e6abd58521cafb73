# A new Cluster that has no references of its own yet, so its provider comes from
# its ClusterClass. It has no version: spec.topology.version is only a wish.
# As in upgrading.yaml, the demo writes the status.
apiVersion: v1
kind: Namespace
metadata:
  name: fleet
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: managed-oci
  namespace: fleet
spec:
  controlPlane:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OCIManagedControlPlaneTemplate, name: managed-oci}
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OCIManagedClusterTemplate, name: managed-oci}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: analytics
  namespace: fleet
  labels:
    inventory: fleet
spec:
  paused: true
  topology:
    classRef: {name: managed-oci}
    version: v1.34.2
status:
  phase: Pending
