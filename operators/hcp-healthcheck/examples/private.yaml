# A private control plane on AWS. It is probed through its Service, and is ready
# only once its VpcEndpoint is available too. Other controllers write both statuses.
apiVersion: v1
kind: Namespace
metadata:
  name: hosted-bank
---
apiVersion: v1
kind: Service
metadata:
  name: kube-apiserver
  namespace: hosted-bank
spec:
  selector: {app: kube-apiserver}
  ports: [{port: 6443}]
---
apiVersion: avo.openshift.io/v1alpha2
kind: VpcEndpoint
metadata:
  name: private-hcp
  namespace: hosted-bank
spec:
  serviceName: com.amazonaws.vpce.eu-west-1.vpce-svc-0123456789abcdef0
  securityGroup: {}
status:
  status: available
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  name: bank
  namespace: hosted-bank
spec:
  platform:
    type: AWS
    aws:
      endpointAccess: Private
      # The CRD requires the rest. hcp-healthcheck reads none of it.
      region: eu-west-1
      rolesRef:
        controlPlaneOperatorARN: &role arn:aws:iam::123456789012:role/bank
        imageRegistryARN: *role
        ingressARN: *role
        kubeCloudControllerARN: *role
        networkARN: *role
        nodePoolManagementARN: *role
        storageARN: *role
  infraID: bank-m4p9d
  releaseImage: registry.example/ocp-release:4.19.3
  issuerURL: https://oidc.bank.example
  dns: {baseDomain: bank.example}
  etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
  pullSecret: {name: bank-pull}
  sshKey: {name: bank-ssh}
  services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
    - {service: Ignition, servicePublishingStrategy: {type: Route}}
    - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
    - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
status:
  conditions:
    - {type: Available, status: "True", reason: AsExpected, message: "", lastTransitionTime: "2026-03-02T09:00:00Z"}
