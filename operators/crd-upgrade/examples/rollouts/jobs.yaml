# Runs one Job for each Cluster, three at a time. Set a new revision to run them all again.
# The chart needs clusters.cluster.x-k8s.io in allowedTargets, and jobs.batch in allowedKinds.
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
  name: certificates
  namespace: fleet
rules:
  - {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [patch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: certificates
  namespace: fleet
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: certificates}
subjects:
  - {kind: ServiceAccount, name: upgrader, namespace: fleet}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeRollout
metadata:
  name: certificates
  namespace: fleet
spec:
  serviceAccountName: upgrader
  targets:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
  revision: spring-2026
  submit:
    statusPath: .status.conditions[?(@.status=="True")].type
    successValues: [Complete]
    failureValues: [Failed]
    maxRetries: 1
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
                command: [echo, "rotating the certificates of", {{ .Target.metadata.name | quote }}]
  stages:
    - {name: all, maxParallel: 3}
