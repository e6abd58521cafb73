# Each cluster's folder in git has a copy, with its own values. See docs/guides/install-through-gitops.md.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: fleetops
  namespace: flux-system
spec:
  interval: 1h
  url: oci://registry.example.com/fleetops/charts/fleetops
  ref:
    tag: 0.2.0
  layerSelector:
    mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip
    operation: copy
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: fleetops
  namespace: flux-system
spec:
  interval: 10m
  chartRef: {kind: OCIRepository, name: fleetops}
  releaseName: fleetops
  targetNamespace: fleetops
  storageNamespace: fleetops
  install:
    createNamespace: true
  values:
    mhc-webhook:
      enabled: true
    vmc-status:
      enabled: true
      discover: true
