# Paces the upgrades of InstanceGroups: the canaries first, then a quarter of the rest at a time.
# Each group must be handed over, and joins with the annotation fleetops.dev/rollout: nodes.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: upgrader
  namespace: node-groups
---
# The rollout can do only what its account may.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: nodes
  namespace: node-groups
rules:
  - {apiGroups: [instancemgr.keikoproj.io], resources: [instancegroups], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: nodes
  namespace: node-groups
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: nodes}
subjects:
  - {kind: ServiceAccount, name: upgrader, namespace: node-groups}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeRollout
metadata:
  name: nodes
  namespace: node-groups
spec:
  serviceAccountName: upgrader
  targets:
    apiVersion: instancemgr.keikoproj.io/v1alpha1
    kind: InstanceGroup
  stages:
    - {name: canary, selector: {matchLabels: {ring: canary}}, soak: 30m}
    - {name: rest, maxParallel: 25%}
  timeout: 4h
