# The webhook adds the cluster label and a startup timeout of 600 seconds.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: harbour-workers
  namespace: mhc-demo
spec:
  clusterName: harbour
  selector:
    matchLabels:
      cluster.x-k8s.io/deployment-name: harbour-general
  checks:
    unhealthyNodeConditions:
      - {type: Ready, status: "False", timeoutSeconds: 300}
      - {type: Ready, status: Unknown, timeoutSeconds: 300}
  remediation:
    triggerIf:
      unhealthyLessThanOrEqualTo: 40%
