# A Cluster that Cluster API has lost contact with. Its phase stays Provisioned,
# so only Reachable shows it. As in upgrading.yaml, the demo writes the statuses.
apiVersion: v1
kind: Namespace
metadata:
  name: fleet
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: warehouse
  namespace: fleet
spec:
  version: v1.32.9
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: warehouse}
status:
  version: v1.32.9
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: warehouse
  namespace: fleet
  labels:
    inventory: fleet
spec:
  paused: true
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: warehouse}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: warehouse}
status:
  phase: Provisioned
  conditions:
    - {type: RemoteConnectionProbe, status: "False", reason: ProbeFailed, message: Remote connection probe failed, lastTransitionTime: "2026-06-01T08:00:00Z"}
