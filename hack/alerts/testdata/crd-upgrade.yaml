UpgradeFailed:
  at: 10m
  firing:
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Failed"}: 1x10
  quiet:
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Retrying"}: 1x10
UpgradeBlocked:
  at: 35m
  firing:
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Pending", problem="Refused"}: 1x35
  quiet:
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Running"}: 1x35
UpgradeStuck:
  at: 365m
  # Going from one unfinished phase to another does not start the six hours again.
  firing:
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Running"}: 1x199 stale
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Retrying"}: _x200 1x165
  quiet:
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Running"}: 1x199 stale
    crd_upgrade_owner_phase{kind="InstanceGroup", owner_namespace="a", owner="web", phase="Succeeded"}: _x200 1x165
RolloutHalted:
  at: 10m
  firing:
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="fleet", phase="Halted", reason="TooManyFailures"}: 1x10
  quiet:
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="fleet", phase="Waiting", reason="Approval"}: 1x10
RolloutBlocked:
  at: 65m
  firing:
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="fleet", phase="Waiting", reason="Unhealthy"}: 1x65
  quiet:
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="fleet", phase="Waiting", reason="Window"}: 1x65
RolloutOverdue:
  at: 10m
  # The clock starts at 0, so these began eight and six days ago.
  firing:
    crd_upgrade_rollout_start_time_seconds{rollout_namespace="a", rollout="fleet"}: -691200x10
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="fleet", phase="Waiting"}: 1x10
  quiet:
    crd_upgrade_rollout_start_time_seconds{rollout_namespace="a", rollout="fleet"}: -518400x10
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="fleet", phase="Waiting"}: 1x10
    crd_upgrade_rollout_start_time_seconds{rollout_namespace="a", rollout="ended"}: -691200x10
    crd_upgrade_rollout_phase{rollout_namespace="a", rollout="ended", phase="Succeeded"}: 1x10
