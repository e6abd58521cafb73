# A public control plane, which is probed at the endpoint in its status.
# HyperShift writes that status; kubectl apply drops it, so without HyperShift the verdict is NotAvailable.
apiVersion: v1
kind: Namespace
metadata:
  name: hosted-shop
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  name: shop
  namespace: hosted-shop
spec:
  platform: {type: None}
  # The CRD requires the rest. hcp-healthcheck reads none of it.
  infraID: shop-7k2xq
  releaseImage: registry.example/ocp-release:4.19.3
  issuerURL: https://oidc.shop.example
  dns: {baseDomain: shop.example}
  etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
  pullSecret: {name: shop-pull}
  sshKey: {name: shop-ssh}
  services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
    - {service: Ignition, servicePublishingStrategy: {type: Route}}
    - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
    - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
status:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 6443}
  conditions:
    - {type: Available, status: "True", reason: AsExpected, message: "", lastTransitionTime: "2026-03-02T09:00:00Z"}
