# A node group that an Argo Workflow rotates. A newer revision replaces a Workflow that still runs.
apiVersion: v1
kind: Namespace
metadata:
  name: node-groups
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  name: gpu
  namespace: node-groups
  annotations:
    instancemgr.keikoproj.io/lock-upgrades: "true"
    fleetops.dev/crd-upgrade: enabled
spec:
  provisioner: eks
  eks:
    minSize: 1
    maxSize: 2
    configuration:
      clusterName: shop
      image: ami-0f9e8d7c6b5a40312
      instanceType: g5.2xlarge
  strategy:
    type: crd
    crd:
      crdName: workflows.argoproj.io
      concurrencyPolicy: replace
      # Argo's phase Error counts as a failure too.
      statusJSONPath: .status.phase
      statusSuccessString: Succeeded
      statusFailureString: Failed
      spec: |
        apiVersion: argoproj.io/v1alpha1
        kind: Workflow
        metadata:
          generateName: drain-{{ .InstanceGroup.Name }}-
          namespace: {{ .InstanceGroup.Namespace }}
        spec:
          workflowTemplateRef:
            name: drain-and-replace
          arguments:
            parameters:
              - name: scaling-group
                value: "{{ .InstanceGroup.Status.ActiveScalingGroupName }}"
              - name: image
                value: "{{ .InstanceGroup.Spec.EKSSpec.EKSConfiguration.Image }}"
# instance-manager writes this, and kubectl apply ignores it. It is here for crd-upgrade render.
status:
  currentState: Ready
  activeScalingGroupName: shop-node-groups-gpu
  activeLaunchTemplateName: shop-node-groups-gpu-20260301120500
  latestTemplateVersion: "2"
