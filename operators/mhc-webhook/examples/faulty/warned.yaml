# Admitted, with warnings: it would replace every Machine whose node is Ready,
# and workers.yaml already watches the same ones.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: warned
  namespace: mhc-demo
spec:
  clusterName: harbour
  selector:
    matchLabels:
      cluster.x-k8s.io/deployment-name: harbour-general
  checks:
    unhealthyNodeConditions:
      - {type: Ready, status: "True", timeoutSeconds: 300}
