OACPDeploymentBlocked:
  at: 20m
  firing:
    fleetops_oacp_cluster_deployments{outcome="InvalidSpec"}: 1x20
  quiet:
    fleetops_oacp_cluster_deployments{outcome="InvalidSpec"}: 0x20
    fleetops_oacp_cluster_deployments{outcome="Waiting"}: 3x20
OACPDeploymentInstallAtRisk:
  at: 20m
  firing:
    fleetops_oacp_cluster_deployments{outcome="InstallRisk"}: 1x20
  quiet:
    fleetops_oacp_cluster_deployments{outcome="InstallRisk"}: 1x10 0x9
OACPDeploymentWaiting:
  at: 65m
  firing:
    fleetops_oacp_cluster_deployments{outcome="Waiting"}: 1x65
  quiet:
    fleetops_oacp_cluster_deployments{outcome="Waiting"}: 1x30 0 1x33
