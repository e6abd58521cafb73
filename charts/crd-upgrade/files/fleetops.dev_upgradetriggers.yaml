---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
  name: upgradetriggers.fleetops.dev
spec:
  group: fleetops.dev
  names:
    kind: UpgradeTrigger
    listKind: UpgradeTriggerList
    plural: upgradetriggers
    singular: upgradetrigger
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.revision
      name: Revision
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.attempt
      name: Attempt
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: UpgradeTrigger submits a resource, once, each time a value in
          another object changes.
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
            description: spec says what to watch and what to submit.
            properties:
              concurrencyPolicy:
                default: Forbid
                description: 'concurrencyPolicy says what a new run does about an
                  unfinished one: Forbid waits for it, Replace deletes it, and Allow
                  runs beside it.'
                enum:
                - Forbid
                - Allow
                - Replace
                type: string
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
                  -1 has no end.
                format: int32
                minimum: -1
                type: integer
              serviceAccountName:
                description: serviceAccountName is an account in this namespace that
                  must be allowed to get the source and to create the resource.
                maxLength: 253
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                type: string
              source:
                description: source is the object that holds the revision. If only
                  its name changes, a different revision is due. Any other change
                  takes a new Baseline and starts nothing.
                properties:
                  apiVersion:
                    description: apiVersion is the source's group and version.
                    maxLength: 317
                    pattern: ^([a-z0-9.-]+/)?[a-z0-9]+$
                    type: string
                  kind:
                    description: kind is the source's kind. The operator's --allowed-sources
                      must list its resource.
                    maxLength: 63
                    minLength: 1
                    type: string
                  name:
                    description: name is the source's name.
                    maxLength: 253
                    pattern: ^[^/%.][^/%]*$
                    type: string
                  revisionPath:
                    description: revisionPath is where the revision is, in the syntax
                      of statusPath. Several values are sorted and joined by "+".
                    maxLength: 512
                    minLength: 1
                    type: string
                required:
                - apiVersion
                - kind
                - name
                - revisionPath
                type: object
                x-kubernetes-validations:
                - message: a Secret cannot be a source
                  rule: '!(self.apiVersion == ''v1'' && self.kind == ''Secret'')'
              statusPath:
                description: 'statusPath is where the submitted resource shows its
                  result: keys joined by dots, or kubectl JSONPath without braces.'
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
              suspend:
                default: false
                description: suspend holds back new attempts. One that has begun is
                  still followed.
                type: boolean
              template:
                description: template is a Go template of the resource to submit.
                  It sees .Source and .Revision.
                maxLength: 262144
                minLength: 1
                type: string
              timeout:
                description: timeout is how long an attempt may take, such as 90m.
                  One with no outcome by then is Failed, and is neither deleted nor
                  retried.
                pattern: ^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+$
                type: string
            required:
            - failureValues
            - serviceAccountName
            - source
            - statusPath
            - successValues
            - template
            type: object
            x-kubernetes-validations:
            - message: successValues and failureValues must have no value in common
              rule: self.successValues.all(s, self.failureValues.all(f, s.lowerAscii()
                != f.lowerAscii()))
          status:
            description: status is the record of the newest run.
            properties:
              attempt:
                description: attempt counts this run's attempts from 1. It is 0 in
                  a Baseline.
                format: int32
                type: integer
              conditions:
                description: conditions holds Ready, which is true while the trigger
                  is valid and its source has a revision, and Succeeded, which is
                  true once the current revision has run well.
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
              earlier:
                description: earlier are this owner's resources that were unfinished
                  when the run or attempt began.
                items:
                  description: Ref names a submitted resource.
                  properties:
                    apiVersion:
                      description: apiVersion is the resource's group and version.
                      type: string
                    kind:
                      description: kind is the resource's kind.
                      type: string
                    name:
                      description: name is the resource's name.
                      type: string
                    namespace:
                      description: namespace is absent for a cluster-scoped kind.
                      type: string
                    uid:
                      description: uid tells the resource from a later one of its
                        name.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              endedAt:
                description: endedAt is when the run ended.
                format: date-time
                type: string
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status is about.
                format: int64
                type: integer
              ownerUID:
                description: ownerUID is the UID of the object that this record was
                  written for. A copy on another object counts for nothing.
                type: string
              phase:
                description: phase is how far the run has come.
                enum:
                - Baseline
                - Pending
                - Running
                - Retrying
                - Succeeded
                - Failed
                - Cancelled
                type: string
              queued:
                description: queued says that a newer run is due, in an owner that
                  has joined a rollout. It is Held while something else is in the
                  way too.
                enum:
                - Ready
                - Held
                type: string
              reason:
                description: reason says why the run is in this phase and, after a
                  semicolon, what is in the way.
                type: string
              request:
                description: request is the last run-request token that was used up.
                type: string
              requested:
                description: requested says that a token asked for this run.
                type: boolean
              resource:
                description: resource is the newest attempt. It has a uid once it
                  is known to exist.
                properties:
                  apiVersion:
                    description: apiVersion is the resource's group and version.
                    type: string
                  kind:
                    description: kind is the resource's kind.
                    type: string
                  name:
                    description: name is the resource's name.
                    type: string
                  namespace:
                    description: namespace is absent for a cluster-scoped kind.
                    type: string
                  uid:
                    description: uid tells the resource from a later one of its name.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
              retryAt:
                description: retryAt is when the next attempt is due.
                format: date-time
                type: string
              revision:
                description: revision is the one that was last run or taken as the
                  Baseline.
                type: string
              run:
                description: run counts this owner's runs from 1. It is 0 before the
                  first.
                format: int32
                type: integer
              source:
                description: source is a hash of spec.source without its name.
                type: string
              startedAt:
                description: startedAt is when the run or the Baseline was first recorded.
                format: date-time
                type: string
              submittedAt:
                description: submittedAt is when the newest attempt was recorded as
                  Running.
                format: date-time
                type: string
              wokenAt:
                description: wokenAt is when the record was last written only to wake
                  instance-manager. Only an InstanceGroup has it.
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
