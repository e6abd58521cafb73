# In v1beta1 the webhook also sets maxUnhealthy and the template's namespace.
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata:
  name: harbour-control-plane
  namespace: mhc-demo
spec:
  clusterName: harbour
  selector:
    matchExpressions:
      - {key: cluster.x-k8s.io/control-plane, operator: Exists}
  unhealthyConditions:
    # Spell a duration as Cluster API returns it. With 480s or 8m, each apply would count as a change.
    - {type: Ready, status: Unknown, timeout: 8m0s}
  remediationTemplate:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: Metal3RemediationTemplate
    name: power-cycle
