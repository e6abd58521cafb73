package certs

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// bySecretKey says where each part is kept in the Secret.
func (s *stored) bySecretKey() map[string]*[]byte {
	return map[string]*[]byte{
		corev1.TLSCertKey: &s.current.certificate, corev1.TLSPrivateKeyKey: &s.current.key,
		"next.crt": &s.next.certificate, "next.key": &s.next.key,
		"ca.crt": &s.authorities,
	}
}

func storedIn(secret *corev1.Secret) (content stored) {
	for key, part := range content.bySecretKey() {
		*part = secret.Data[key]
	}
	return content
}

// writeTo leaves the Secret's other keys alone.
func (s *stored) writeTo(secret *corev1.Secret) {
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for key, part := range s.bySecretKey() {
		if *part == nil {
			delete(secret.Data, key)
		} else {
			secret.Data[key] = *part
		}
	}
}

// clientConfigs returns that of each entry of a webhook configuration.
func clientConfigs(configuration client.Object) (configs []*admissionregistrationv1.WebhookClientConfig) {
	switch typed := configuration.(type) {
	case *admissionregistrationv1.MutatingWebhookConfiguration:
		for i := range typed.Webhooks {
			configs = append(configs, &typed.Webhooks[i].ClientConfig)
		}
	case *admissionregistrationv1.ValidatingWebhookConfiguration:
		for i := range typed.Webhooks {
			configs = append(configs, &typed.Webhooks[i].ClientConfig)
		}
	}
	return configs
}

func caBundles(configurations ...client.Object) (bundles [][]byte) {
	for _, configuration := range configurations {
		for _, config := range clientConfigs(configuration) {
			bundles = append(bundles, config.CABundle)
		}
	}
	return bundles
}
