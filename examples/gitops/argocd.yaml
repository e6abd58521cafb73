# One Application for each cluster whose Argo CD Secret has the label fleetops.dev/install=enabled.
# Further labels on that Secret choose the operators. See docs/guides/install-through-gitops.md.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleetops
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - clusters:
        selector:
          matchLabels:
            fleetops.dev/install: enabled
  template:
    metadata:
      name: "fleetops-{{ .nameNormalized }}"
    spec:
      project: default
      source:
        repoURL: registry.example.com/fleetops/charts
        chart: fleetops
        targetRevision: 0.2.0
        helm:
          releaseName: fleetops
          values: |
            crd-upgrade:
              enabled: {{ eq (index .metadata.labels "fleetops.dev/crd-upgrade") "enabled" }}
            hcp-healthcheck:
              enabled: {{ eq (index .metadata.labels "fleetops.dev/hcp-healthcheck") "enabled" }}
            mhc-webhook:
              enabled: {{ eq (index .metadata.labels "fleetops.dev/mhc-webhook") "enabled" }}
            oacp-deployment:
              enabled: {{ eq (index .metadata.labels "fleetops.dev/oacp-deployment") "enabled" }}
            vmc-status:
              enabled: {{ eq (index .metadata.labels "fleetops.dev/vmc-status") "enabled" }}
      destination:
        server: "{{ .server }}"
        namespace: fleetops
      syncPolicy:
        # allowEmpty lets the last operator be removed too.
        automated: {prune: true, selfHeal: true, allowEmpty: true}
        syncOptions: [CreateNamespace=true]
