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
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/probe"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// Probe returns the probe subcommand.
func Probe() *cobra.Command {
	var options probe.Options
	command := &cobra.Command{
		Use:   "probe NAMESPACE/NAME",
		Short: "Probe one control plane now, as the operator would, and write nothing",
		Long: "Probe one control plane now, as the operator would, and write nothing.\n\n" +
			"The probe starts from this machine, so one that goes to a Service must run inside the cluster.\n" +
			"The exit status is 0 for a good probe, 1 for a failed one, and 2 if the control plane cannot be read.",
		RunE: func(command *cobra.Command, args []string) error {
			key, err := parseKey(args)
			if err != nil {
				return err
			}
			prober, err := probe.New(options)
			if err != nil {
				return err
			}
			server, _, err := operator.Connect(command)
			if err != nil {
				return err
			}
			return probeOnce(command.Context(), server, prober, key, command.OutOrStdout())
		},
	}
	options.AddFlags(command.Flags())
	return command
}

func parseKey(args []string) (served.Key, error) {
	given := strings.Join(args, " ")
	namespace, name, _ := strings.Cut(given, "/")
	if len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return served.Key{}, fmt.Errorf("name one control plane as NAMESPACE/NAME, not %q", given)
	}
	return served.Key{Namespace: namespace, Name: name}, nil
}

func probeOnce(ctx context.Context, server *served.API, prober *probe.Prober, key served.Key, out io.Writer) error {
	plane, err := served.NewClient[*api.ControlPlane](server, api.ControlPlanes).Live(ctx, key)
	if err != nil {
		return err
	}
	if plane == nil {
		return fmt.Errorf("there is no HostedControlPlane %s: `%s list -A` shows those that exist", key, api.Operator)
	}
	var service *api.Service
	if rules.WhyService(plane) != "" {
		if service, err = served.NewClient[*api.Service](server, api.Services).Live(ctx, served.Key{Namespace: key.Namespace, Name: api.ServiceName}); err != nil {
			return err
		}
	}
	rootCA, err := served.NewClient[*api.RootCA](server, api.ConfigMaps).Live(ctx, served.Key{Namespace: key.Namespace, Name: api.RootCAName})
	if err != nil {
		return err
	}

	line := func(label, text string) { fmt.Fprintf(out, "%-8s%s\n", label+":", listing.Printable(text)) }
	target, failure := rules.ChooseTarget(plane, service)
	if failure.Found() {
		line("Target", "none")
		line("Chosen", target.Why)
	} else {
		line("Target", target.String())
		line("Chosen", target.Why)
		result := prober.Probe(ctx, target, rootCA.PEM())
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		describe(result, line)
		failure = result.Failure
	}
	if failure.Found() {
		line("Result", string(failure.Reason)+": "+failure.Message)
		return operator.ErrFinding
	}
	line("Result", "good")
	return nil
}

func describe(result probe.Result, line func(label, text string)) {
	if result.Proxy != nil {
		line("Proxy", result.Proxy.Host)
	}
	switch session := result.TLS; {
	case session != nil:
		roots := "the system roots or --extra-ca-file"
		if session.ByRootCA {
			roots = api.RootCAName
		}
		line("TLS", fmt.Sprintf("%s, verified by %s, issued by %s, expires %s",
			tls.VersionName(session.Version), roots, cmp.Or(session.Issuer, "an unnamed authority"), session.NotAfter.Format(time.DateOnly)))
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
