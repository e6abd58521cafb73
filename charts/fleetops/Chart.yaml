apiVersion: v2
name: fleetops
description: Installs any subset of the fleetops operators as one release.
type: application
version: 0.2.0
# Each dependency is a link to the chart beside this one, at whatever version that has.
dependencies:
  - {name: crd-upgrade, version: ">=0.0.0-0", condition: crd-upgrade.enabled}
  - {name: hcp-healthcheck, version: ">=0.0.0-0", condition: hcp-healthcheck.enabled}
  - {name: mhc-webhook, version: ">=0.0.0-0", condition: mhc-webhook.enabled}
  - {name: oacp-deployment, version: ">=0.0.0-0", condition: oacp-deployment.enabled}
  - {name: vmc-status, version: ">=0.0.0-0", condition: vmc-status.enabled}
