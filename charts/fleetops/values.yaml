global:
  # Gives each operator the image REGISTRY/NAME, in place of its image.repository.
  # Empty leaves each with its own. A chart pushed by `make push` needs none.
  imageRegistry: ""

# Under each name go `enabled` and any value of that operator's own chart.
crd-upgrade:
  enabled: false
hcp-healthcheck:
  enabled: false
mhc-webhook:
  enabled: false
oacp-deployment:
  enabled: false
vmc-status:
  enabled: false
