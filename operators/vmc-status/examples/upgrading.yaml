# A Cluster on its way from v1.33.6 to v1.34.2. With discovery on it gets a VMC,
# which shows the oldest version that still runs.
#
# Cluster API would write the statuses. kubectl apply drops them, so the demo
# writes them. The Cluster is paused, so a real Cluster API provisions nothing.
# A paused Cluster's health is Unknown, so the demo resumes it.
apiVersion: v1
kind: Namespace
metadata:
  name: fleet
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: payments
  namespace: fleet
spec:
  version: v1.34.2
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: payments}
status:
  versions:
    - {version: v1.33.6, replicas: 1}
    - {version: v1.34.2, replicas: 2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: payments
  namespace: fleet
  labels:
    inventory: fleet
spec:
  paused: true
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: payments}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: payments}
status:
  phase: Provisioned
  controlPlane: {desiredReplicas: 3, readyReplicas: 3}
  workers: {desiredReplicas: 12, readyReplicas: 12, versions: [{version: v1.33.6, replicas: 12}]}
  conditions:
    - {type: Available, status: "True", reason: Available, message: "", lastTransitionTime: "2026-06-01T08:00:00Z"}
    - {type: RemoteConnectionProbe, status: "True", reason: ProbeSucceeded, message: "", lastTransitionTime: "2026-06-01T08:00:00Z"}
