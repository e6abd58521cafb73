alerts:
  - alert: UpgradeFailed
    expr: max by (kind, owner_namespace, owner) (crd_upgrade_owner_phase{job="$job", phase="Failed"}) == 1
    for: 5m
    severity: warning
    summary: "The upgrade of {{ $labels.kind }} {{ $labels.owner_namespace }}/{{ $labels.owner }} has failed."
    description: It is not tried again until a new revision or a run request.
  - alert: UpgradeBlocked
    expr: max by (kind, owner_namespace, owner, problem) (crd_upgrade_owner_phase{job="$job", problem=~"Invalid|Refused|Held|NoRevision|NoRollout|StillLocked|Unlocked"}) == 1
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
  - alert: RolloutHalted
    expr: max by (rollout_namespace, rollout) (crd_upgrade_rollout_phase{job="$job", phase="Halted"}) == 1
    for: 5m
    severity: warning
    summary: "UpgradeRollout {{ $labels.rollout_namespace }}/{{ $labels.rollout }} is halted."
    description: More targets have failed than maxFailures allows. Nothing starts until a retry, a skip or a new revision.
  - alert: RolloutBlocked
    expr: max by (rollout_namespace, rollout, reason) (crd_upgrade_rollout_phase{job="$job", reason=~"Invalid|EmptyStage|Unhealthy|TargetsNotReady"}) == 1
    for: 1h
    severity: warning
    summary: "UpgradeRollout {{ $labels.rollout_namespace }}/{{ $labels.rollout }} cannot go on: {{ $labels.reason }}."
    description: Its status.message says what is in the way.
  - alert: RolloutOverdue
    expr: >-
      time() - max by (rollout_namespace, rollout) (crd_upgrade_rollout_start_time_seconds{job="$job"}) > 7 * 24 * 3600
      and on (rollout_namespace, rollout) crd_upgrade_rollout_phase{job="$job", phase=~"Waiting|Progressing"}
    for: 5m
    severity: warning
    summary: "UpgradeRollout {{ $labels.rollout_namespace }}/{{ $labels.rollout }} has not ended in 7 days."
    description: It may wait for an approval that was forgotten, or its windows may be too short for the fleet.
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
  - title: Rollouts by phase
    unit: short
    queries:
      - expr: sum by (phase, reason) (crd_upgrade_rollout_phase{job="$job"})
        legend: "{{phase}} ({{reason}})"
  - title: Rollout targets by state
    unit: short
    queries:
      - expr: sum by (rollout_namespace, rollout, state) (crd_upgrade_rollout_targets{job="$job"})
        legend: "{{rollout_namespace}}/{{rollout}} {{state}}"
