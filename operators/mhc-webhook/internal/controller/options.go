package controller

import (
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/pflag"

	"fleetops.dev/operators/mhc-webhook/internal/certs"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/operator"
)

// Options are the server's own flags.
type Options struct {
	policy         *rules.Policy
	address        string
	lookupsEnabled bool
	shutdownDelay  time.Duration
	certDir        string
	service        string
	managed        certs.Managed

	host    string
	port    int
	lookups *lookups
}

// AddFlags declares them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	o.policy = rules.DefaultPolicy()
	o.policy.AddFlags(flags)
	flags.StringVar(&o.address, "webhook-bind-address", ":9443", "address of the webhooks")
	flags.BoolVar(&o.lookupsEnabled, "lookups", true, "watch Machines and MachineHealthChecks, for the warnings that compare with them")
	flags.DurationVar(&o.shutdownDelay, "shutdown-delay", 5*time.Second, "how long to go on answering after SIGTERM, while the Service drops this replica")
	flags.StringVar(&o.certDir, "cert-dir", "", "serve this folder's tls.crt and tls.key, reloaded on change, and manage no certificate")
	flags.StringVar(&o.service, "service-name", "mhc-webhook", "the Service that the certificate is issued for")
	flags.StringVar(&o.managed.Secret.Namespace, "service-namespace", "", "namespace of that Service and of the Secret (default: the Lease's)")
	flags.StringVar(&o.managed.Secret.Name, "cert-secret-name", "mhc-webhook-tls", "the Secret that holds the certificate")
	flags.StringVar(&o.managed.Configuration, "webhook-configuration-name", "mhc-webhook", "the mutating and the validating configuration that are given the CA")
	flags.DurationVar(&o.managed.Lifetime, "cert-lifetime", 90*24*time.Hour, "how long a certificate lasts; it is renewed when a third is left")
	flags.DurationVar(&o.managed.Propagation, "cert-propagation-delay", 30*time.Second, "how long API servers get to see a new CA before its certificate is served")
}

// Validate checks them.
func (o *Options) Validate(operator.Shard) error {
	const shortestLifetime = 10 * time.Minute
	host, port, _ := net.SplitHostPort(o.address)
	o.host = host
	o.port, _ = net.LookupPort("tcp", port) // It is 0 after either failure.
	switch {
	case o.port == 0:
		return fmt.Errorf("--webhook-bind-address must be HOST:PORT or :PORT, not %q", o.address)
	case o.shutdownDelay < 0:
		return fmt.Errorf("--shutdown-delay must not be negative, as %s is", o.shutdownDelay)
	case o.service == "" || o.managed.Secret.Name == "" || o.managed.Configuration == "":
		return errors.New("--service-name, --cert-secret-name and --webhook-configuration-name must not be empty")
	case o.managed.Lifetime < shortestLifetime:
		return fmt.Errorf("--cert-lifetime must be at least %s, not %s", shortestLifetime, o.managed.Lifetime)
	case o.managed.Propagation <= 0 || o.managed.Propagation > o.managed.Lifetime/10:
		return fmt.Errorf("--cert-propagation-delay must be above 0 and at most a tenth of --cert-lifetime, not %s", o.managed.Propagation)
	}
	return o.policy.Validate()
}
