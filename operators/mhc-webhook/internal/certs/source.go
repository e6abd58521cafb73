package certs

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Source returns the certificate to serve now.
type Source func() (*tls.Certificate, error)

// FromDir follows the certificate that something else keeps in a folder.
func FromDir(mgr manager.Manager, dir string) (Source, error) {
	watcher, err := certwatcher.New(filepath.Join(dir, corev1.TLSCertKey), filepath.Join(dir, corev1.TLSPrivateKeyKey))
	if err != nil {
		return nil, fmt.Errorf("--cert-dir: %w", err)
	}
	return func() (*tls.Certificate, error) { return watcher.GetCertificate(nil) }, mgr.Add(watcher)
}

// Ready is a readiness check: there is a certificate, and it has not expired.
func (s Source) Ready(*http.Request) error {
	certificate, err := s()
	if err == nil && time.Now().After(certificate.Leaf.NotAfter) {
		return fmt.Errorf("the serving certificate expired at %s", certificate.Leaf.NotAfter.Format(time.RFC3339))
	}
	return err
}

// Expiry is the metric of when the certificate ends.
func (s Source) Expiry() prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "mhc_webhook_certificate_expiry_timestamp_seconds",
		Help: "When the certificate that this replica serves expires, or 0 if it has none.",
	}, func() float64 {
		certificate, err := s()
		if err != nil {
			return 0
		}
		return float64(certificate.Leaf.NotAfter.Unix())
	})
}
