# Runs a Job each time the image in a ConfigMap changes.
# The chart needs jobs.batch in allowedKinds.
apiVersion: v1
kind: Namespace
metadata:
  name: node-images
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: node-image
  namespace: node-images
data:
  image: node-2026.03
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rotator
  namespace: node-images
---
# The trigger can do only what its account may.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rotator
  namespace: node-images
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [node-image], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rotator
  namespace: node-images
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rotator}
subjects:
  - {kind: ServiceAccount, name: rotator, namespace: node-images}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  name: rotate-nodes
  namespace: node-images
spec:
  serviceAccountName: rotator
  source:
    apiVersion: v1
    kind: ConfigMap
    name: node-image
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues: [Complete]
  failureValues: [Failed]
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      # Retries are left to crd-upgrade.
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: rotate
              image: busybox
              command: [echo, "rotating nodes to", {{ .Revision | quote }}]
