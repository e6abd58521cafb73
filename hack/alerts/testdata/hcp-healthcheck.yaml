HostedControlPlaneNotReady:
  at: 50m
  firing:
    hcp_healthcheck_ready{namespace="a", name="edge"}: 0x50
  quiet:
    hcp_healthcheck_ready{namespace="a", name="edge"}: 0x30 1x19
HostedAPIServerDown:
  at: 10m
  firing:
    hcp_healthcheck_live{namespace="a", name="edge"}: 1 1 0x8
  quiet:
    hcp_healthcheck_live{namespace="a", name="edge"}: 1x7 0 0 0
# The test's clock starts at 0, so these are six days and eight days ahead.
HostedAPIServerCertificateExpiring:
  at: 20m
  firing:
    hcp_healthcheck_certificate_expiry_timestamp_seconds{namespace="a", name="edge"}: 518400x20
  quiet:
    hcp_healthcheck_certificate_expiry_timestamp_seconds{namespace="a", name="edge"}: 691200x20
HostedControlPlaneProbesFailing:
  at: 30m
  firing:
    hcp_healthcheck_probes_total{result="Timeout"}: 0+30x30
    hcp_healthcheck_probes_total{result="Success"}: 0+10x30
  # One control plane that is down, in a fleet of one.
  quiet:
    hcp_healthcheck_probes_total{result="Timeout"}: 0+2x30
    hcp_healthcheck_probes_total{result="Success"}: 0x30
