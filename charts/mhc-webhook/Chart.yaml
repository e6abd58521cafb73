apiVersion: v2
name: mhc-webhook
description: Defaults and validates Cluster API MachineHealthChecks, v1beta1 and v1beta2.
type: application
version: 0.2.0
appVersion: 0.2.0
dependencies:
  - name: common
    version: 0.1.0
