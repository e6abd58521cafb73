# Read from the API server at 2027-01-02T13:09:13Z. Do not edit.
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqVENDQVRTZ0F3SUJBZ0lVZVJkMnpKRjZBR2hGQjZQS2xJWEFEcE9pSDJJd0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0wT1RBZ0Z3MHlOekF4TURJeApNakE1TURsYUdBOHlNRGMyTVRJeU1ERXpNRGt3T1Zvd0pERWlNQ0FHQTFVRUF3d1piV2hqTFhkbFltaHZiMnN0ClkyRkFNVGM1T0RnNU5UTTBPVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSTlwSjNqVVo1REcKdDZuYTJHaitGWkhrVW0vc2M4clN5cDhQTGJKajdBRFlObTNveXd6OEc1MGZxZjJqcW00SndqY3FSK2lZZjhpQQphUVhtYVhJRzJWZWpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNCREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQjBHCkExVWREZ1FXQkJRMGp1WTc3dHVjKzFLVHhMRFY0OFI3RmxCNk5EQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQnIKeUdTV1JrQkNCdE9LQnc2WW9hUHNMUjFDMHJtVGtCckNTUEM3dEpDa1p3SWdJTlF5ODgrTHlrenp4cjlkaVZKdQoybmRqTWdJUTREMm9xNXZYRkdmbzhSUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmp6Q0NBVFNnQXdJQkFnSVVSYUl3ZXYrdk0yV0lTUEkwWWxmQUVsNExhUnd3Q2dZSUtvWkl6ajBFQXdJdwpKREVpTUNBR0ExVUVBd3daYldoakxYZGxZbWh2YjJzdFkyRkFNVGM1T0RnNU5UTTFNVEFnRncweU56QXhNREl4Ck1qQTVNVEZhR0E4eU1qVTFNRE13TVRJeE1Ea3hNVm93SkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3QKWTJGQU1UYzVPRGc1TlRNMU1UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJPVkR3UFFVUVF6UApXTGNqaUE2alVXbGd0b0RkRG1abzZLVVFUWHUyN2lQN3JhQlhseFlkWUZUYm85SXBQbFFJRTBrK2dBV1gvMHhnClFHa3g4ZXdHc0dxalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlQrNlEvRGhackNhdTk3bWlMZVh3WXN1R0liQkRBS0JnZ3Foa2pPUFFRREFnTkpBREJHQWlFQQp2UjBSRyt4WjZRZzlQaDJwM1laN2ZaT2hkdm1ucllLcnorUnpHVE41ODFzQ0lRRHAvM2JOT0gzZlN3YzduNTR4ClZ6OHhGb291SHVrT0U4eXV1MEpMakVKbWVBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  next.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJzakNDQVZpZ0F3SUJBZ0lVTERwZURUbS9LaFNHZWE1bGR0Wi9ySnhIYWQ4d0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0xTVRBZ0Z3MHlOekF4TURJeApNakE1TVRGYUdBOHlNalUxTURNd01USXhNRGt4TVZvd0ZqRVVNQklHQTFVRUF4TUxiV2hqTFhkbFltaHZiMnN3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFTaTRYZUNVaUFxUUFXNHUwbUVlTkc5VHplK3N4ZkoKNXlvblhtem1HZy8zd1JDVWNLQ3Mxb0UycjlyQjVPZnZjc20rYVU3b0ZzWE5RaDVoNDdmcUZLVEdvM1F3Y2pBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0V3WURWUjBsQkF3d0NnWUlLd1lCQlFVSEF3RXdId1lEVlIwakJCZ3dGb0FVCi91a1B3NFdhd21ydmU1b2kzbDhHTExoaUd3UXdLZ1lEVlIwUkJDTXdJWUlmYldoakxYZGxZbWh2YjJzdGQyVmkKYUc5dmF5NTNaV0pvYjI5ckxuTjJZekFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUIySlBxWFJnMkc4MlpjMU03Vgo3VC83QjhPU3dLY3Q2UmlMQUdSaHZvK2VrQUloQUtmY2Jya1ZVU1VzYk40ckgrSk1oRld4QVJoWU5DQTRoUjZMCk9LU3E5Wk5MCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  next.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBzWUJhbGlNakoxeTlnMWhmTUZUT2RsZ0xGOGdTQjZtc3MvNXVrNGRzSmpvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFb3VGM2dsSWdLa0FGdUx0SmhIalJ2VTgzdnJNWHllY3FKMTVzNWhvUDk4RVFsSENnck5hQgpOcS9hd2VUbjczTEp2bWxPNkJiRnpVSWVZZU8zNmhTa3hnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJzakNDQVZpZ0F3SUJBZ0lVWDZFZ1hZUW9SM3R3SE1GNlc1VVVTUWdlVU5Nd0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0wT1RBZ0Z3MHlOekF4TURJeApNakE1TURsYUdBOHlNRGMyTVRJeU1ERXpNRGt3T1Zvd0ZqRVVNQklHQTFVRUF4TUxiV2hqTFhkbFltaHZiMnN3CldUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DQUFUUVdGT3cvb0lhRVMyS01QcUlFTEcxS3JhaDNESUUKMVZGdTFLTUY4UnhYTnc1UkJab1phdUo3ZzVMbXZ1U1lycnNGMnlPTTlGZm51VXhTeThnTkhZbjhvM1F3Y2pBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0V3WURWUjBsQkF3d0NnWUlLd1lCQlFVSEF3RXdId1lEVlIwakJCZ3dGb0FVCk5JN21PKzdiblB0U2s4U3cxZVBFZXhaUWVqUXdLZ1lEVlIwUkJDTXdJWUlmYldoakxYZGxZbWh2YjJzdGQyVmkKYUc5dmF5NTNaV0pvYjI5ckxuTjJZekFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUVBOEQyN0lGWjFHVUFqRnVqTApvTU4rMU5VUnB5NFRMR1JjM3ZFdEkzK0l5UFlDSUVScFhkclRqRWtxN0ZuS0ZGNGl4aHFmL3lucHVkN3JlVlliCi9TV0RjQVZHCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUUvbWxyU2dqYzV5S0VrcHF0dEtGTiswTlZDaDgxdDNGclc2MWZmQVlDK0RvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFMEZoVHNQNkNHaEV0aWpENmlCQ3h0U3Eyb2R3eUJOVlJidFNqQmZFY1Z6Y09VUVdhR1dyaQplNE9TNXI3a21LNjdCZHNqalBSWDU3bE1Vc3ZJRFIySi9BPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: mhc-webhook
    meta.helm.sh/release-namespace: webhook
  creationTimestamp: "2027-01-02T13:09:07Z"
  labels:
    app.kubernetes.io/instance: mhc-webhook
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: mhc-webhook
    app.kubernetes.io/part-of: fleetops
    app.kubernetes.io/version: 0.1.0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/instance: {}
          f:app.kubernetes.io/managed-by: {}
          f:app.kubernetes.io/name: {}
          f:app.kubernetes.io/part-of: {}
          f:app.kubernetes.io/version: {}
      f:type: {}
    manager: helm
    operation: Apply
    time: "2027-01-02T13:09:07Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:ca.crt: {}
        f:next.crt: {}
        f:next.key: {}
        f:tls.crt: {}
        f:tls.key: {}
    manager: mhc-webhook
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: mhc-webhook-tls
  namespace: webhook
  uid: 99f20ff7-5c6f-4631-963d-dffb579786b8
type: Opaque
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  annotations:
    meta.helm.sh/release-name: mhc-webhook
    meta.helm.sh/release-namespace: webhook
  creationTimestamp: "2027-01-02T13:09:07Z"
  generation: 4
  labels:
    app.kubernetes.io/instance: mhc-webhook
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: mhc-webhook
    app.kubernetes.io/part-of: fleetops
    app.kubernetes.io/version: 0.1.0
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/instance: {}
          f:app.kubernetes.io/managed-by: {}
          f:app.kubernetes.io/name: {}
          f:app.kubernetes.io/part-of: {}
          f:app.kubernetes.io/version: {}
      f:webhooks:
        k:{"name":"default.v1beta1.mhc-webhook"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:service:
              f:name: {}
              f:namespace: {}
              f:path: {}
          f:failurePolicy: {}
          f:matchPolicy: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
        k:{"name":"default.v1beta2.mhc-webhook"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:service:
              f:name: {}
              f:namespace: {}
              f:path: {}
          f:failurePolicy: {}
          f:matchPolicy: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
    manager: helm
    operation: Apply
    time: "2027-01-02T13:09:07Z"
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:webhooks:
        k:{"name":"default.v1beta1.mhc-webhook"}:
          f:clientConfig:
            f:caBundle: {}
        k:{"name":"default.v1beta2.mhc-webhook"}:
          f:clientConfig:
            f:caBundle: {}
    manager: mhc-webhook
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: mhc-webhook.webhook
  uid: 1b450639-e1d5-404e-9d5e-f51499891eaf
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqVENDQVRTZ0F3SUJBZ0lVZVJkMnpKRjZBR2hGQjZQS2xJWEFEcE9pSDJJd0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0wT1RBZ0Z3MHlOekF4TURJeApNakE1TURsYUdBOHlNRGMyTVRJeU1ERXpNRGt3T1Zvd0pERWlNQ0FHQTFVRUF3d1piV2hqTFhkbFltaHZiMnN0ClkyRkFNVGM1T0RnNU5UTTBPVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSTlwSjNqVVo1REcKdDZuYTJHaitGWkhrVW0vc2M4clN5cDhQTGJKajdBRFlObTNveXd6OEc1MGZxZjJqcW00SndqY3FSK2lZZjhpQQphUVhtYVhJRzJWZWpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNCREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQjBHCkExVWREZ1FXQkJRMGp1WTc3dHVjKzFLVHhMRFY0OFI3RmxCNk5EQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQnIKeUdTV1JrQkNCdE9LQnc2WW9hUHNMUjFDMHJtVGtCckNTUEM3dEpDa1p3SWdJTlF5ODgrTHlrenp4cjlkaVZKdQoybmRqTWdJUTREMm9xNXZYRkdmbzhSUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmp6Q0NBVFNnQXdJQkFnSVVSYUl3ZXYrdk0yV0lTUEkwWWxmQUVsNExhUnd3Q2dZSUtvWkl6ajBFQXdJdwpKREVpTUNBR0ExVUVBd3daYldoakxYZGxZbWh2YjJzdFkyRkFNVGM1T0RnNU5UTTFNVEFnRncweU56QXhNREl4Ck1qQTVNVEZhR0E4eU1qVTFNRE13TVRJeE1Ea3hNVm93SkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3QKWTJGQU1UYzVPRGc1TlRNMU1UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJPVkR3UFFVUVF6UApXTGNqaUE2alVXbGd0b0RkRG1abzZLVVFUWHUyN2lQN3JhQlhseFlkWUZUYm85SXBQbFFJRTBrK2dBV1gvMHhnClFHa3g4ZXdHc0dxalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlQrNlEvRGhackNhdTk3bWlMZVh3WXN1R0liQkRBS0JnZ3Foa2pPUFFRREFnTkpBREJHQWlFQQp2UjBSRyt4WjZRZzlQaDJwM1laN2ZaT2hkdm1ucllLcnorUnpHVE41ODFzQ0lRRHAvM2JOT0gzZlN3YzduNTR4ClZ6OHhGb291SHVrT0U4eXV1MEpMakVKbWVBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    service:
      name: mhc-webhook-webhook
      namespace: webhook
      path: /mutate-cluster-x-k8s-io-v1beta1-machinehealthcheck
      port: 38193
  failurePolicy: Fail
  matchPolicy: Exact
  name: default.v1beta1.mhc-webhook
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: webhook
  objectSelector: {}
  reinvocationPolicy: Never
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - machinehealthchecks
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqVENDQVRTZ0F3SUJBZ0lVZVJkMnpKRjZBR2hGQjZQS2xJWEFEcE9pSDJJd0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0wT1RBZ0Z3MHlOekF4TURJeApNakE1TURsYUdBOHlNRGMyTVRJeU1ERXpNRGt3T1Zvd0pERWlNQ0FHQTFVRUF3d1piV2hqTFhkbFltaHZiMnN0ClkyRkFNVGM1T0RnNU5UTTBPVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSTlwSjNqVVo1REcKdDZuYTJHaitGWkhrVW0vc2M4clN5cDhQTGJKajdBRFlObTNveXd6OEc1MGZxZjJqcW00SndqY3FSK2lZZjhpQQphUVhtYVhJRzJWZWpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNCREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQjBHCkExVWREZ1FXQkJRMGp1WTc3dHVjKzFLVHhMRFY0OFI3RmxCNk5EQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQnIKeUdTV1JrQkNCdE9LQnc2WW9hUHNMUjFDMHJtVGtCckNTUEM3dEpDa1p3SWdJTlF5ODgrTHlrenp4cjlkaVZKdQoybmRqTWdJUTREMm9xNXZYRkdmbzhSUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmp6Q0NBVFNnQXdJQkFnSVVSYUl3ZXYrdk0yV0lTUEkwWWxmQUVsNExhUnd3Q2dZSUtvWkl6ajBFQXdJdwpKREVpTUNBR0ExVUVBd3daYldoakxYZGxZbWh2YjJzdFkyRkFNVGM1T0RnNU5UTTFNVEFnRncweU56QXhNREl4Ck1qQTVNVEZhR0E4eU1qVTFNRE13TVRJeE1Ea3hNVm93SkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3QKWTJGQU1UYzVPRGc1TlRNMU1UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJPVkR3UFFVUVF6UApXTGNqaUE2alVXbGd0b0RkRG1abzZLVVFUWHUyN2lQN3JhQlhseFlkWUZUYm85SXBQbFFJRTBrK2dBV1gvMHhnClFHa3g4ZXdHc0dxalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlQrNlEvRGhackNhdTk3bWlMZVh3WXN1R0liQkRBS0JnZ3Foa2pPUFFRREFnTkpBREJHQWlFQQp2UjBSRyt4WjZRZzlQaDJwM1laN2ZaT2hkdm1ucllLcnorUnpHVE41ODFzQ0lRRHAvM2JOT0gzZlN3YzduNTR4ClZ6OHhGb291SHVrT0U4eXV1MEpMakVKbWVBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    service:
      name: mhc-webhook-webhook
      namespace: webhook
      path: /mutate-cluster-x-k8s-io-v1beta2-machinehealthcheck
      port: 38193
  failurePolicy: Fail
  matchPolicy: Exact
  name: default.v1beta2.mhc-webhook
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: webhook
  objectSelector: {}
  reinvocationPolicy: Never
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    operations:
    - CREATE
    - UPDATE
    resources:
    - machinehealthchecks
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  annotations:
    meta.helm.sh/release-name: mhc-webhook
    meta.helm.sh/release-namespace: webhook
  creationTimestamp: "2027-01-02T13:09:07Z"
  generation: 4
  labels:
    app.kubernetes.io/instance: mhc-webhook
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: mhc-webhook
    app.kubernetes.io/part-of: fleetops
    app.kubernetes.io/version: 0.1.0
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/instance: {}
          f:app.kubernetes.io/managed-by: {}
          f:app.kubernetes.io/name: {}
          f:app.kubernetes.io/part-of: {}
          f:app.kubernetes.io/version: {}
      f:webhooks:
        k:{"name":"validation.v1beta1.mhc-webhook"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:service:
              f:name: {}
              f:namespace: {}
              f:path: {}
          f:failurePolicy: {}
          f:matchPolicy: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
        k:{"name":"validation.v1beta2.mhc-webhook"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:service:
              f:name: {}
              f:namespace: {}
              f:path: {}
          f:failurePolicy: {}
          f:matchPolicy: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
    manager: helm
    operation: Apply
    time: "2027-01-02T13:09:07Z"
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:webhooks:
        k:{"name":"validation.v1beta1.mhc-webhook"}:
          f:clientConfig:
            f:caBundle: {}
        k:{"name":"validation.v1beta2.mhc-webhook"}:
          f:clientConfig:
            f:caBundle: {}
    manager: mhc-webhook
    operation: Update
    time: "2027-01-02T13:09:11Z"
  name: mhc-webhook.webhook
  uid: e8e8527d-f793-44bb-8c70-f77d112ce7d2
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqVENDQVRTZ0F3SUJBZ0lVZVJkMnpKRjZBR2hGQjZQS2xJWEFEcE9pSDJJd0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0wT1RBZ0Z3MHlOekF4TURJeApNakE1TURsYUdBOHlNRGMyTVRJeU1ERXpNRGt3T1Zvd0pERWlNQ0FHQTFVRUF3d1piV2hqTFhkbFltaHZiMnN0ClkyRkFNVGM1T0RnNU5UTTBPVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSTlwSjNqVVo1REcKdDZuYTJHaitGWkhrVW0vc2M4clN5cDhQTGJKajdBRFlObTNveXd6OEc1MGZxZjJqcW00SndqY3FSK2lZZjhpQQphUVhtYVhJRzJWZWpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNCREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQjBHCkExVWREZ1FXQkJRMGp1WTc3dHVjKzFLVHhMRFY0OFI3RmxCNk5EQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQnIKeUdTV1JrQkNCdE9LQnc2WW9hUHNMUjFDMHJtVGtCckNTUEM3dEpDa1p3SWdJTlF5ODgrTHlrenp4cjlkaVZKdQoybmRqTWdJUTREMm9xNXZYRkdmbzhSUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmp6Q0NBVFNnQXdJQkFnSVVSYUl3ZXYrdk0yV0lTUEkwWWxmQUVsNExhUnd3Q2dZSUtvWkl6ajBFQXdJdwpKREVpTUNBR0ExVUVBd3daYldoakxYZGxZbWh2YjJzdFkyRkFNVGM1T0RnNU5UTTFNVEFnRncweU56QXhNREl4Ck1qQTVNVEZhR0E4eU1qVTFNRE13TVRJeE1Ea3hNVm93SkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3QKWTJGQU1UYzVPRGc1TlRNMU1UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJPVkR3UFFVUVF6UApXTGNqaUE2alVXbGd0b0RkRG1abzZLVVFUWHUyN2lQN3JhQlhseFlkWUZUYm85SXBQbFFJRTBrK2dBV1gvMHhnClFHa3g4ZXdHc0dxalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlQrNlEvRGhackNhdTk3bWlMZVh3WXN1R0liQkRBS0JnZ3Foa2pPUFFRREFnTkpBREJHQWlFQQp2UjBSRyt4WjZRZzlQaDJwM1laN2ZaT2hkdm1ucllLcnorUnpHVE41ODFzQ0lRRHAvM2JOT0gzZlN3YzduNTR4ClZ6OHhGb291SHVrT0U4eXV1MEpMakVKbWVBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    service:
      name: mhc-webhook-webhook
      namespace: webhook
      path: /validate-cluster-x-k8s-io-v1beta1-machinehealthcheck
      port: 38193
  failurePolicy: Fail
  matchPolicy: Exact
  name: validation.v1beta1.mhc-webhook
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: webhook
  objectSelector: {}
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - machinehealthchecks
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqVENDQVRTZ0F3SUJBZ0lVZVJkMnpKRjZBR2hGQjZQS2xJWEFEcE9pSDJJd0NnWUlLb1pJemowRUF3SXcKSkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3RZMkZBTVRjNU9EZzVOVE0wT1RBZ0Z3MHlOekF4TURJeApNakE1TURsYUdBOHlNRGMyTVRJeU1ERXpNRGt3T1Zvd0pERWlNQ0FHQTFVRUF3d1piV2hqTFhkbFltaHZiMnN0ClkyRkFNVGM1T0RnNU5UTTBPVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSTlwSjNqVVo1REcKdDZuYTJHaitGWkhrVW0vc2M4clN5cDhQTGJKajdBRFlObTNveXd6OEc1MGZxZjJqcW00SndqY3FSK2lZZjhpQQphUVhtYVhJRzJWZWpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNCREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQjBHCkExVWREZ1FXQkJRMGp1WTc3dHVjKzFLVHhMRFY0OFI3RmxCNk5EQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQnIKeUdTV1JrQkNCdE9LQnc2WW9hUHNMUjFDMHJtVGtCckNTUEM3dEpDa1p3SWdJTlF5ODgrTHlrenp4cjlkaVZKdQoybmRqTWdJUTREMm9xNXZYRkdmbzhSUT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0KTUlJQmp6Q0NBVFNnQXdJQkFnSVVSYUl3ZXYrdk0yV0lTUEkwWWxmQUVsNExhUnd3Q2dZSUtvWkl6ajBFQXdJdwpKREVpTUNBR0ExVUVBd3daYldoakxYZGxZbWh2YjJzdFkyRkFNVGM1T0RnNU5UTTFNVEFnRncweU56QXhNREl4Ck1qQTVNVEZhR0E4eU1qVTFNRE13TVRJeE1Ea3hNVm93SkRFaU1DQUdBMVVFQXd3WmJXaGpMWGRsWW1odmIyc3QKWTJGQU1UYzVPRGc1TlRNMU1UQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJPVkR3UFFVUVF6UApXTGNqaUE2alVXbGd0b0RkRG1abzZLVVFUWHUyN2lQN3JhQlhseFlkWUZUYm85SXBQbFFJRTBrK2dBV1gvMHhnClFHa3g4ZXdHc0dxalFqQkFNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVBCZ05WSFJNQkFmOEVCVEFEQVFIL01CMEcKQTFVZERnUVdCQlQrNlEvRGhackNhdTk3bWlMZVh3WXN1R0liQkRBS0JnZ3Foa2pPUFFRREFnTkpBREJHQWlFQQp2UjBSRyt4WjZRZzlQaDJwM1laN2ZaT2hkdm1ucllLcnorUnpHVE41ODFzQ0lRRHAvM2JOT0gzZlN3YzduNTR4ClZ6OHhGb291SHVrT0U4eXV1MEpMakVKbWVBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    service:
      name: mhc-webhook-webhook
      namespace: webhook
      path: /validate-cluster-x-k8s-io-v1beta2-machinehealthcheck
      port: 38193
  failurePolicy: Fail
  matchPolicy: Exact
  name: validation.v1beta2.mhc-webhook
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: webhook
  objectSelector: {}
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    operations:
    - CREATE
    - UPDATE
    resources:
    - machinehealthchecks
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
