# A Cluster whose etcd has lost its quorum. Its phase stays Provisioned and its API server
# still answers, so only Available shows it. As in upgrading.yaml, the demo writes the statuses.
apiVersion: v1
kind: Namespace
metadata:
  name: fleet
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: checkout
  namespace: fleet
spec:
  version: v1.33.6
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: checkout}
status:
  version: v1.33.6
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: checkout
  namespace: fleet
  labels:
    inventory: fleet
spec:
  paused: true
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: checkout}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: checkout}
status:
  phase: Provisioned
  controlPlane: {desiredReplicas: 3, readyReplicas: 1}
  workers: {desiredReplicas: 6, readyReplicas: 6, versions: [{version: v1.33.6, replicas: 6}]}
  conditions:
    - {type: RemoteConnectionProbe, status: "True", reason: ProbeSucceeded, message: "", lastTransitionTime: "2026-06-01T08:00:00Z"}
    - type: Available
      status: "False"
      reason: NotAvailable
      message: "* ControlPlaneAvailable: 1 of 3 etcd members is healthy, at least 2 healthy member required for etcd quorum"
      lastTransitionTime: "2026-06-01T08:00:00Z"
