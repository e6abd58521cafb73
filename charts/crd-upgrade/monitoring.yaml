alerts:
  - alert: UpgradeFailed
    expr: max by (kind, owner_namespace, owner) (crd_upgrade_owner_phase{job="$job", phase="Failed"}) == 1
    for: 5m
    severity: warning
    summary: "The upgrade of {{ $labels.kind }} {{ $labels.owner_namespace }}/{{ $labels.owner }} has failed."
    description: It is not tried again until a new revision or a run request.
  - alert: UpgradeBlocked
    expr: max by (kind, owner_namespace, owner, problem) (crd_upgrade_owner_phase{job="$job", problem=~"Invalid|Refused|Held|NoRevision|StillLocked|Unlocked"}) == 1
    for: 30m
    severity: warning
    summary: "{{ $labels.kind }} {{ $labels.owner_namespace }}/{{ $labels.owner }} cannot be upgraded: {{ $labels.problem }}."
    description: Its Warning Event of that name says what to change.
  - alert: UpgradeStuck
    expr: max by (kind, owner_namespace, owner) (crd_upgrade_owner_phase{job="$job", phase=~"Pending|Running|Retrying"}) == 1
    for: 6h
    severity: warning
    summary: "The upgrade of {{ $labels.kind }} {{ $labels.owner_namespace }}/{{ $labels.owner }} has not ended in 6 hours."
    description: Its resource may hang, or the status path may never match.
panels:
  - title: Owners by phase
    unit: short
    queries:
      - expr: sum by (phase) (crd_upgrade_owner_phase{job="$job"})
        legend: "{{phase}}"
  - title: Owners with a problem
    unit: short
    queries:
      - expr: sum by (problem) (crd_upgrade_owner_phase{job="$job", problem!=""})
        legend: "{{problem}}"
  - title: Runs and attempts in the last hour
    unit: short
    queries:
      - expr: sum by (outcome) (increase(crd_upgrade_runs_total{job="$job"}[1h]))
        legend: "{{outcome}}"
      - expr: sum(increase(crd_upgrade_attempts_total{job="$job"}[1h]))
        legend: attempts
  - title: Run duration in the last day, 90th percentile
    unit: s
    queries:
      - expr: histogram_quantile(0.9, sum by (le, kind) (increase(crd_upgrade_run_duration_seconds_bucket{job="$job"}[1d])))
        legend: "{{kind}}"
