# The test's clock starts at 0, so these are six days and eight days ahead.
MHCWebhookCertificateExpiring:
  at: 20m
  firing:
    mhc_webhook_certificate_expiry_timestamp_seconds{pod="a"}: 518400x20
    mhc_webhook_certificate_expiry_timestamp_seconds{pod="b"}: 691200x20
  quiet:
    mhc_webhook_certificate_expiry_timestamp_seconds{pod="a"}: 691200x20
MHCWebhookSlow:
  at: 30m
  firing:
    mhc_webhook_request_duration_seconds_bucket{le="1"}: 0+900x30
    mhc_webhook_request_duration_seconds_bucket{le="5"}: 0+1000x30
    mhc_webhook_request_duration_seconds_bucket{le="+Inf"}: 0+1000x30
  quiet:
    mhc_webhook_request_duration_seconds_bucket{le="1"}: 0+999x30
    mhc_webhook_request_duration_seconds_bucket{le="5"}: 0+1000x30
    mhc_webhook_request_duration_seconds_bucket{le="+Inf"}: 0+1000x30
MHCWebhookLookupsSkipped:
  at: 50m
  firing:
    mhc_webhook_lookups_skipped_total: 0+1x50
  # A few at the start, while the caches fill.
  quiet:
    mhc_webhook_lookups_skipped_total: 0 3x49
