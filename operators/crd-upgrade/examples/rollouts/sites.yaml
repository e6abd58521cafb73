# A fleet of four ConfigMaps, for trying a rollout on any cluster. Each stands for a site.
# The rollout sets "wanted", and you play the site's controller by setting "running".
# The chart needs configmaps in allowedTargets.
apiVersion: v1
kind: Namespace
metadata:
  name: sites
---
apiVersion: v1
kind: ConfigMap
metadata: {name: berlin, namespace: sites, labels: {ring: canary}}
data: {wanted: v1, running: v1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: lisbon, namespace: sites, labels: {ring: production}}
data: {wanted: v1, running: v1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: oslo, namespace: sites, labels: {ring: production}}
data: {wanted: v1, running: v1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: tokyo, namespace: sites, labels: {ring: production}}
data: {wanted: v1, running: v1}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: upgrader
  namespace: sites
---
# The rollout can do only what its account may.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: software
  namespace: sites
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: software
  namespace: sites
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: software}
subjects:
  - {kind: ServiceAccount, name: upgrader, namespace: sites}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeRollout
metadata:
  name: software
  namespace: sites
spec:
  serviceAccountName: upgrader
  targets:
    apiVersion: v1
    kind: ConfigMap
    selector:
      matchExpressions: [{key: ring, operator: Exists}]
  revision: v2
  patch: |
    data: {wanted: {{ .Revision | quote }}}
  doneWhen: target.data.running == revision
  failedWhen: target.data.running == 'broken'
  stages:
    - {name: canary, selector: {matchLabels: {ring: canary}}}
    - {name: production, approval: true, maxParallel: 2}
