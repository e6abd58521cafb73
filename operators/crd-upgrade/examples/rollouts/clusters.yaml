# Takes Cluster API Clusters with a ClusterClass to a Kubernetes version: the canaries
# first, and the rest after an approval, on weekday nights.
# The chart needs clusters.cluster.x-k8s.io in allowedTargets.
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
  name: kubernetes
  namespace: fleet
rules:
  - {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubernetes
  namespace: fleet
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubernetes}
subjects:
  - {kind: ServiceAccount, name: upgrader, namespace: fleet}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeRollout
metadata:
  name: kubernetes
  namespace: fleet
spec:
  serviceAccountName: upgrader
  targets:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
  revision: v1.34.2
  patch: |
    spec: {topology: {version: {{ .Revision | quote }}}}
  # A cluster without workers reports no versions for them.
  doneWhen: >-
    (target.status.controlPlane.versions + target.status.?workers.?versions.orValue([])).all(v, v.version == revision)
  healthyWhen: target.status.conditions.exists(c, c.type == 'Available' && c.status == 'True')
  stages:
    - {name: canary, selector: {matchLabels: {ring: canary}}, soak: 2h}
    - {name: production, approval: true, maxParallel: 10%}
  timeout: 90m
  windows:
    - {kind: Allow, schedule: "0 22 * * 1-4", duration: 6h, timeZone: Europe/Berlin}
    - {kind: Deny, schedule: "0 0 20 12 *", duration: 336h}
