# Read from the API server at 2027-01-02T13:09:15Z. Do not edit.
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"909bdaf1-01cc-4803-b276-4f49940b1111","revision":"baseline-lt:1","run":0,"attempt":0,"phase":"Baseline","reason":"the
      first revision seen does not run"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: baseline
  namespace: at-rest
  uid: 909bdaf1-01cc-4803-b276-4f49940b1111
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: baseline-lt
  activeScalingGroupName: test-at-rest-baseline
  currentState: Ready
  latestTemplateVersion: "1"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"c4730d05-aaf7-446d-b167-4f525a08e666","revision":"cancelled-lt:2","run":1,"attempt":1,"phase":"Cancelled","reason":"attempt
      1 was deleted before it ended","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"at-rest","name":"cancelled-9df3aed6-lt-2","uid":"8dca0c56-4079-4101-ae1c-833dec667d8d"},"startedAt":"2027-01-02T13:09:12.950249Z","endedAt":"2027-01-02T13:09:13.045982Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: cancelled
  namespace: at-rest
  uid: c4730d05-aaf7-446d-b167-4f525a08e666
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: cancelled-lt
  activeScalingGroupName: test-at-rest-cancelled
  currentState: Locked
  latestTemplateVersion: "2"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"de376ee0-54a2-42bb-9b81-8c6df102e7dc","revision":"failed-lt:2","run":1,"attempt":1,"phase":"Failed","reason":"attempt
      1 failed, and no retries are left","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"at-rest","name":"failed-72edcf32-lt-2","uid":"5c9475a0-4e4c-4755-8939-b2a013bf0db3"},"startedAt":"2027-01-02T13:09:12.446566Z","endedAt":"2027-01-02T13:09:12.527335Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: failed
  namespace: at-rest
  uid: de376ee0-54a2-42bb-9b81-8c6df102e7dc
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 0
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: failed-lt
  activeScalingGroupName: test-at-rest-failed
  currentState: Locked
  latestTemplateVersion: "2"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/run-request: once
    fleetops.dev/upgrade-state: '{"ownerUID":"6cad1762-5923-4281-8fe9-c0200577128f","revision":"requested-lt:1","run":1,"attempt":1,"phase":"Succeeded","reason":"attempt
      1 succeeded","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"at-rest","name":"requested-1dab8e3a-lt-1","uid":"98178b08-4b21-4364-99af-3d9d36892f30"},"request":"once","requested":true,"startedAt":"2027-01-02T13:09:11.588310Z","endedAt":"2027-01-02T13:09:11.905993Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:11Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: requested
  namespace: at-rest
  uid: 6cad1762-5923-4281-8fe9-c0200577128f
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: requested-lt
  activeScalingGroupName: test-at-rest-requested
  currentState: Ready
  latestTemplateVersion: "1"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"392d1462-3cad-4364-9b1d-bb7609552019","revision":"retrying-lt:2","run":1,"attempt":1,"phase":"Retrying","reason":"attempt
      1 failed, and the next follows after 5m0s","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"at-rest","name":"retrying-a7ac7f13-lt-2","uid":"a173fc99-55dd-4f14-9f35-763a8dcffc69"},"startedAt":"2027-01-02T13:09:13.269216Z","retryAt":"2027-01-02T13:14:13.329647Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: retrying
  namespace: at-rest
  uid: 392d1462-3cad-4364-9b1d-bb7609552019
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: retrying-lt
  activeScalingGroupName: test-at-rest-retrying
  currentState: Locked
  latestTemplateVersion: "2"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"4fa9c6cd-9894-48bb-9f84-05edd9d296cd","revision":"running-lt:2","run":1,"attempt":1,"phase":"Running","reason":"attempt
      1 was submitted","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"at-rest","name":"running-443a61c2-lt-2","uid":"ea5a50e1-7a74-4e5e-b79f-345a33ecfd8d"},"startedAt":"2027-01-02T13:09:09.570794Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: running
  namespace: at-rest
  uid: 4fa9c6cd-9894-48bb-9f84-05edd9d296cd
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: running-lt
  activeScalingGroupName: test-at-rest-running
  currentState: Locked
  latestTemplateVersion: "2"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"a5ed90bb-a175-4e22-9bff-71010acd4c64","revision":"succeeded-lt:2","run":1,"attempt":1,"phase":"Succeeded","reason":"attempt
      1 succeeded","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"at-rest","name":"succeeded-7b61fa93-lt-2","uid":"bbf4c91f-3eb2-4077-b66e-813968734a9e"},"startedAt":"2027-01-02T13:09:10.393181Z","endedAt":"2027-01-02T13:09:10.569488Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:10Z"
  name: succeeded
  namespace: at-rest
  uid: a5ed90bb-a175-4e22-9bff-71010acd4c64
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: succeeded-lt
  activeScalingGroupName: test-at-rest-succeeded
  currentState: Ready
  latestTemplateVersion: "2"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"d40ef141-fd6d-4099-82e1-98892d7bd053","revision":"waiting-lt:2","run":1,"attempt":1,"phase":"Running","reason":"attempt
      1 was submitted; revision waiting-lt:3 waits for Workflow at-rest/drain-waiting-47431b4a-lt-2","resource":{"apiVersion":"argoproj.io/v1alpha1","kind":"Workflow","namespace":"at-rest","name":"drain-waiting-47431b4a-lt-2","uid":"ee122cc3-dedf-47d1-b3b8-a6052d92656d"},"startedAt":"2027-01-02T13:09:09.995198Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:10Z"
  name: waiting
  namespace: at-rest
  uid: d40ef141-fd6d-4099-82e1-98892d7bd053
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: workflows.argoproj.io
      maxRetries: 3
      spec: |
        apiVersion: argoproj.io/v1alpha1
        kind: Workflow
        metadata:
          generateName: drain-{{ .InstanceGroup.Name }}-
        spec:
          workflowTemplateRef: {name: drain}
          arguments:
            parameters: [{name: image, value: {{ .Object.spec.eks.configuration.image | quote }} }]
      statusFailureString: Failed
      statusJSONPath: .status.phase
      statusSuccessString: Succeeded
    type: crd
status:
  activeLaunchTemplateName: waiting-lt
  activeScalingGroupName: test-at-rest-waiting
  currentState: Locked
  latestTemplateVersion: "3"
---
apiVersion: v1
data:
  image: v1
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  name: baseline
  namespace: at-rest
  uid: e1c3f505-57ad-41e6-ad07-159c2dd894f2
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:12Z"
  name: cancelled
  namespace: at-rest
  uid: 1d7a98d4-f597-4d6e-b576-67af87361145
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:12Z"
  name: failed
  namespace: at-rest
  uid: 0fa7f02e-246c-479f-8067-1fb96e56377b
---
apiVersion: v1
data:
  image: v1
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:11Z"
  name: requested
  namespace: at-rest
  uid: 0f6ea928-45e5-427e-97d0-dcbe03422b14
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:13Z"
  name: retrying
  namespace: at-rest
  uid: 2ad097af-0f1c-4589-a8f5-27cb5779c957
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  name: running
  namespace: at-rest
  uid: 3938decc-bc99-4584-a587-03839ba5f218
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:10Z"
  name: succeeded
  namespace: at-rest
  uid: f93f8dd2-1282-4f65-8f78-8ce01115fb1a
---
apiVersion: v1
data:
  image: v3
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  name: waiting
  namespace: at-rest
  uid: b47d9b1c-12cf-4d42-a970-9c6de8d659af
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:revision: {}
        f:source: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:09Z"
  name: baseline
  namespace: at-rest
  uid: 1e569063-1701-48f9-9645-7ba9d0682fae
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: baseline
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  observedGeneration: 1
  ownerUID: 1e569063-1701-48f9-9645-7ba9d0682fae
  phase: Baseline
  reason: the first revision seen does not run
  revision: v1
  source: ca414615
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:endedAt: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:13Z"
  name: cancelled
  namespace: at-rest
  uid: 05c7ea20-f27a-4256-a0aa-ff77a862e57c
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: cancelled
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:12Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  endedAt: "2027-01-02T13:09:13.165032Z"
  observedGeneration: 1
  ownerUID: 05c7ea20-f27a-4256-a0aa-ff77a862e57c
  phase: Cancelled
  reason: attempt 1 was deleted before it ended
  resource:
    apiVersion: batch/v1
    kind: Job
    name: cancelled-a7b7c851-729e23ad
    namespace: at-rest
    uid: a5ac8aef-7769-487f-8387-4eb77071f2d0
  revision: v2
  run: 1
  source: d368b074
  startedAt: "2027-01-02T13:09:13.091790Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:endedAt: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:12Z"
  name: failed
  namespace: at-rest
  uid: b3dcf925-3aa7-4d05-80dd-5244e721f362
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 0
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: failed
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:12Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  endedAt: "2027-01-02T13:09:12.788160Z"
  observedGeneration: 1
  ownerUID: b3dcf925-3aa7-4d05-80dd-5244e721f362
  phase: Failed
  reason: attempt 1 failed, and no retries are left
  resource:
    apiVersion: batch/v1
    kind: Job
    name: failed-f6b0e73c-729e23ad
    namespace: at-rest
    uid: fbfb0d77-dee5-4253-b3a9-45b240ddd573
  revision: v2
  run: 1
  source: 6783e2ff
  startedAt: "2027-01-02T13:09:12.661977Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  annotations:
    fleetops.dev/run-request: once
  creationTimestamp: "2027-01-02T13:09:11Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:endedAt: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:request: {}
        f:requested: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:12Z"
  name: requested
  namespace: at-rest
  uid: f45f1094-7e46-4e90-ada3-de8e2e2078b1
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: requested
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:11Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  endedAt: "2027-01-02T13:09:12.160788Z"
  observedGeneration: 1
  ownerUID: f45f1094-7e46-4e90-ada3-de8e2e2078b1
  phase: Succeeded
  reason: attempt 1 succeeded
  request: once
  requested: true
  resource:
    apiVersion: batch/v1
    kind: Job
    name: requested-99f6b5aa-ecef3fd0
    namespace: at-rest
    uid: 3c4754ba-2154-402e-8dab-ba409049ad8e
  revision: v1
  run: 1
  source: ac4f5054
  startedAt: "2027-01-02T13:09:11.997292Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:retryAt: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:13Z"
  name: retrying
  namespace: at-rest
  uid: 92672094-820c-4b1b-ab47-dd9dda8ae78d
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: retrying
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:13Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  observedGeneration: 1
  ownerUID: 92672094-820c-4b1b-ab47-dd9dda8ae78d
  phase: Retrying
  reason: attempt 1 failed, and the next follows after 5m0s
  resource:
    apiVersion: batch/v1
    kind: Job
    name: retrying-44e245f9-729e23ad
    namespace: at-rest
    uid: 9fa7c4bb-20af-4fb1-a80f-b7fd6ca6376e
  retryAt: "2027-01-02T13:14:13.470940Z"
  revision: v2
  run: 1
  source: 567af5db
  startedAt: "2027-01-02T13:09:13.381629Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:09Z"
  name: running
  namespace: at-rest
  uid: 78bf201a-1f95-4c98-9617-2f9029cc4355
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: running
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  observedGeneration: 1
  ownerUID: 78bf201a-1f95-4c98-9617-2f9029cc4355
  phase: Running
  reason: attempt 1 was submitted
  resource:
    apiVersion: batch/v1
    kind: Job
    name: running-e708c836-729e23ad
    namespace: at-rest
    uid: 5a17eb74-ee2b-4831-ab47-9340aba7beb1
  revision: v2
  run: 1
  source: 89aca6c2
  startedAt: "2027-01-02T13:09:09.740352Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:endedAt: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:11Z"
  name: succeeded
  namespace: at-rest
  uid: c7c4bc56-1744-44f3-a8f5-9be12216af68
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: succeeded
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:10Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  endedAt: "2027-01-02T13:09:11.094226Z"
  observedGeneration: 1
  ownerUID: c7c4bc56-1744-44f3-a8f5-9be12216af68
  phase: Succeeded
  reason: attempt 1 succeeded
  resource:
    apiVersion: batch/v1
    kind: Job
    name: succeeded-a8ca58ce-729e23ad
    namespace: at-rest
    uid: ed6bea01-6587-41ea-8eae-bda40c4b6345
  revision: v2
  run: 1
  source: b6242450
  startedAt: "2027-01-02T13:09:10.776115Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:09Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
          f:uid: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:10Z"
  name: waiting
  namespace: at-rest
  uid: c0b8be7a-bfed-4657-8ecc-8975dc89202c
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: waiting
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:09Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  observedGeneration: 1
  ownerUID: c0b8be7a-bfed-4657-8ecc-8975dc89202c
  phase: Running
  reason: attempt 1 was submitted; revision v3 waits for Job at-rest/waiting-02b6f435-729e23ad
  resource:
    apiVersion: batch/v1
    kind: Job
    name: waiting-02b6f435-729e23ad
    namespace: at-rest
    uid: 67d84cc6-ebad-40be-bbaf-9cea9f62d9d9
  revision: v2
  run: 1
  source: 87da03e2
  startedAt: "2027-01-02T13:09:10.120468Z"
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","path":".status.currentStatus","success":["completed"],"failure":["error"]}'
    fleetops.dev/owner: InstanceGroup/at-rest/failed
    fleetops.dev/revision: failed-lt:2
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-at-rest-failed
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: de376ee0-54a2-42bb-9b81-8c6df102e7dc
  managedFields:
  - apiVersion: upgrademgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        .: {}
        f:asgName: {}
        f:strategy:
          .: {}
          f:maxUnavailable: {}
          f:mode: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: failed-72edcf32-lt-2
  namespace: at-rest
  uid: 5c9475a0-4e4c-4755-8939-b2a013bf0db3
spec:
  asgName: test-at-rest-failed
  strategy:
    maxUnavailable: 2
    mode: eager
status:
  currentStatus: error
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","path":".status.currentStatus","success":["completed"],"failure":["error"]}'
    fleetops.dev/owner: InstanceGroup/at-rest/requested
    fleetops.dev/revision: requested-lt:1
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-at-rest-requested
  creationTimestamp: "2027-01-02T13:09:11Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: 6cad1762-5923-4281-8fe9-c0200577128f
  managedFields:
  - apiVersion: upgrademgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        .: {}
        f:asgName: {}
        f:strategy:
          .: {}
          f:maxUnavailable: {}
          f:mode: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: requested-1dab8e3a-lt-1
  namespace: at-rest
  uid: 98178b08-4b21-4364-99af-3d9d36892f30
spec:
  asgName: test-at-rest-requested
  strategy:
    maxUnavailable: 2
    mode: eager
status:
  currentStatus: completed
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","path":".status.currentStatus","success":["completed"],"failure":["error"]}'
    fleetops.dev/owner: InstanceGroup/at-rest/retrying
    fleetops.dev/revision: retrying-lt:2
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-at-rest-retrying
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: 392d1462-3cad-4364-9b1d-bb7609552019
  managedFields:
  - apiVersion: upgrademgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        .: {}
        f:asgName: {}
        f:strategy:
          .: {}
          f:maxUnavailable: {}
          f:mode: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: retrying-a7ac7f13-lt-2
  namespace: at-rest
  uid: a173fc99-55dd-4f14-9f35-763a8dcffc69
spec:
  asgName: test-at-rest-retrying
  strategy:
    maxUnavailable: 2
    mode: eager
status:
  currentStatus: error
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","path":".status.currentStatus","success":["completed"],"failure":["error"]}'
    fleetops.dev/owner: InstanceGroup/at-rest/running
    fleetops.dev/revision: running-lt:2
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-at-rest-running
  creationTimestamp: "2027-01-02T13:09:09Z"
  finalizers:
  - fleetops.dev/outcome
  generation: 1
  labels:
    fleetops.dev/owner-uid: 4fa9c6cd-9894-48bb-9f84-05edd9d296cd
  managedFields:
  - apiVersion: upgrademgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:finalizers:
          .: {}
          v:"fleetops.dev/outcome": {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        .: {}
        f:asgName: {}
        f:strategy:
          .: {}
          f:maxUnavailable: {}
          f:mode: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: running-443a61c2-lt-2
  namespace: at-rest
  uid: ea5a50e1-7a74-4e5e-b79f-345a33ecfd8d
spec:
  asgName: test-at-rest-running
  strategy:
    maxUnavailable: 2
    mode: eager
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","path":".status.currentStatus","success":["completed"],"failure":["error"]}'
    fleetops.dev/owner: InstanceGroup/at-rest/succeeded
    fleetops.dev/revision: succeeded-lt:2
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-at-rest-succeeded
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: a5ed90bb-a175-4e22-9bff-71010acd4c64
  managedFields:
  - apiVersion: upgrademgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        .: {}
        f:asgName: {}
        f:strategy:
          .: {}
          f:maxUnavailable: {}
          f:mode: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:10Z"
  name: succeeded-7b61fa93-lt-2
  namespace: at-rest
  uid: bbf4c91f-3eb2-4077-b66e-813968734a9e
spec:
  asgName: test-at-rest-succeeded
  strategy:
    maxUnavailable: 2
    mode: eager
status:
  currentStatus: completed
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"argoproj.io/v1alpha1","path":".status.phase","success":["Succeeded"],"failure":["Failed"]}'
    fleetops.dev/owner: InstanceGroup/at-rest/waiting
    fleetops.dev/revision: waiting-lt:2
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-at-rest-waiting
  creationTimestamp: "2027-01-02T13:09:10Z"
  finalizers:
  - fleetops.dev/outcome
  generation: 1
  labels:
    fleetops.dev/owner-uid: d40ef141-fd6d-4099-82e1-98892d7bd053
  managedFields:
  - apiVersion: argoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:finalizers:
          .: {}
          v:"fleetops.dev/outcome": {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:10Z"
  name: drain-waiting-47431b4a-lt-2
  namespace: at-rest
  uid: ee122cc3-dedf-47d1-b3b8-a6052d92656d
spec:
  arguments:
    parameters:
    - name: image
      value: ami-0abc
  workflowTemplateRef:
    name: drain
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/at-rest/failed
    fleetops.dev/revision: v2
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: b3dcf925-3aa7-4d05-80dd-5244e721f362
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: failed-f6b0e73c-729e23ad
  namespace: at-rest
  uid: fbfb0d77-dee5-4253-b3a9-45b240ddd573
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: fbfb0d77-dee5-4253-b3a9-45b240ddd573
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: fbfb0d77-dee5-4253-b3a9-45b240ddd573
        batch.kubernetes.io/job-name: failed-f6b0e73c-729e23ad
        controller-uid: fbfb0d77-dee5-4253-b3a9-45b240ddd573
        job-name: failed-f6b0e73c-729e23ad
    spec:
      containers:
      - args:
        - v2
        - failed
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: FailureTarget
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: Failed
  startTime: "2026-03-01T12:00:00Z"
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/at-rest/requested
    fleetops.dev/revision: v1
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:12Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: f45f1094-7e46-4e90-ada3-de8e2e2078b1
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:12Z"
  name: requested-99f6b5aa-ecef3fd0
  namespace: at-rest
  uid: 3c4754ba-2154-402e-8dab-ba409049ad8e
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 3c4754ba-2154-402e-8dab-ba409049ad8e
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 3c4754ba-2154-402e-8dab-ba409049ad8e
        batch.kubernetes.io/job-name: requested-99f6b5aa-ecef3fd0
        controller-uid: 3c4754ba-2154-402e-8dab-ba409049ad8e
        job-name: requested-99f6b5aa-ecef3fd0
    spec:
      containers:
      - args:
        - v1
        - requested
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-03-01T12:00:00Z"
  conditions:
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: Complete
  startTime: "2026-03-01T12:00:00Z"
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/at-rest/retrying
    fleetops.dev/revision: v2
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: 92672094-820c-4b1b-ab47-dd9dda8ae78d
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: retrying-44e245f9-729e23ad
  namespace: at-rest
  uid: 9fa7c4bb-20af-4fb1-a80f-b7fd6ca6376e
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 9fa7c4bb-20af-4fb1-a80f-b7fd6ca6376e
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 9fa7c4bb-20af-4fb1-a80f-b7fd6ca6376e
        batch.kubernetes.io/job-name: retrying-44e245f9-729e23ad
        controller-uid: 9fa7c4bb-20af-4fb1-a80f-b7fd6ca6376e
        job-name: retrying-44e245f9-729e23ad
    spec:
      containers:
      - args:
        - v2
        - retrying
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: FailureTarget
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: Failed
  startTime: "2026-03-01T12:00:00Z"
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/at-rest/running
    fleetops.dev/revision: v2
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:09Z"
  finalizers:
  - fleetops.dev/outcome
  generation: 1
  labels:
    fleetops.dev/owner-uid: 78bf201a-1f95-4c98-9617-2f9029cc4355
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:finalizers:
          .: {}
          v:"fleetops.dev/outcome": {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:09Z"
  name: running-e708c836-729e23ad
  namespace: at-rest
  uid: 5a17eb74-ee2b-4831-ab47-9340aba7beb1
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 5a17eb74-ee2b-4831-ab47-9340aba7beb1
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 5a17eb74-ee2b-4831-ab47-9340aba7beb1
        batch.kubernetes.io/job-name: running-e708c836-729e23ad
        controller-uid: 5a17eb74-ee2b-4831-ab47-9340aba7beb1
        job-name: running-e708c836-729e23ad
    spec:
      containers:
      - args:
        - v2
        - running
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/at-rest/succeeded
    fleetops.dev/revision: v2
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:10Z"
  generation: 1
  labels:
    fleetops.dev/owner-uid: c7c4bc56-1744-44f3-a8f5-9be12216af68
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:10Z"
  name: succeeded-a8ca58ce-729e23ad
  namespace: at-rest
  uid: ed6bea01-6587-41ea-8eae-bda40c4b6345
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: ed6bea01-6587-41ea-8eae-bda40c4b6345
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: ed6bea01-6587-41ea-8eae-bda40c4b6345
        batch.kubernetes.io/job-name: succeeded-a8ca58ce-729e23ad
        controller-uid: ed6bea01-6587-41ea-8eae-bda40c4b6345
        job-name: succeeded-a8ca58ce-729e23ad
    spec:
      containers:
      - args:
        - v2
        - succeeded
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-03-01T12:00:00Z"
  conditions:
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: Complete
  startTime: "2026-03-01T12:00:00Z"
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/at-rest/waiting
    fleetops.dev/revision: v2
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:10Z"
  finalizers:
  - fleetops.dev/outcome
  generation: 1
  labels:
    fleetops.dev/owner-uid: c0b8be7a-bfed-4657-8ecc-8975dc89202c
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:finalizers:
          .: {}
          v:"fleetops.dev/outcome": {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:10Z"
  name: waiting-02b6f435-729e23ad
  namespace: at-rest
  uid: 67d84cc6-ebad-40be-bbaf-9cea9f62d9d9
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 67d84cc6-ebad-40be-bbaf-9cea9f62d9d9
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 67d84cc6-ebad-40be-bbaf-9cea9f62d9d9
        batch.kubernetes.io/job-name: waiting-02b6f435-729e23ad
        controller-uid: 67d84cc6-ebad-40be-bbaf-9cea9f62d9d9
        job-name: waiting-02b6f435-729e23ad
    spec:
      containers:
      - args:
        - v2
        - waiting
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"39611f2f-3335-4e6d-915f-f81eabfa6d86","revision":"named-lt:2","run":1,"attempt":1,"phase":"Pending","reason":"attempt
      1 is being submitted","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"mid-step","name":"named-743850d7-lt-2"},"startedAt":"2027-01-02T13:09:13.593944Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: named
  namespace: mid-step
  uid: 39611f2f-3335-4e6d-915f-f81eabfa6d86
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: named-lt
  activeScalingGroupName: test-mid-step-named
  currentState: Locked
  latestTemplateVersion: "2"
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  annotations:
    fleetops.dev/crd-upgrade: enabled
    fleetops.dev/upgrade-state: '{"ownerUID":"38495637-be06-4826-b7eb-cfc0b54019a2","revision":"submitted-lt:2","run":1,"attempt":1,"phase":"Pending","reason":"attempt
      1 is being submitted","resource":{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","kind":"RollingUpgrade","namespace":"mid-step","name":"submitted-74319fb4-lt-2"},"startedAt":"2027-01-02T13:09:13.771352Z"}'
    instancemgr.keikoproj.io/lock-upgrades: "true"
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  managedFields:
  - apiVersion: instancemgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetops.dev/upgrade-state: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: submitted
  namespace: mid-step
  uid: 38495637-be06-4826-b7eb-cfc0b54019a2
spec:
  eks:
    configuration:
      clusterName: test
      image: ami-0abc
      instanceType: m6i.large
      keyPairName: operators
      securityGroups:
      - sg-0a
      subnets:
      - subnet-0a
      - subnet-0b
      - subnet-0c
    maxSize: 6
    minSize: 2
  provisioner: eks
  strategy:
    crd:
      concurrencyPolicy: forbid
      crdName: rollingupgrades
      maxRetries: 3
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy: {mode: eager, maxUnavailable: {{ .InstanceGroup.Spec.EKSSpec.MinSize }} }
      statusFailureString: error
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
    type: crd
status:
  activeLaunchTemplateName: submitted-lt
  activeScalingGroupName: test-mid-step-submitted
  currentState: Locked
  latestTemplateVersion: "2"
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:13Z"
  name: named
  namespace: mid-step
  uid: e8d0c12e-be54-4e0e-a2c9-6cfef12c427b
---
apiVersion: v1
data:
  image: v2
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T13:09:13Z"
  name: submitted
  namespace: mid-step
  uid: 2b99f958-cb7d-470f-96fb-7451f425104f
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:13Z"
  name: named
  namespace: mid-step
  uid: 13af053d-6fa8-494a-8c3f-1b892070938a
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: named
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:13Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  observedGeneration: 1
  ownerUID: 13af053d-6fa8-494a-8c3f-1b892070938a
  phase: Pending
  reason: attempt 1 is being submitted
  resource:
    apiVersion: batch/v1
    kind: Job
    name: named-971d23a0-729e23ad
    namespace: mid-step
  revision: v2
  run: 1
  source: 73b8a46b
  startedAt: "2027-01-02T13:09:13.639436Z"
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata:
  creationTimestamp: "2027-01-02T13:09:13Z"
  generation: 1
  managedFields:
  - apiVersion: fleetops.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:attempt: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:ownerUID: {}
        f:phase: {}
        f:reason: {}
        f:resource:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:revision: {}
        f:run: {}
        f:source: {}
        f:startedAt: {}
    manager: crd-upgrade
    operation: Update
    subresource: status
    time: "2027-01-02T13:09:13Z"
  name: submitted
  namespace: mid-step
  uid: ea321d2e-056d-45f1-b8a6-7e4c9566472f
spec:
  concurrencyPolicy: Forbid
  failureValues:
  - Failed
  maxRetries: 3
  serviceAccountName: runner
  source:
    apiVersion: v1
    kind: ConfigMap
    name: submitted
    revisionPath: .data.image
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues:
  - Complete
  suspend: false
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: rotate, image: busybox, args: [{{ .Revision | quote }}, {{ .Source.metadata.name }}]}]
status:
  attempt: 1
  conditions:
  - lastTransitionTime: "2027-01-02T13:09:13Z"
    message: each new revision starts one run
    observedGeneration: 1
    reason: Watching
    status: "True"
    type: Ready
  observedGeneration: 1
  ownerUID: ea321d2e-056d-45f1-b8a6-7e4c9566472f
  phase: Pending
  reason: attempt 1 is being submitted
  resource:
    apiVersion: batch/v1
    kind: Job
    name: submitted-d148a5d9-729e23ad
    namespace: mid-step
  revision: v2
  run: 1
  source: 00d17082
  startedAt: "2027-01-02T13:09:13.808034Z"
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  annotations:
    app.kubernetes.io/managed-by: instance-manager
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"upgrademgr.keikoproj.io/v1alpha1","path":".status.currentStatus","success":["completed"],"failure":["error"]}'
    fleetops.dev/owner: InstanceGroup/mid-step/submitted
    fleetops.dev/revision: submitted-lt:2
    fleetops.dev/run: "1"
    instancemgr.keikoproj.io/upgrade-scope: test-mid-step-submitted
  creationTimestamp: "2027-01-02T13:09:13Z"
  finalizers:
  - fleetops.dev/outcome
  generation: 1
  labels:
    fleetops.dev/owner-uid: 38495637-be06-4826-b7eb-cfc0b54019a2
  managedFields:
  - apiVersion: upgrademgr.keikoproj.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
          f:instancemgr.keikoproj.io/upgrade-scope: {}
        f:finalizers:
          .: {}
          v:"fleetops.dev/outcome": {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        .: {}
        f:asgName: {}
        f:strategy:
          .: {}
          f:maxUnavailable: {}
          f:mode: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: submitted-74319fb4-lt-2
  namespace: mid-step
  uid: dbcd4573-37fd-43a9-8bfc-675d49930615
spec:
  asgName: test-mid-step-submitted
  strategy:
    maxUnavailable: 2
    mode: eager
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    fleetops.dev/attempt: "1"
    fleetops.dev/outcome-rule: '{"apiVersion":"batch/v1","path":".status.conditions[?(@.status==\"True\")].type","success":["Complete"],"failure":["Failed"]}'
    fleetops.dev/owner: UpgradeTrigger/mid-step/submitted
    fleetops.dev/revision: v2
    fleetops.dev/run: "1"
  creationTimestamp: "2027-01-02T13:09:13Z"
  finalizers:
  - fleetops.dev/outcome
  generation: 1
  labels:
    fleetops.dev/owner-uid: ea321d2e-056d-45f1-b8a6-7e4c9566472f
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetops.dev/attempt: {}
          f:fleetops.dev/outcome-rule: {}
          f:fleetops.dev/owner: {}
          f:fleetops.dev/revision: {}
          f:fleetops.dev/run: {}
        f:finalizers:
          .: {}
          v:"fleetops.dev/outcome": {}
        f:labels:
          .: {}
          f:fleetops.dev/owner-uid: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"rotate"}:
                .: {}
                f:args: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: crd-upgrade
    operation: Update
    time: "2027-01-02T13:09:13Z"
  name: submitted-d148a5d9-729e23ad
  namespace: mid-step
  uid: 73bdb33c-cdaf-4b9c-bf75-21f58ca07501
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 73bdb33c-cdaf-4b9c-bf75-21f58ca07501
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 73bdb33c-cdaf-4b9c-bf75-21f58ca07501
        batch.kubernetes.io/job-name: submitted-d148a5d9-729e23ad
        controller-uid: 73bdb33c-cdaf-4b9c-bf75-21f58ca07501
        job-name: submitted-d148a5d9-729e23ad
    spec:
      containers:
      - args:
        - v2
        - submitted
        image: busybox
        imagePullPolicy: Always
        name: rotate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
