---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
  name: upgraderollouts.fleetops.dev
spec:
  group: fleetops.dev
  names:
    kind: UpgradeRollout
    listKind: UpgradeRolloutList
    plural: upgraderollouts
    singular: upgraderollout
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.revision
      name: Revision
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.stage
      name: Stage
      type: string
    - jsonPath: .status.progress
      name: Done
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: UpgradeRollout takes a fleet to a revision, stage by stage, and
          stops when things go wrong.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says what to change, in which order, and when to stop.
            properties:
              approved:
                additionalProperties:
                  type: string
                description: approved holds, by the name of a stage, the revision
                  that it may start.
                type: object
              doneWhen:
                description: doneWhen is a CEL expression over target and revision
                  that says when a patch has taken effect.
                maxLength: 4096
                type: string
              failedWhen:
                description: failedWhen is a CEL expression that fails the run of
                  a patched target.
                maxLength: 4096
                type: string
              healthyWhen:
                description: healthyWhen is a CEL expression that must hold before
                  a target starts, and before its run succeeds.
                maxLength: 4096
                type: string
              maxFailures:
                description: maxFailures is how many targets may fail before the rollout
                  halts.
                format: int32
                minimum: 0
                type: integer
              patch:
                description: patch is a Go template of a merge patch for each target.
                  It sees .Target and .Revision.
                maxLength: 262144
                type: string
              revision:
                description: revision is what the fleet is taken to. It goes with
                  patch or submit. Changing it begins again at the first stage.
                maxLength: 256
                type: string
              serviceAccountName:
                description: serviceAccountName is an account in this namespace that
                  must be allowed to patch the targets and to create what is submitted.
                maxLength: 253
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                type: string
              stages:
                description: stages run in order. A target is in the first that selects
                  it. With none there is one stage for all.
                items:
                  description: RolloutStage is a part of the fleet that ends before
                    the next part starts.
                  properties:
                    approval:
                      description: approval makes the stage wait until approved holds
                        the revision under its name.
                      type: boolean
                    maxParallel:
                      anyOf:
                      - type: integer
                      - type: string
                      description: 'maxParallel is how many runs may be unfinished:
                        a number, or a percentage of the stage. It is 1 by default.'
                      x-kubernetes-int-or-string: true
                    name:
                      description: name identifies the stage in approved and in the
                        status.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    selector:
                      description: selector selects the stage's targets by label.
                        Without it, the stage takes the rest.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    soak:
                      description: soak is how long to wait after the stage has ended,
                        such as 2h.
                      maxLength: 32
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              submit:
                description: submit creates one resource for each target, in place
                  of a patch.
                properties:
                  failureValues:
                    description: failureValues are the values at statusPath that mean
                      failure. Case is ignored.
                    items:
                      maxLength: 256
                      minLength: 1
                      type: string
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  maxRetries:
                    default: 3
                    description: maxRetries is how often a failed attempt is repeated.
                      -1 repeats it until the timeout.
                    format: int32
                    minimum: -1
                    type: integer
                  statusPath:
                    description: 'statusPath is where the resource shows its result:
                      keys joined by dots, or kubectl JSONPath without braces.'
                    maxLength: 512
                    minLength: 1
                    type: string
                  successValues:
                    description: successValues are the values at statusPath that mean
                      success. Case is ignored.
                    items:
                      maxLength: 256
                      minLength: 1
                      type: string
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  template:
                    description: template is a Go template of the resource. It sees
                      .Target and .Revision.
                    maxLength: 262144
                    minLength: 1
                    type: string
                required:
                - failureValues
                - statusPath
                - successValues
                - template
                type: object
              suspend:
                description: suspend stops new starts. Runs under way are still followed.
                type: boolean
              targets:
                description: targets selects the fleet.
                properties:
                  apiVersion:
                    description: apiVersion is the targets' group and version.
                    maxLength: 317
                    pattern: ^([a-z0-9.-]+/)?[a-z0-9]+$
                    type: string
                  kind:
                    description: kind is the targets' kind. Unless it is InstanceGroup
                      or UpgradeTrigger, the operator's --allowed-targets must list
                      its resource.
                    maxLength: 63
                    minLength: 1
                    type: string
                  namespaceSelector:
                    description: namespaceSelector selects the targets' namespaces
                      by label. Without it, they are in the rollout's own.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  selector:
                    description: selector selects targets by label. Without it, all
                      are selected.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                required:
                - apiVersion
                - kind
                type: object
              timeout:
                description: timeout fails a run that has no outcome by then. It is
                  1h by default.
                maxLength: 32
                type: string
              windows:
                description: 'windows say when runs may start: inside an Allow window,
                  if there is any, and outside every Deny window.'
                items:
                  description: RolloutWindow is a recurring period.
                  properties:
                    duration:
                      description: duration is how long the window stays open, such
                        as 6h.
                      maxLength: 32
                      type: string
                    kind:
                      description: kind says whether runs may start in the window.
                      enum:
                      - Allow
                      - Deny
                      type: string
                    schedule:
                      description: schedule says when the window opens, as the five
                        fields of cron.
                      maxLength: 256
                      type: string
                    timeZone:
                      description: timeZone is an IANA name, and UTC by default. A
                        target's annotation fleetops.dev/time-zone replaces it.
                      maxLength: 64
                      type: string
                  required:
                  - duration
                  - kind
                  - schedule
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
            required:
            - serviceAccountName
            - targets
            type: object
          status:
            default:
              observedGeneration: 0
            description: status says how far the revision has come.
            properties:
              conditions:
                description: conditions holds Ready, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              excusedFailures:
                description: excusedFailures counts the failed targets that are skipped,
                  or that have a newer run of their own due. A rise ends a halt.
                format: int32
                type: integer
              failed:
                description: failed lists the first targets whose runs have failed.
                items:
                  description: TargetNote says what is going on with one target.
                  properties:
                    cause:
                      description: cause says why it has failed, or what it waits
                        for.
                      type: string
                    deadline:
                      description: deadline is when a run times out.
                      format: date-time
                      type: string
                    target:
                      description: target is NAMESPACE/NAME, or the name of a cluster-scoped
                        target.
                      type: string
                  required:
                  - target
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              history:
                description: history holds the last ten revisions, the current one
                  first.
                items:
                  description: RevisionResult is what became of one revision.
                  properties:
                    endedAt:
                      description: endedAt is when it got its result.
                      format: date-time
                      type: string
                    result:
                      description: result is Succeeded, Halted or Superseded, and
                        absent while the revision is under way.
                      type: string
                    revision:
                      description: revision is the revision, or the number of the
                        wave.
                      type: string
                    startedAt:
                      description: startedAt is when the rollout first saw it.
                      format: date-time
                      type: string
                  required:
                  - revision
                  - startedAt
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              message:
                description: message says the same in a sentence.
                type: string
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status is about.
                format: int64
                type: integer
              observedRequest:
                description: observedRequest is the run-request token that this status
                  is about.
                type: string
              phase:
                description: phase says what the rollout is doing.
                enum:
                - Idle
                - Waiting
                - Progressing
                - Halted
                - Succeeded
                type: string
              places:
                additionalProperties:
                  type: string
                description: places are the targets that count against maxParallel,
                  each with the resourceVersion that its start was allowed on.
                type: object
              progress:
                description: progress is the number of targets that have succeeded,
                  out of those that are staged and not skipped.
                type: string
              reason:
                description: reason says in one word why, or what the rollout waits
                  for.
                type: string
              revision:
                description: revision is the one being rolled out, or the number of
                  the wave.
                type: string
              running:
                description: running lists the first targets whose runs are unfinished.
                items:
                  description: TargetNote says what is going on with one target.
                  properties:
                    cause:
                      description: cause says why it has failed, or what it waits
                        for.
                      type: string
                    deadline:
                      description: deadline is when a run times out.
                      format: date-time
                      type: string
                    target:
                      description: target is NAMESPACE/NAME, or the name of a cluster-scoped
                        target.
                      type: string
                  required:
                  - target
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              sequence:
                description: sequence rises with each change of revision. It tells
                  a return to a revision from the first visit.
                format: int64
                type: integer
              stage:
                description: stage is the first that has not ended and soaked.
                type: string
              stages:
                description: stages counts the targets of each stage.
                items:
                  description: StageStatus counts the targets of a stage.
                  properties:
                    endedAt:
                      description: endedAt is when the stage's soak began.
                      format: date-time
                      type: string
                    failed:
                      description: failed have a failed run.
                      format: int32
                      type: integer
                    name:
                      description: name is the stage's.
                      type: string
                    pending:
                      description: pending have not started.
                      format: int32
                      type: integer
                    running:
                      description: running have an unfinished run.
                      format: int32
                      type: integer
                    skipped:
                      description: skipped have the annotation fleetops.dev/rollout-skip.
                      format: int32
                      type: integer
                    succeeded:
                      description: succeeded have ended well, or needed no run.
                      format: int32
                      type: integer
                    total:
                      description: total is the sum of pending, running, succeeded,
                        failed and skipped.
                      format: int32
                      type: integer
                    unhealthy:
                      description: unhealthy are those of succeeded for which healthyWhen
                        does not hold.
                      format: int32
                      type: integer
                  required:
                  - failed
                  - name
                  - pending
                  - running
                  - skipped
                  - succeeded
                  - total
                  - unhealthy
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unstaged:
                description: unstaged counts the selected targets that are in no stage.
                format: int32
                type: integer
              waiting:
                description: waiting lists the first targets that cannot start, or
                  that have finished and are unhealthy.
                items:
                  description: TargetNote says what is going on with one target.
                  properties:
                    cause:
                      description: cause says why it has failed, or what it waits
                        for.
                      type: string
                    deadline:
                      description: deadline is when a run times out.
                      format: date-time
                      type: string
                    target:
                      description: target is NAMESPACE/NAME, or the name of a cluster-scoped
                        target.
                      type: string
                  required:
                  - target
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              waitingUntil:
                description: waitingUntil is when the wait ends, if that is known.
                format: date-time
                type: string
            type: object
        required:
        - metadata
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
