package controller

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/probe"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/operator"
)

// Options are the operator's own flags.
type Options struct {
	policy rules.Policy
	suffix api.Suffix
	probe  probe.Options
	prober *probe.Prober
}

// AddFlags adds them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.IntVar(&o.policy.Streak.Successes, "successes", 5, "good probes in a row that make a control plane ready")
	flags.DurationVar(&o.policy.Streak.Interval, "interval", 30*time.Second, "time between two probes of a streak")
	flags.DurationVar(&o.policy.SkipAge, "skip-age", 3*time.Hour, "a control plane older than this needs one good probe, not a streak; 0 is off")
	flags.DurationVar(&o.policy.MonitorInterval, "monitor-interval", time.Minute, "time between two probes once the streak has passed; 0 is off")
	flags.StringVar(&o.policy.VpcEndpointName, "vpc-endpoint-name", "private-hcp", "the VpcEndpoint that an AWS control plane waits for, if it or its template exists; empty is off")
	flags.BoolVar(&o.policy.SkipChecks, "skip-infrastructure-health-check", false, "call every control plane ready and probe none; for test fleets")
	o.suffix.AddFlag(flags)
	o.probe.AddFlags(flags)
}

// Validate checks them.
func (o *Options) Validate(operator.Shard) (err error) {
	switch policy := o.policy; {
	case policy.Streak.Successes <= 0:
		return fmt.Errorf("--successes must be above 0, not %d", policy.Streak.Successes)
	case policy.Streak.Interval <= 0:
		return fmt.Errorf("--interval must be above 0, not %s", policy.Streak.Interval)
	case policy.SkipAge < 0:
		return fmt.Errorf("--skip-age must be 0 or more, not %s", policy.SkipAge)
	case policy.MonitorInterval < 0:
		return fmt.Errorf("--monitor-interval must be 0 or more, not %s", policy.MonitorInterval)
	case policy.VpcEndpointName != "" && len(validation.IsDNS1123Subdomain(policy.VpcEndpointName)) > 0:
		return fmt.Errorf("--vpc-endpoint-name %q is not an object's name", policy.VpcEndpointName)
	}
	if err := o.suffix.Validate(); err != nil {
		return err
	}
	o.prober, err = probe.New(o.probe)
	return err
}
