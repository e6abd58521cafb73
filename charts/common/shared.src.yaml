# Number of pods. One holds the Lease, and the others are ready to take over.
# @schema {minimum: 0}
replicaCount: 1
image:
  # The default is the name in the archives of `make images`, and is in no
  # registry. A chart pushed by `make push` names the image pushed with it.
  # @schema {pattern: "^[A-Za-z0-9\\[][^@\\s]*$"}
  repository: localhost/fleetops/OPERATOR
  # Empty is the chart's appVersion.
  # @schema {pattern: "^(\\w[\\w.-]{0,127})?$"}
  tag: ""
  # Pins the image, whatever the tag says.
  # @schema {pattern: "^(sha256:[0-9a-f]{64})?$"}
  digest: ""
  # When the kubelet pulls the image.
  # @schema {enum: [Always, IfNotPresent, Never]}
  pullPolicy: IfNotPresent
# Secrets for pulling the image, each as `name: SECRET`.
# @schema {items: {type: object, required: [name], properties: {name: {type: string}}, additionalProperties: false}}
imagePullSecrets: []
# Requests and limits of the container. GOMEMLIMIT is set to 90% of the memory limit.
# @schema {additionalProperties: false, patternProperties: {"^(requests|limits)$": {type: [object, "null"],
# @schema   additionalProperties: {type: [string, number, "null"], minimum: 0, pattern: "^[0-9]+(\\.[0-9]+)?([mkMGT]|[KMGT]i|e[0-9]+)?$"},
# @schema   properties: {memory: {type: [string, integer, "null"], minimum: 1048576, pattern: "^[0-9]+(\\.[0-9]+)?([kMGT]|[KMGT]i|e[0-9]+)?$"}}}}}
resources:
  requests:
    cpu: 10m
    memory: 64Mi
  limits:
    memory: 256Mi
leaderElection:
  # Write only while holding a Lease.
  enabled: true
  # Namespace of the Lease. Empty is the release's. Releases take turns only if their Leases are in one namespace.
  # @schema {maxLength: 63, pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$"}
  namespace: ""
  # How long a standby waits for a Lease that is not renewed. It must be longer than `renewDeadline`.
  # @schema {pattern: "^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$"}
  leaseDuration: 17s
  # How long a leader may write without having renewed its Lease. A controller then exits.
  # @schema {pattern: "^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$"}
  renewDeadline: 7s
  # Time between two tries to take or renew the Lease. It may be at most half of `renewDeadline`.
  # @schema {pattern: "^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$"}
  retryPeriod: 1.5s
log:
  # `debug`, `info`, `error` or `panic`, or a number above 0 for more detail.
  # @schema {type: [string, integer], pattern: "^(debug|info|error|panic|[1-9][0-9]?)$", minimum: 1, maximum: 99}
  level: info
  # Format of a line.
  # @schema {enum: [json, console]}
  encoder: json
  # Format of the time.
  # @schema {enum: [rfc3339, rfc3339nano, iso8601, epoch, millis, nanos]}
  timeEncoding: rfc3339
  # Lines at this level and above carry a stack trace.
  # @schema {enum: [info, error, panic]}
  stacktraceLevel: panic
  # zap's development mode, which drops no repeated line.
  development: false
metrics:
  # Serve /metrics, behind a Service.
  enabled: true
  # Serve over HTTPS, and only to callers that the API server allows to get /metrics.
  secure: true
  # Port of the container and of the Service.
  # @schema {minimum: 1024, maximum: 65535}
  port: 8443
serviceMonitor:
  # Create a ServiceMonitor, and for secure metrics a token that can only read
  # metrics. Needs the Prometheus Operator's CRDs.
  enabled: false
  # Labels by which your Prometheus selects ServiceMonitors.
  # @schema {additionalProperties: {type: string}}
  labels: {}
  # Time between scrapes.
  # @schema {pattern: "^([0-9]+(ms|s|m|h))+$"}
  interval: 30s
  # More rules for the target's labels. The alerts and the dashboard need `job` left as it is.
  # @schema {items: {type: object}}
  relabelings: []
  # Rules for the scraped series.
  # @schema {items: {type: object}}
  metricRelabelings: []
prometheusRule:
  # Create a PrometheusRule with the alerts. Needs the Prometheus Operator's CRDs.
  enabled: false
  # Labels by which your Prometheus selects PrometheusRules.
  # @schema {additionalProperties: {type: string}}
  labels: {}
  # Labels added to each alert, for routing.
  # @schema {additionalProperties: {type: string}}
  alertLabels: {}
  # Names of alerts to leave out.
  # @schema {items: {type: string}}
  disabledAlerts: []
  # Where your team can read the repository's docs folder. Each runbook link starts with it.
  # @schema {minLength: 1}
  runbookBaseURL: docs
dashboard:
  # Create a ConfigMap with a Grafana dashboard.
  enabled: false
  # Labels by which Grafana's sidecar finds the ConfigMap.
  # @schema {additionalProperties: {type: string}}
  labels:
    grafana_dashboard: "1"
  # Annotations of the ConfigMap, such as the sidecar's folder.
  # @schema {additionalProperties: {type: string}}
  annotations: {}
probes:
  # Port of /healthz and /readyz.
  # @schema {minimum: 1024, maximum: 65535}
  port: 8081
  # Timing of the liveness probe.
  # @schema {additionalProperties: false, patternProperties: {"^((initialDelay|period|timeout)Seconds|failureThreshold)$": {type: integer, minimum: 0}}}
  liveness:
    periodSeconds: 20
    timeoutSeconds: 5
  # Timing of the readiness probe.
  # @schema {additionalProperties: false, patternProperties: {"^((initialDelay|period|timeout)Seconds|(failure|success)Threshold)$": {type: integer, minimum: 0}}}
  readiness:
    periodSeconds: 5
    timeoutSeconds: 3
pprof:
  # Serve /debug/pprof on the pod's loopback address, for `kubectl port-forward`.
  enabled: false
  # Its port.
  # @schema {minimum: 1024, maximum: 65535}
  port: 6060
serviceAccount:
  # Create the operator's ServiceAccount.
  create: true
  # Its name. Empty is the Deployment's.
  # @schema {maxLength: 253, pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"}
  name: ""
  # Its annotations.
  # @schema {additionalProperties: {type: string}}
  annotations: {}
rbac:
  # Create the roles and their bindings.
  create: true
podDisruptionBudget:
  # Create a PodDisruptionBudget.
  enabled: true
  # How many pods, or what percentage, may be evicted at once.
  # @schema {type: [integer, string], minimum: 0, pattern: "^(100|[0-9]{1,2})%$"}
  maxUnavailable: 1
networkPolicy:
  # Create a NetworkPolicy that admits traffic only to the metrics port and any webhook port.
  enabled: false
  # Peers that may reach the metrics port. Empty is all.
  # @schema {items: {type: object}}
  metricsFrom: []
  # Egress rules. They must allow DNS, the API server and whatever else the
  # operator calls. Empty leaves egress open.
  # @schema {items: {type: object}}
  egress: []
# Security context of the pod. It has no user id, so that OpenShift can assign one; the image's is 65532.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
# Security context of the container.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
# Labels that a node must have.
# @schema {additionalProperties: {type: string}}
nodeSelector:
  kubernetes.io/os: linux
# Tolerations of the pods.
# @schema {items: {type: object}}
tolerations: []
# Affinity of the pods.
# @schema {propertyNames: {enum: [nodeAffinity, podAffinity, podAntiAffinity]}}
affinity: {}
# Spread of the pods. A constraint with no labelSelector selects this release's.
# @schema {items: {type: object, required: [maxSkew, topologyKey, whenUnsatisfiable]}}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
# PriorityClass of the pods.
priorityClassName: ""
# Labels added to every object.
# @schema {additionalProperties: {type: string}}
commonLabels: {}
# Annotations of the Deployment.
# @schema {additionalProperties: {type: string}}
deploymentAnnotations: {}
# Labels added to the pods.
# @schema {additionalProperties: {type: string}}
podLabels: {}
# Annotations of the pods.
# @schema {additionalProperties: {type: string}}
podAnnotations: {}
# More arguments, each as `--flag=value`. They come last, and do not change the roles.
# @schema {items: {type: string}}
extraArgs: []
# More environment variables, as in a container's `env`. A GOMEMLIMIT here replaces the chart's.
# @schema {items: {type: object, required: [name], properties: {name: {type: string}, value: {type: string}, valueFrom: {type: object}}, additionalProperties: false}}
extraEnv: []
# More volumes of the pod.
# @schema {items: {type: object, required: [name]}}
extraVolumes: []
# More volume mounts of the container.
# @schema {items: {type: object, required: [name, mountPath]}}
extraVolumeMounts: []
