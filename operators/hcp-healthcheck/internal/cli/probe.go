// Package cli holds the subcommands. They write nothing to the cluster.
package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/probe"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// expiryWarning is also when the chart's alert fires.
const expiryWarning = 7 * 24 * time.Hour

// Probe returns the probe subcommand.
func Probe() *cobra.Command {
	var options probe.Options
	command := &cobra.Command{
		Use:   "probe NAMESPACE/NAME",
		Short: "Probe one control plane now, as the operator would, and write nothing",
		Long: "Probe one control plane now, as the operator would, and write nothing.\n\n" +
			"The probe starts from this machine, so one that goes to a Service must run inside the cluster.\n" +
			"The exit status is 0 for a good probe, 1 for a failed one, and 2 if the control plane cannot be read.",
		Example: "  hcp-healthcheck probe clusters-edge/edge",
		RunE: func(command *cobra.Command, args []string) error {
			key, err := parseKey(args)
			if err != nil {
				return err
			}
			prober, err := probe.New(options)
			if err != nil {
				return err
			}
			cluster, err := operator.Connect(command, api.Scheme)
			if err != nil {
				return err
			}
			return probeOnce(command.Context(), cluster, prober, key, command.OutOrStdout())
		},
	}
	options.AddFlags(command.Flags())
	return command
}

func parseKey(args []string) (client.ObjectKey, error) {
	given := strings.Join(args, " ")
	namespace, name, _ := strings.Cut(given, "/")
	if len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return client.ObjectKey{}, fmt.Errorf("name one control plane as NAMESPACE/NAME, not %q", given)
	}
	return client.ObjectKey{Namespace: namespace, Name: name}, nil
}

func probeOnce(ctx context.Context, reader client.Reader, prober *probe.Prober, key client.ObjectKey, out io.Writer) error {
	plane, err := kube.Get[api.HostedControlPlane](ctx, reader, key)
	if err != nil {
		return err
	}
	if plane == nil {
		return fmt.Errorf("there is no HostedControlPlane %s: `%s list -A` shows those that exist", key, api.Operator)
	}
	if plane.DecodeError != nil {
		return fmt.Errorf("reading %s: %w", key, plane.DecodeError)
	}
	var service *corev1.Service
	if rules.WhyService(plane) != "" {
		service, err = kube.Get[corev1.Service](ctx, reader, client.ObjectKey{Namespace: key.Namespace, Name: api.ServiceName})
		if err != nil {
			return err
		}
	}
	trust, err := readTrust(ctx, reader, plane)
	if err != nil {
		return err
	}

	line := func(label, text string) { fmt.Fprintf(out, "%-8s%s\n", label+":", report.Printable(text)) }
	target, failure := rules.ChooseTarget(plane, service)
	if failure.Found() {
		line("Target", "none")
		line("Chosen", target.Why)
	} else {
		line("Target", target.String())
		line("Chosen", target.Why)
		result := prober.Probe(ctx, target, trust)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		describe(result, line)
		failure = result.Failure
		failure.Message = rules.WithChecks(failure.Message, result.FailedChecks)
	}
	if failure.Found() {
		line("Result", string(failure.Reason)+": "+failure.Message)
		return operator.ErrFinding
	}
	line("Result", "good")
	return nil
}

func readTrust(ctx context.Context, reader client.Reader, plane *api.HostedControlPlane) (probe.Trust, error) {
	rootCA, err := kube.Get[corev1.ConfigMap](ctx, reader, client.ObjectKey{Namespace: plane.Namespace, Name: api.RootCAName})
	var bundle *corev1.ConfigMap
	if key, named := plane.TrustBundleKey(); named && err == nil {
		bundle, err = kube.Get[corev1.ConfigMap](ctx, reader, key)
	}
	return probe.Trust{RootCA: api.RootCA(rootCA), AdditionalBundle: api.TrustBundle(bundle)}, err
}

func describe(result probe.Result, line func(label, text string)) {
	if result.Proxy != nil {
		line("Proxy", result.Proxy.Host)
	}
	switch session := result.TLS; {
	case session != nil:
		line("TLS", fmt.Sprintf("%s, verified by %s, issued by %s, expires %s",
			tls.VersionName(session.Version), session.VerifiedBy, cmp.Or(session.Issuer, "an unnamed authority"),
			result.CertificateExpiry.Format(time.DateOnly)))
		if left := time.Until(result.CertificateExpiry); left < expiryWarning {
			line("Note", "the certificate expires in "+duration.HumanDuration(left))
		}
	case result.Failure.Reason == api.TLSError:
		line("TLS", "failed")
	default:
		line("TLS", "no handshake")
	}
	if result.Status == 0 {
		line("Status", "none")
	} else {
		line("Status", probe.StatusLine(result.Status))
	}
	line("Time", result.Ended.Sub(result.Started).Round(100*time.Microsecond).String())
}
