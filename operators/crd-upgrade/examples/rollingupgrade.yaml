# A node group whose nodes upgrade-manager replaces, two at a time.
apiVersion: v1
kind: Namespace
metadata:
  name: node-groups
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  name: web
  namespace: node-groups
  annotations:
    # These two hand the group's upgrades over. Set them together.
    instancemgr.keikoproj.io/lock-upgrades: "true"
    fleetops.dev/crd-upgrade: enabled
spec:
  provisioner: eks
  eks:
    minSize: 3
    maxSize: 9
    configuration:
      clusterName: shop
      image: ami-0a1b2c3d4e5f60718
      instanceType: m6i.xlarge
  strategy:
    type: crd
    crd:
      crdName: rollingupgrades
      maxRetries: 2
      statusJSONPath: .status.currentStatus
      statusSuccessString: completed
      statusFailureString: error
      spec: |
        apiVersion: upgrademgr.keikoproj.io/v1alpha1
        kind: RollingUpgrade
        metadata:
          name: {{ .InstanceGroup.Name }}
          namespace: {{ .InstanceGroup.Namespace }}
        spec:
          asgName: {{ .InstanceGroup.Status.ActiveScalingGroupName }}
          strategy:
            type: uniformAcrossAzUpdate
            maxUnavailable: 2
# instance-manager writes this, and kubectl apply ignores it. It is here for crd-upgrade render.
status:
  currentState: Ready
  activeScalingGroupName: shop-node-groups-web
  activeLaunchTemplateName: shop-node-groups-web-20260301120000
  latestTemplateVersion: "4"
