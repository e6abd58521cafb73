# Good probes in a row that make a control plane ready.
# @schema {minimum: 1}
successes: 5
# Time between two probes of a streak.
# @schema {$ref: "#/definitions/duration"}
interval: 30s
# Limit for one probe, from the name look-up to the last byte.
# @schema {$ref: "#/definitions/duration"}
timeout: 10s
# A control plane older than this needs one good probe, not a streak. `0s` is off.
# @schema {$ref: "#/definitions/duration"}
skipAge: 3h
# Time between two probes once the streak has passed. `0s` is off.
# @schema {$ref: "#/definitions/duration"}
monitorInterval: 1m
# The VpcEndpoint that an AWS control plane waits for, if it or a VpcEndpointTemplate of that name exists. Empty is off.
# @schema {maxLength: 253, pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"}
vpcEndpointName: private-hcp
# The verdict of control plane NAME is the ConfigMap NAME-SUFFIX. The default is the
# ConfigMap that route-monitor-operator uses too.
# @schema {maxLength: 251, pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"}
configMapSuffix: kube-apiserver-rmo-healthcheck
# PEM certificates of authorities to trust besides the system's and each control
# plane's root-ca. Set it with `--set-file extraCA=ca.pem`.
# @schema {pattern: "^$|-----BEGIN CERTIFICATE-----"}
extraCA: ""
# Call every control plane ready and probe none. For test fleets with no real API servers.
skipInfrastructureHealthCheck: false

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 384Mi}
