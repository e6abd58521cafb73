package controller

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"fleetops.dev/operators/mhc-webhook/internal/certs"
	"fleetops.dev/pkg/operator"
)

// Serve adds the webhook server. It and its certificate last as long as the process.
func (o *Options) Serve(process *operator.Process) error {
	certificate, err := o.certificate(process)
	if err != nil {
		return err
	}
	webhooks := &Webhooks{Policy: o.policy, Log: process.GetLogger()}
	if o.lookupsEnabled {
		o.lookups = newLookups(metrics.Registry)
		webhooks.Lookup = o.lookups.related
	}
	server := webhook.NewServer(webhook.Options{
		Host: o.host, Port: o.port, WebhookMux: webhooks.Mux(metrics.Registry),
		TLSOpts: []func(*tls.Config){func(config *tls.Config) {
			config.NextProtos = []string{"http/1.1"} // The API server uses no other for a Service.
			config.DynamicRecordSizingDisabled = true
			config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return certificate() }
		}},
	})
	// The manager stops its webhook servers last, so they answer while the Service drops this replica.
	drain := operator.Everywhere(func(ctx context.Context) error {
		<-ctx.Done()
		webhooks.draining.Store(true)
		time.Sleep(o.shutdownDelay)
		return nil
	})
	return errors.Join(
		metrics.Registry.Register(certificate.Expiry()),
		process.AddReadyzCheck("certificate", certificate.Ready),
		process.AddReadyzCheck("webhook", server.StartedChecker()),
		process.Add(server),
		process.Add(drain),
	)
}

func (o *Options) certificate(process *operator.Process) (certs.Source, error) {
	if o.certDir != "" {
		return certs.FromDir(process, o.certDir)
	}
	o.managed.Secret.Namespace = cmp.Or(o.managed.Secret.Namespace, process.Namespace)
	o.managed.Host = o.service + "." + o.managed.Secret.Namespace + ".svc"
	return o.managed.Certificate, nil
}

// Setup adds the certificate's controller, and the caches of Machines and MachineHealthChecks.
func (o *Options) Setup(ctx context.Context, mgr *operator.Manager) error {
	if o.certDir == "" {
		if err := o.managed.SetupWithManager(ctx, mgr); err != nil {
			return err
		}
	}
	if o.lookups == nil {
		return nil
	}
	return o.lookups.setupWithManager(ctx, mgr)
}
