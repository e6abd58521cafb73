package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Polling needs only the right to get, and outlasts a restart of the API server with no more code.
const (
	pollInterval = time.Second
	// leaseInterval is longer, because that request lists the whole cluster's Leases.
	leaseInterval = 10 * time.Second
)

// Wait returns the wait subcommand.
func Wait() *cobra.Command {
	var (
		w       waiter
		timeout time.Duration
	)
	command := &cobra.Command{
		Use:   "wait NAMESPACE/NAME",
		Short: "Wait until a control plane is ready and not known to be down",
		Long: "Wait until a control plane is ready and not known to be down, and print each change of reason.\n\n" +
			"The exit status is 0 once it is, 1 at the time-out, and 2 if the cluster cannot be read.",
		Example: "  hcp-healthcheck wait clusters-edge/edge --timeout 45m",
		RunE: func(command *cobra.Command, args []string) (err error) {
			if timeout <= 0 {
				return fmt.Errorf("--timeout must be above 0, not %s", timeout)
			}
			w.key, err = parseKey(args)
			if err := errors.Join(err, w.suffix.Validate()); err != nil {
				return err
			}
			if w.reader, err = operator.Connect(command, api.Scheme); err != nil {
				return err
			}
			w.out, w.leases = command.OutOrStdout(), leases{reader: w.reader, notes: command.ErrOrStderr()}
			timedOut := fmt.Errorf("%s is not ready after %s", w.key, timeout)
			ctx, cancel := context.WithTimeoutCause(command.Context(), timeout, timedOut)
			defer cancel()
			if err := w.wait(ctx); !errors.Is(err, timedOut) {
				return err
			}
			fmt.Fprintln(command.ErrOrStderr(), timedOut)
			return operator.ErrFinding
		},
	}
	command.Flags().DurationVar(&timeout, "timeout", 30*time.Minute, "how long to wait")
	w.suffix.AddFlag(command.Flags())
	return command
}

type waiter struct {
	key    client.ObjectKey
	suffix api.Suffix
	reader client.Reader
	out    io.Writer

	leases       leases
	leasesReadAt time.Time
	// verdictVersion is the ConfigMap's resourceVersion when the Leases were read.
	verdictVersion string
	lastPrinted    string
}

func (w *waiter) wait(ctx context.Context) error {
	for {
		verdict, err := w.read(ctx)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err), errors.Is(err, crds.ErrNotServed):
			return err
		case err != nil:
			w.print("Retrying", err.Error())
		case verdict.Ready == api.True && verdict.Live == api.False:
			w.print("NotLive", rules.WithChecks("The API server is down, with "+string(verdict.LiveReason), verdict.FailedChecks))
		default:
			w.print(string(verdict.Reason), verdict.Message)
			if verdict.Ready == api.True {
				return nil
			}
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
}

func (w *waiter) read(ctx context.Context) (api.Verdict, error) {
	plane := kube.Metadata(api.HostedControlPlaneKind)
	if err := w.reader.Get(ctx, w.key, plane); err != nil {
		return api.Verdict{Reason: notFound, Message: "There is no HostedControlPlane " + w.key.String()}, kube.IgnoreGone(err)
	}
	configMap, err := kube.Get[corev1.ConfigMap](ctx, w.reader, w.suffix.VerdictOf(w.key))
	if err != nil {
		return api.Verdict{}, err
	}
	if configMap != nil && (configMap.ResourceVersion != w.verdictVersion || time.Since(w.leasesReadAt) > leaseInterval) {
		w.verdictVersion, w.leasesReadAt = configMap.ResourceVersion, time.Now()
		w.leases.expire()
	}
	return currentVerdict(ctx, plane, configMap, &w.leases), nil
}

// print skips a repeat, and an error that follows an error.
func (w *waiter) print(reason, message string) {
	line := report.Printable(reason + ": " + message)
	identity := line
	if reason == "Retrying" {
		identity = reason
	}
	if identity != w.lastPrinted {
		w.lastPrinted = identity
		fmt.Fprintln(w.out, time.Now().UTC().Format(time.RFC3339), line)
	}
}
