apiVersion: v2
name: vmc-status
description: Keeps the state, reachability, version and provider of each VerrazzanoManagedCluster true, with or without Verrazzano.
type: application
version: 0.2.0
appVersion: 0.2.0
annotations:
  fleetops.dev/controller: "true"
dependencies:
  - name: common
    version: 0.1.0
