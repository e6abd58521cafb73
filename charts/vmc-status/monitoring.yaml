# Every replica exports the gauges, hence each max.
alerts:
  - alert: VMCUnreachable
    expr: max by (vmc_namespace, vmc) (vmc_status_reachable{job="$job"}) == 0 unless on (vmc_namespace, vmc) vmc_status_info{job="$job", state=~"Pending|Provisioning|Deleting"}
    for: 10m
    severity: warning
    summary: "Cluster {{ $labels.vmc_namespace }}/{{ $labels.vmc }} is unreachable."
    description: Its agent's heartbeat has expired, or Cluster API cannot connect to it.
  - alert: VMCFailed
    # An unreachable cluster is unavailable too, and has its own alert.
    expr: >-
      max by (vmc_namespace, vmc) (vmc_status_info{job="$job", state="Failed"}) == 1
      or (max by (vmc_namespace, vmc) (vmc_status_available{job="$job"}) == 0
      unless on (vmc_namespace, vmc) vmc_status_info{job="$job", state=~"Pending|Provisioning|Deleting"}
      unless on (vmc_namespace, vmc) vmc_status_reachable{job="$job"} == 0)
    for: 10m
    severity: warning
    summary: "Cluster {{ $labels.vmc_namespace }}/{{ $labels.vmc }} has failed."
    description: Its Cluster is not available, or is in the phase Failed. The VMC's Available condition has the cause.
  - alert: VMCUnresolved
    expr: max by (vmc_namespace, vmc, reason) (vmc_status_resolved{job="$job", reason!="VersionNotReported"}) == 0
    for: 30m
    severity: warning
    summary: "The status of {{ $labels.vmc_namespace }}/{{ $labels.vmc }} is incomplete: {{ $labels.reason }}."
    description: The VMC's Resolved condition names what is missing or cannot be read.
panels:
  - title: Clusters
    table: true
    queries:
      - expr: max by (vmc_namespace, vmc, state, version, provider) (vmc_status_info{job="$job"})
      - expr: max by (vmc_namespace, vmc) (vmc_status_available{job="$job"})
        legend: available
      - expr: max by (vmc_namespace, vmc) (vmc_status_reachable{job="$job"})
        legend: reachable
      - expr: max by (vmc_namespace, vmc) (vmc_status_upgrading{job="$job"})
        legend: upgrading
  - title: Clusters by state
    unit: short
    queries:
      - expr: count by (state) (max by (vmc_namespace, vmc, state) (vmc_status_info{job="$job"}))
        legend: "{{state}}"
  - title: Clusters by version
    unit: short
    queries:
      - expr: count by (version) (max by (vmc_namespace, vmc, version) (vmc_status_info{job="$job", version!=""}))
        legend: "{{version}}"
  - title: Unreachable clusters
    unit: short
    queries:
      - expr: sum(1 - max by (vmc_namespace, vmc) (vmc_status_reachable{job="$job"}))
        legend: unreachable
  - title: Incomplete statuses
    unit: short
    queries:
      - expr: count by (reason) (max by (vmc_namespace, vmc, reason) (vmc_status_resolved{job="$job"}) == 0)
        legend: "{{reason}}"
  - title: Oldest heartbeats
    unit: s
    queries:
      - expr: topk(10, time() - max by (vmc_namespace, vmc) (vmc_status_heartbeat_timestamp_seconds{job="$job"}))
        legend: "{{vmc_namespace}}/{{vmc}}"
  - title: Version probes
    unit: ops
    queries:
      - expr: sum by (result) (rate(vmc_status_version_probes_total{job="$job"}[$__rate_interval]))
        legend: "{{result}}"
