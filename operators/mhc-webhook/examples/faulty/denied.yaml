# Three faults, all reported at once.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: denied
spec:
  clusterName: harbour
  selector: {}
  checks:
    nodeStartupTimeoutSeconds: 10
    unhealthyNodeConditions:
      - {type: Ready, status: Unknown, timeoutSeconds: 300}
  remediation:
    triggerIf:
      unhealthyInRange: "[5-2]"
