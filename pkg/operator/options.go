package operator

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"
	"k8s.io/client-go/tools/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
)

const addressOff = "0"

// options are the flags that every operator has.
type options struct {
	leaderElect    bool
	leaseNamespace string
	election       leaderelection.LeaderElectionConfig
	probeAddress   string
	metricsAddress string
	metricsSecure  bool
	pprofAddress   string
	log            zap.Options

	workers    int
	namespaces []string
	selector   string
	dryRun     bool
}

func (o *options) addFlags(flags *pflag.FlagSet, controller bool) {
	flags.BoolVar(&o.leaderElect, "leader-elect", true, "write only while holding this operator's Lease")
	flags.StringVar(&o.leaseNamespace, "leader-election-namespace", "", "namespace of the Lease (default: the pod's, else the kubeconfig's)")
	flags.DurationVar(&o.election.LeaseDuration, "leader-election-lease-duration", 17*time.Second, "how long a standby waits for a Lease that is not renewed")
	flags.DurationVar(&o.election.RenewDeadline, "leader-election-renew-deadline", 7*time.Second, "how long a leader may write without having renewed its Lease")
	flags.DurationVar(&o.election.RetryPeriod, "leader-election-retry-period", 1500*time.Millisecond, "time between two tries to take or renew the Lease")
	flags.StringVar(&o.probeAddress, "health-probe-bind-address", ":8081", "address of /healthz and /readyz; 0 is off")
	flags.StringVar(&o.metricsAddress, "metrics-bind-address", ":8443", "address of /metrics; 0 is off")
	flags.BoolVar(&o.metricsSecure, "metrics-secure", true, "serve metrics over HTTPS, to callers that the API server allows to get /metrics")
	flags.StringVar(&o.pprofAddress, "pprof-bind-address", addressOff, "address of /debug/pprof, which has no authentication; 0 is off")

	// The message of an error says what is wrong; a stack would bury it.
	o.log.StacktraceLevel = zapcore.PanicLevel
	logFlags := flag.NewFlagSet("zap", flag.ContinueOnError)
	o.log.BindFlags(logFlags)
	flags.AddGoFlagSet(logFlags)

	o.workers = 32
	if controller {
		flags.IntVar(&o.workers, "workers", o.workers, "how many objects are reconciled at once")
		flags.StringSliceVar(&o.namespaces, "watch-namespace", nil, "act only in this namespace; repeatable (default: all)")
		flags.StringVar(&o.selector, "watch-label-selector", "", "act only on objects of the main kind that match this label selector")
		flags.BoolVar(&o.dryRun, "dry-run", false, "log each write as a diff instead of making it")
	}
}

func (o *options) validate(program Program) (Shard, error) {
	if o.workers < 1 {
		return Shard{}, fmt.Errorf("--workers must be at least 1, not %d", o.workers)
	}
	// The Lease stores whole seconds.
	switch times := o.election; {
	case times.RetryPeriod <= 0 || times.RenewDeadline < 2*times.RetryPeriod:
		return Shard{}, errors.New("--leader-election-retry-period must be above 0, and at most half of --leader-election-renew-deadline")
	case times.LeaseDuration.Truncate(time.Second) <= times.RenewDeadline:
		return Shard{}, errors.New("--leader-election-lease-duration, in whole seconds, must be longer than --leader-election-renew-deadline")
	}
	for _, listener := range []struct{ flag, address string }{
		{"health-probe-bind-address", o.probeAddress},
		{"metrics-bind-address", o.metricsAddress},
		{"pprof-bind-address", o.pprofAddress},
	} {
		if _, _, err := net.SplitHostPort(listener.address); err != nil && listener.address != addressOff {
			return Shard{}, fmt.Errorf("--%s must be HOST:PORT, :PORT or 0, not %q", listener.flag, listener.address)
		}
	}
	shard, err := newShard(o.namespaces, o.selector)
	if err == nil && program.Validate != nil {
		err = program.Validate(shard)
	}
	return shard, err
}
