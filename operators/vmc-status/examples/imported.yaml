# A cluster that Cluster API does not run. It is Pending until its agent sends a
# heartbeat. To play the agent, and see it Active for three minutes:
#
#   kubectl -n fleet patch vmc store-042 --subresource=status --type=merge \
#     -p "{\"status\":{\"lastAgentConnectTime\":\"$(date -u +%FT%TZ)\"}}"
apiVersion: v1
kind: Namespace
metadata:
  name: fleet
---
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata:
  name: store-042
  namespace: fleet
spec:
  description: The k3s cluster in store 42
