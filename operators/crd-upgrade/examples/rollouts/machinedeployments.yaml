# Takes MachineDeployments to a Kubernetes version, two at a time. It leaves out those that
# a ClusterClass manages, because Cluster API would undo the patch.
# The chart needs machinedeployments.cluster.x-k8s.io in allowedTargets.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: upgrader
  namespace: fleet
---
# The rollout can do only what its account may.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: workers
  namespace: fleet
rules:
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: workers
  namespace: fleet
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: workers}
subjects:
  - {kind: ServiceAccount, name: upgrader, namespace: fleet}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeRollout
metadata:
  name: workers
  namespace: fleet
spec:
  serviceAccountName: upgrader
  targets:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    selector:
      matchExpressions: [{key: topology.cluster.x-k8s.io/owned, operator: DoesNotExist}]
  revision: v1.34.2
  patch: |
    spec: {template: {spec: {version: {{ .Revision | quote }}}}}
  doneWhen: >-
    target.spec.template.spec.version == revision &&
    target.status.upToDateReplicas == target.spec.replicas && target.status.replicas == target.spec.replicas
  healthyWhen: target.status.conditions.exists(c, c.type == 'Available' && c.status == 'True')
  stages:
    - {name: all, maxParallel: 2}
