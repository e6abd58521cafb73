package controller

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"fleetops.dev/operators/crd-upgrade/internal/controller/rollouts"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
)

// Options are the operator's own flags.
type Options struct {
	strategy.Limits
	engine.Config
	Rollouts rollouts.Options
}

// AddFlags adds them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	o.Limits.AddFlags(flags)
	o.Rollouts.AddFlags(flags)
	flags.DurationVar(&o.RetryDelay, "retry-delay", 10*time.Second, "wait before the first retry; it doubles up to 5m")
	flags.IntVar(&o.HistoryLimit, "history-limit", 3, "finished resources to keep for each owner")
}

// Validate checks them.
func (o *Options) Validate() error {
	if o.RetryDelay < time.Millisecond || o.RetryDelay > engine.MaxRetryDelay {
		return fmt.Errorf("--retry-delay must be from 1ms to 5m, not %s", o.RetryDelay)
	}
	if o.HistoryLimit < 0 {
		return fmt.Errorf("--history-limit must be 0 or more, not %d", o.HistoryLimit)
	}
	return cmp.Or(o.Limits.Validate(), o.Rollouts.Validate())
}
