FleetopsOperatorDown:
  at: 15m
  firing:
    up{pod="a"}: 0x15
    up{pod="b"}: 1 1 0x13
  quiet:
    up{pod="a"}: 0x15
    up{pod="b"}: 1x15
FleetopsNoLeader:
  at: 10m
  firing:
    leader_election_master_status{pod="a"}: 1 0x9
    leader_election_master_status{pod="b"}: 0x10
  quiet:
    leader_election_master_status{pod="a"}: 1 0x9
    leader_election_master_status{pod="b"}: 0 0 1x8
FleetopsReconcileErrors:
  at: 40m
  firing:
    controller_runtime_reconcile_errors_total{controller="main"}: 0+1x40
  # A burst that has ended.
  quiet:
    controller_runtime_reconcile_errors_total{controller="main"}: 0+20x5 100x34
FleetopsWatchFailing:
  at: 8m
  firing:
    fleetops_watch_failing_seconds{kind="Cluster"}: 0+60x8
  quiet:
    fleetops_watch_failing_seconds{kind="Cluster"}: 0+60x3 0+60x4
FleetopsNamespaceForbidden:
  at: 10m
  firing:
    fleetops_namespace_forbidden{namespace="lab"}: 1x10
  quiet:
    fleetops_namespace_forbidden{namespace="lab"}: 1x3 0x6
