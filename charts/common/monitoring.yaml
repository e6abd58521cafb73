# Alerts and panels that every chart has, after its own. Their runbooks are in docs/monitoring.md.
alerts:
  - alert: FleetopsOperatorDown
    expr: max by (job) (up{job="$job"}) == 0 or absent(up{job="$job"})
    for: 10m
    severity: critical
    summary: No replica of {{ $labels.job }} can be scraped.
    description: The operator is not running or not ready, or Prometheus cannot reach it.
  - alert: FleetopsNoLeader
    expr: sum by (job) (leader_election_master_status{job="$job"}) == 0
    for: 5m
    severity: critical
    summary: No replica of {{ $labels.job }} holds the Lease.
    description: The replicas are running, but none of them may write.
  - alert: FleetopsReconcileErrors
    controllersOnly: true
    expr: sum by (job, controller) (rate(controller_runtime_reconcile_errors_total{job="$job"}[20m])) > 0
    for: 30m
    severity: warning
    summary: Reconciles of {{ $labels.controller }} keep failing.
    description: The log of {{ $labels.job }} names the object and the cause.
  - alert: FleetopsWatchFailing
    expr: max by (job, kind) (fleetops_watch_failing_seconds{job="$job"}) > 300
    for: 1m
    severity: warning
    summary: The watch of {{ $labels.kind }} has been failing for five minutes.
    description: "{{ $labels.job }} does not see changes to that kind. Its log has the cause."
  - alert: FleetopsNamespaceForbidden
    controllersOnly: true
    expr: max by (job, namespace) (fleetops_namespace_forbidden{job="$job"}) == 1
    for: 5m
    severity: warning
    summary: Namespace {{ $labels.namespace }} is left out, because it cannot be read.
    description: "{{ $labels.job }} serves its other namespaces. This one was deleted, or has lost the chart's Role."
panels:
  - title: Reconciles
    controllersOnly: true
    unit: ops
    queries:
      - expr: sum by (result) (rate(controller_runtime_reconcile_total{job="$job"}[$__rate_interval]))
        legend: "{{result}}"
  - title: Objects waiting
    controllersOnly: true
    queries:
      - expr: sum by (name) (workqueue_depth{job="$job"} unless on (instance) leader_election_master_status{job="$job"} == 0)
        legend: "{{name}}"
  - title: Requests to the API server
    unit: reqps
    queries:
      - expr: sum by (method, code) (rate(rest_client_requests_total{job="$job"}[$__rate_interval]))
        legend: "{{method}} {{code}}"
  - title: Leader
    queries:
      - expr: leader_election_master_status{job="$job"}
        legend: "{{pod}}"
  - title: Memory
    unit: bytes
    queries:
      - expr: process_resident_memory_bytes{job="$job"}
        legend: "{{pod}}"
  - title: CPU cores
    queries:
      - expr: rate(process_cpu_seconds_total{job="$job"}[$__rate_interval])
        legend: "{{pod}}"
