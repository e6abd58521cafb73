apiVersion: v2
name: crd-upgrade
description: Submits one upgrade resource for each new revision of an InstanceGroup or UpgradeTrigger, and follows it to its end.
type: application
version: 0.2.0
appVersion: 0.2.0
annotations:
  fleetops.dev/controller: "true"
dependencies:
  - name: common
    version: 0.1.0
