package oacpdeployment

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
)

const (
	ocpRelease = "quay.io/openshift-release-dev/ocp-release:"

	vips       = `apiVIPs: [192.0.2.4], ingressVIPs: [192.0.2.5]`
	useMirrors = `imageRegistryRef: {name: mirrors}`
)

const authority = `-----BEGIN CERTIFICATE-----
MIIBjTCCATOgAwIBAgIUVufBrKW+RN3d7dMhmUCsIraFHoIwCgYIKoZIzj0EAwIw
HDEaMBgGA1UEAwwRZXhhbXBsZSBtaXJyb3IgQ0EwHhcNMjcwMTAyMTM0MTUzWhcN
NDYxMjI4MTM0MTUzWjAcMRowGAYDVQQDDBFleGFtcGxlIG1pcnJvciBDQTBZMBMG
ByqGSM49AgEGCCqGSM49AwEHA0IABIofFjPDDOXuHWKyz2cFV4AjqePkydRveMan
l8YEsJTVWxUwD7Pv2tgZ8r+a5hi51postazQO0hz1i7NczsLf+6jUzBRMB0GA1Ud
DgQWBBQTsZ8wTCPwyhQ0cPpTlC5vZPoalDAfBgNVHSMEGDAWgBQTsZ8wTCPwyhQ0
cPpTlC5vZPoalDAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDb
2BuMBeHHRuOVneSc/fKw4pz6FlPI39O5kd4YC23MMgIgIIUxsZEWx6cz0X9ChA0a
/Ijo0Zqv0Z9sd0wpb3RX+ZE=
-----END CERTIFICATE-----
`

var (
	configTemplates = cluster.CRD{
		Group: "bootstrap.cluster.x-k8s.io", Kind: "OpenshiftAssistedConfigTemplate", Plural: "openshiftassistedconfigtemplates", Versions: []string{"v1alpha2"},
	}

	clusters           = cluster.Clusters.Stored()
	machineDeployments = cluster.MachineDeployments.Stored()
	controlPlanes      = cluster.AssistedControlPlanes.Stored()
	deployments        = cluster.ClusterDeployments.Stored()
	imageSets          = cluster.ClusterImageSets.Stored()
	installs           = cluster.AgentClusterInstalls.Stored()
)

// site is one cluster to be installed. Only namespace and name are needed.
type site struct {
	namespace, name string
	// release is 4.19.2 and replicas is 3 unless set.
	release  string
	replicas int
	// config is more of the control plane's spec.config, as entries of a YAML flow mapping.
	config string
	// templateLabels and the control plane's annotations are entries too.
	templateLabels, annotations string
	// architecture is the control plane's, and x86_64 unless set.
	architecture string
	// labels go on the ClusterDeployment.
	labels map[string]string
}

func (s site) cluster() cluster.Ref      { return clusters.Ref(s.namespace, s.name) }
func (s site) controlPlane() cluster.Ref { return controlPlanes.Ref(s.namespace, s.name) }
func (s site) deployment() cluster.Ref   { return deployments.Ref(s.namespace, s.name) }
func (s site) install() cluster.Ref      { return installs.Ref(s.namespace, s.name) }
func (s site) imageSet() cluster.Ref     { return imageSets.Ref("", s.name) }
func (s site) manifests() cluster.Ref {
	return cluster.ConfigMaps.Ref(s.namespace, s.name+"-registry-manifests")
}

// create makes the Cluster, its control plane and then the ClusterDeployment.
func (s site) create(t cluster.T, c *cluster.Cluster) {
	t.Helper()
	s.createDeployment(t, c, s.createControlPlane(t, c))
}

func (s site) createControlPlane(t cluster.T, c *cluster.Cluster) cluster.Object {
	t.Helper()
	return createOwned(t, c, cluster.Parse(t, s.controlPlaneYAML())[0], c.Create(t, s.clusterYAML())[0])
}

func (s site) createDeployment(t cluster.T, c *cluster.Cluster, controlPlane cluster.Object) {
	t.Helper()
	deployment := cluster.Parse(t, s.deploymentYAML())[0]
	deployment.SetLabels(s.labels)
	createOwned(t, c, deployment, controlPlane)
}

// delete also does the garbage collector's part.
func (s site) delete(t cluster.T, c *cluster.Cluster) {
	t.Helper()
	for _, ref := range []cluster.Ref{s.cluster(), s.controlPlane(), s.deployment(), s.install()} {
		c.Delete(t, ref)
	}
}

// createAsUpstream makes the site with the set and install that the upstream provider would have written.
func (s site) createAsUpstream(t cluster.T, c *cluster.Cluster) {
	t.Helper()
	owner := c.Create(t, s.clusterYAML())[0]
	controlPlane := c.Create(t, s.controlPlaneYAML())[0]
	s.createDeployment(t, c, controlPlane)
	c.Create(t, imageSetYAML(s.name, upstreamDigest)+"---"+s.foreignInstallYAML(s.name))
	// Until the control plane has its owner, the operator waits.
	s.setOwner(t, c, owner)
}

func (s site) setOwner(t cluster.T, c *cluster.Cluster, owner cluster.Object) {
	t.Helper()
	c.Patch(t, s.controlPlane(), fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: %s, kind: Cluster, name: %s, uid: %s}]}",
		owner.GetAPIVersion(), owner.GetName(), owner.GetUID()))
}

func createOwned(t cluster.T, c *cluster.Cluster, object, owner cluster.Object) cluster.Object {
	t.Helper()
	object.SetOwnerReferences([]metav1.OwnerReference{owner.AsOwner()})
	return c.CreateObject(t, object)
}

// createFromFile creates a file's objects in order, and makes a Cluster the
// owner of the control plane after it, as Cluster API would.
func createFromFile(t cluster.T, c *cluster.Cluster, manifests string) (s site) {
	t.Helper()
	var owner cluster.Object
	for _, object := range cluster.Parse(t, manifests) {
		if object.GetKind() == controlPlanes.Kind {
			object.SetOwnerReferences([]metav1.OwnerReference{owner.AsOwner()})
			s = site{namespace: object.GetNamespace(), name: object.GetName()}
		}
		if created := c.CreateObject(t, object); created.GetKind() == clusters.Kind {
			owner = created
		}
	}
	return s
}

func (s site) clusterYAML() string {
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {namespace: %s, name: %s}
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: OpenshiftAssistedControlPlane, name: %[2]s}
  clusterNetwork:
    pods: {cidrBlocks: [10.128.0.0/14]}
    services: {cidrBlocks: [172.30.0.0/16]}
`, s.namespace, s.name)
}

func (s site) controlPlaneYAML() string {
	return fmt.Sprintf(`
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: OpenshiftAssistedControlPlane
metadata: {namespace: %s, name: %s, annotations: {%s}}
spec:
  replicas: %d
  distributionVersion: %s
  config: {baseDomain: example.com, %s}
  openshiftAssistedConfigSpec: {cpuArchitecture: %s}
  machineTemplate:
    metadata: {labels: {%s}}
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: Metal3MachineTemplate, name: masters}
`, s.namespace, s.name, s.annotations, cmp.Or(s.replicas, 3), cmp.Or(s.release, "4.19.2"), s.config, cmp.Or(s.architecture, "x86_64"), s.templateLabels)
}

func (s site) deploymentYAML() string {
	return fmt.Sprintf(`
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {namespace: %s, name: %s}
spec:
  clusterName: %[2]s
  baseDomain: example.com
  platform: {agentBareMetal: {agentSelector: {}}}
  clusterInstallRef: {group: extensions.hive.openshift.io, version: v1beta1, kind: AgentClusterInstall, name: %[2]s}
`, s.namespace, s.name)
}

func (s site) workersYAML(name string, replicas int) string {
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {namespace: %s, name: %s}
spec:
  clusterName: %s
  replicas: %d
  selector: {matchLabels: {role: worker}}
  template:
    spec:
      clusterName: %[3]s
      bootstrap: {dataSecretName: none}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: Metal3MachineTemplate, name: workers}
`, s.namespace, name, s.name, replicas)
}

func (s site) bootstrapYAML(name, architecture string) string {
	return fmt.Sprintf(`
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha2
kind: OpenshiftAssistedConfig
metadata: {namespace: %s, name: %s, labels: {cluster.x-k8s.io/cluster-name: %s}}
spec: {cpuArchitecture: %s}
`, s.namespace, name, s.name, architecture)
}

func (s site) templateYAML(name, architecture string) string {
	return fmt.Sprintf(`
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha2
kind: OpenshiftAssistedConfigTemplate
metadata: {namespace: %s, name: %s}
spec: {template: {spec: {cpuArchitecture: %s}}}
`, s.namespace, name, architecture)
}

func (s site) mirrorsYAML(name, host string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: %s, name: %s}\n%s\n", s.namespace, name, mirrorData(host))
}

func mirrorData(host string) string {
	registries := fmt.Sprintf(`[[registry]]
location = "quay.io/openshift-release-dev"
mirror = [{location = "%s/release", pull-from-mirror = "digest-only"}, {location = "%[1]s/tags", pull-from-mirror = "tag-only"}]`, host)
	return fmt.Sprintf("data: {registries.conf: %q, ca-bundle.crt: %q}", registries, strings.Repeat(authority, 2))
}

// foreignInstallYAML is an install as the upstream provider or a person makes it.
func (s site) foreignInstallYAML(imageSet string) string {
	return fmt.Sprintf(`
apiVersion: extensions.hive.openshift.io/v1beta1
kind: AgentClusterInstall
metadata: {namespace: %s, name: %s}
spec:
  clusterDeploymentRef: {name: %[2]s}
  imageSetRef: {name: %s}
  platformType: None
  networking: {userManagedNetworking: true}
  provisionRequirements: {controlPlaneAgents: 1}
`, s.namespace, s.name, imageSet)
}

func imageSetYAML(name, image string) string {
	return fmt.Sprintf("apiVersion: hive.openshift.io/v1\nkind: ClusterImageSet\nmetadata: {name: %s}\nspec: {releaseImage: %q}\n", name, image)
}

// completed is the status that assisted-service gives an install.
func completed(reason string) string {
	return fmt.Sprintf(`status: {conditions: [{type: Completed, status: "False", reason: %s}]}`, reason)
}
