package capi

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
)

// path returns the path of one of the manager's files in the module cache.
func (m manager) path(t cluster.T, file string) string {
	t.Helper()
	command := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", m.module)
	command.Dir, command.Env = cluster.Path("hack", "capi"), append(os.Environ(), "GOWORK=off")
	dir := strings.TrimSpace(cluster.Exec(t, command).Must(t))
	require.NotEmpty(t, dir, "%s is not downloaded; run `make test-capi`", m.module)
	return filepath.Join(dir, m.folder, file)
}

// installManifests creates a manager's CRDs and webhook configurations as they
// are released, except that they call address in place of a Service.
func (m *Management) installManifests(t cluster.T, manager manager, address string, caBundle []byte) {
	t.Helper()
	direct := func(config admissionv1.WebhookClientConfig) admissionv1.WebhookClientConfig {
		return admissionv1.WebhookClientConfig{URL: new("https://" + address + *config.Service.Path), CABundle: caBundle}
	}
	admission := m.Clientset.AdmissionregistrationV1()
	definitions := apiextensions.NewForConfigOrDie(m.Config).CustomResourceDefinitions()

	var crds []cluster.Ref
	for _, object := range cluster.Parse(t, m.Kubectl(t, "", "kustomize", manager.path(t, "config/default")).Must(t)) {
		var err error
		switch object.GetKind() {
		case "CustomResourceDefinition":
			var crd apiextensionsv1.CustomResourceDefinition
			object.Into(t, &crd)
			if conversion := crd.Spec.Conversion; conversion != nil && conversion.Webhook != nil {
				url := "https://" + address + *conversion.Webhook.ClientConfig.Service.Path
				conversion.Webhook.ClientConfig = &apiextensionsv1.WebhookClientConfig{URL: &url, CABundle: caBundle}
			}
			_, err = definitions.Create(t.Context(), &crd, metav1.CreateOptions{})
			crds = append(crds, cluster.Definitions.Ref("", crd.Name))
		case "MutatingWebhookConfiguration":
			var configuration admissionv1.MutatingWebhookConfiguration
			object.Into(t, &configuration)
			for i, webhook := range configuration.Webhooks {
				configuration.Webhooks[i].ClientConfig = direct(webhook.ClientConfig)
			}
			_, err = admission.MutatingWebhookConfigurations().Create(t.Context(), &configuration, metav1.CreateOptions{})
		case "ValidatingWebhookConfiguration":
			var configuration admissionv1.ValidatingWebhookConfiguration
			object.Into(t, &configuration)
			for i, webhook := range configuration.Webhooks {
				configuration.Webhooks[i].ClientConfig = direct(webhook.ClientConfig)
			}
			_, err = admission.ValidatingWebhookConfigurations().Create(t.Context(), &configuration, metav1.CreateOptions{})
		}
		require.NoError(t, err, "creating %s", object.Ref())
	}
	for _, crd := range crds {
		m.Await(t, crd, `.status.conditions[?(@.type=="Established")].status`, "True")
	}
}
