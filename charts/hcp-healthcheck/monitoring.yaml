records:
  # One series for each control plane, whichever replica leads.
  - record: namespace_name:hcp_healthcheck_live:max
    expr: max by (job, namespace, name) (hcp_healthcheck_live{job="$job"})
  # The `and` drops a control plane that is gone.
  - record: namespace_name:hcp_healthcheck_live:avg_over_time1w
    expr: >-
      avg_over_time(namespace_name:hcp_healthcheck_live:max{job="$job"}[1w])
      and on (namespace, name) hcp_healthcheck_ready{job="$job"}
alerts:
  - alert: HostedControlPlaneNotReady
    expr: max by (namespace, name) (hcp_healthcheck_ready{job="$job"}) == 0
    for: 45m
    severity: warning
    summary: Control plane {{ $labels.namespace }}/{{ $labels.name }} has not been ready for 45 minutes.
    description: The reason and the message are in its verdict and its Events.
  - alert: HostedAPIServerDown
    expr: max by (namespace, name) (hcp_healthcheck_live{job="$job"}) == 0
    for: 5m
    severity: critical
    summary: The API server of {{ $labels.namespace }}/{{ $labels.name }} does not answer.
    description: At least three probes in a row have failed. The control plane's NotLive Event has the cause.
  - alert: HostedAPIServerCertificateExpiring
    expr: min by (namespace, name) (hcp_healthcheck_certificate_expiry_timestamp_seconds{job="$job"}) - time() < 7 * 86400
    for: 15m
    severity: warning
    summary: The API server certificate of {{ $labels.namespace }}/{{ $labels.name }} expires in less than a week.
    description: Once it or an authority above it has expired, every client that verifies it fails.
  - alert: HostedControlPlaneProbesFailing
    expr: >-
      sum(increase(hcp_healthcheck_probes_total{job="$job", result!="Success"}[10m]))
      > clamp_min(sum(increase(hcp_healthcheck_probes_total{job="$job", result="Success"}[10m])), 50)
    for: 15m
    severity: warning
    summary: Most probes fail, across several control planes.
    description: The fault is likely on the operator's side, in its DNS, proxy, egress rules or trusted roots.
panels:
  - title: Control planes
    queries:
      - expr: sum(hcp_healthcheck_ready{job="$job"})
        legend: ready
      - expr: sum(1 - hcp_healthcheck_ready{job="$job"})
        legend: not ready
      - expr: sum(1 - hcp_healthcheck_live{job="$job"})
        legend: not live
  - title: Availability over a week
    unit: percentunit
    queries:
      - expr: namespace_name:hcp_healthcheck_live:avg_over_time1w{job="$job"}
        legend: "{{namespace}}/{{name}}"
  - title: Probes
    unit: ops
    queries:
      - expr: sum by (result) (rate(hcp_healthcheck_probes_total{job="$job"}[$__rate_interval]))
        legend: "{{result}}"
  - title: Probe time
    unit: s
    queries:
      - expr: histogram_quantile(0.5, sum by (le) (rate(hcp_healthcheck_probe_duration_seconds_bucket{job="$job"}[$__rate_interval])))
        legend: median
      - expr: histogram_quantile(0.99, sum by (le) (rate(hcp_healthcheck_probe_duration_seconds_bucket{job="$job"}[$__rate_interval])))
        legend: 99th percentile
  - title: Probes in flight
    queries:
      - expr: sum(hcp_healthcheck_probes_in_flight{job="$job"})
        legend: in flight
