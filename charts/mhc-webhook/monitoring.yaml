alerts:
  - alert: MHCWebhookCertificateExpiring
    expr: min(mhc_webhook_certificate_expiry_timestamp_seconds{job="$job"}) - time() < 7 * 86400
    for: 15m
    severity: critical
    summary: A replica of mhc-webhook has no certificate, or one that ends within 7 days.
    description: Without one, writes of MachineHealthChecks go unchecked, or fail under failurePolicy Fail.
  - alert: MHCWebhookSlow
    expr: histogram_quantile(0.99, sum by (le) (rate(mhc_webhook_request_duration_seconds_bucket{job="$job"}[10m]))) > 1
    for: 15m
    severity: warning
    summary: mhc-webhook takes over a second for some requests.
    description: The API server gives up after 5 seconds.
  - alert: MHCWebhookLookupsSkipped
    expr: sum(increase(mhc_webhook_lookups_skipped_total{job="$job"}[30m])) > 0
    for: 45m
    severity: warning
    summary: mhc-webhook cannot read Machines or MachineHealthChecks.
    description: Writes are admitted without the rules that compare with them.
panels:
  - title: Decisions
    unit: reqps
    queries:
      - expr: sum by (version, decision) (rate(mhc_webhook_decisions_total{job="$job"}[$__rate_interval]))
        legend: "{{version}} {{decision}}"
  - title: Rules broken in the last hour
    queries:
      - expr: sum by (rule, level) (increase(mhc_webhook_findings_total{job="$job"}[1h])) > 0
        legend: "{{rule}} ({{level}})"
  - title: Latency, 99th percentile
    unit: s
    queries:
      - expr: histogram_quantile(0.99, sum by (le, webhook) (rate(mhc_webhook_request_duration_seconds_bucket{job="$job"}[$__rate_interval])))
        legend: "{{webhook}}"
  - title: Certificate time left
    unit: s
    queries:
      - expr: mhc_webhook_certificate_expiry_timestamp_seconds{job="$job"} - time()
        legend: "{{pod}}"
