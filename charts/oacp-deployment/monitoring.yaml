alerts:
  - alert: OACPDeploymentBlocked
    expr: max by (outcome) (fleetops_oacp_cluster_deployments{job="$job",outcome=~"InvalidSpec|Conflict|Failed"}) > 0
    for: 15m
    severity: warning
    summary: "Nothing is written for {{ $value }} ClusterDeployments: {{ $labels.outcome }}."
    description: oacp-deployment list -A names each one, with the field and the fix.
  - alert: OACPDeploymentInstallAtRisk
    expr: max(fleetops_oacp_cluster_deployments{job="$job",outcome="InstallRisk"}) > 0
    for: 15m
    severity: warning
    summary: "{{ $value }} clusters will probably not install as asked."
    description: oacp-deployment list -A gives the causes. Act before installation starts.
  - alert: OACPDeploymentWaiting
    expr: max(fleetops_oacp_cluster_deployments{job="$job",outcome="Waiting"}) > 0
    for: 1h
    severity: info
    summary: "{{ $value }} ClusterDeployments lack their control plane, their Cluster, a CRD or a digest."
    description: oacp-deployment list -A says what each one waits for.
panels:
  - title: ClusterDeployments by outcome
    unit: short
    queries:
      - expr: max by (outcome) (fleetops_oacp_cluster_deployments{job="$job"})
        legend: "{{outcome}}"
  - title: Writes
    unit: ops
    queries:
      - expr: sum by (verb, kind) (rate(fleetops_oacp_writes_total{job="$job"}[$__rate_interval]))
        legend: "{{verb}} {{kind}}"
