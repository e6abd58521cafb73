# Takes HyperShift NodePools to an OpenShift release. Upgrade their HostedClusters first.
# The chart needs nodepools.hypershift.openshift.io in allowedTargets.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: upgrader
  namespace: clusters
---
# The rollout can do only what its account may.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: release
  namespace: clusters
rules:
  - {apiGroups: [hypershift.openshift.io], resources: [nodepools], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: release
  namespace: clusters
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: release}
subjects:
  - {kind: ServiceAccount, name: upgrader, namespace: clusters}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeRollout
metadata:
  name: release
  namespace: clusters
spec:
  serviceAccountName: upgrader
  targets:
    apiVersion: hypershift.openshift.io/v1beta1
    kind: NodePool
  revision: 4.19.10
  patch: |
    spec:
      release:
        image: quay.io/openshift-release-dev/ocp-release:{{ .Revision }}-multi
  doneWhen: >-
    target.status.version == revision &&
    !target.status.conditions.exists(c, c.type == 'UpdatingVersion' && c.status == 'True')
  healthyWhen: target.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
  stages:
    - {name: canary, selector: {matchLabels: {ring: canary}}, soak: 1h}
    - {name: rest, maxParallel: 20%}
  timeout: 3h
