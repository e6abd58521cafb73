VMCUnreachable:
  at: 15m
  firing:
    vmc_status_reachable{vmc_namespace="a", vmc="edge"}: 0x15
    vmc_status_info{vmc_namespace="a", vmc="edge", state="Provisioned"}: 1x15
  quiet:
    vmc_status_reachable{vmc_namespace="a", vmc="edge"}: 0x15
    vmc_status_info{vmc_namespace="a", vmc="edge", state="Provisioning"}: 1x15
VMCFailed:
  at: 15m
  firing:
    vmc_status_info{vmc_namespace="a", vmc="edge", state="Provisioned"}: 1x15
    vmc_status_available{vmc_namespace="a", vmc="edge"}: 0x15
    vmc_status_reachable{vmc_namespace="a", vmc="edge"}: 1x15
  quiet:
    vmc_status_info{vmc_namespace="a", vmc="edge", state="Provisioned"}: 1x15
    vmc_status_available{vmc_namespace="a", vmc="edge"}: 1x15
    vmc_status_info{vmc_namespace="a", vmc="leaving", state="Deleting"}: 1x15
    vmc_status_available{vmc_namespace="a", vmc="leaving"}: 0x15
    vmc_status_available{vmc_namespace="a", vmc="cut-off"}: 0x15
    vmc_status_reachable{vmc_namespace="a", vmc="cut-off"}: 0x15
VMCUnresolved:
  at: 35m
  firing:
    vmc_status_resolved{vmc_namespace="a", vmc="edge", reason="ClusterNotFound"}: 0x35
  quiet:
    vmc_status_resolved{vmc_namespace="a", vmc="edge", reason="VersionNotReported"}: 0x35
