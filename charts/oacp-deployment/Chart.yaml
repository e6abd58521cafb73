apiVersion: v2
name: oacp-deployment
description: Keeps the ClusterImageSet, AgentClusterInstall and mirror manifests of each OpenshiftAssistedControlPlane.
type: application
version: 0.2.0
appVersion: 0.2.0
annotations:
  fleetops.dev/controller: "true"
dependencies:
  - name: common
    version: 0.1.0
