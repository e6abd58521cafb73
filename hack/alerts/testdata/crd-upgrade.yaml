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
