apiVersion: v2
name: hcp-healthcheck
description: Says whether each HyperShift HostedControlPlane is ready, and why not.
type: application
version: 0.2.0
appVersion: 0.2.0
annotations:
  fleetops.dev/controller: "true"
dependencies:
  - name: common
    version: 0.1.0
