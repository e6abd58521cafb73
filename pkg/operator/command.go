// Package operator is what every fleetops binary shares: flags, logging, probes,
// metrics, leader election, shards, Events, and the manager that controllers are set up with.
package operator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"fleetops.dev/pkg/doctor"
)

const (
	exitFailure  = 1
	exitUnusable = 2
)

// ErrFinding ends a subcommand with exit status 1, and prints nothing: the
// command worked, and has reported what it found. Any other error is printed
// and gives status 2.
var ErrFinding = errors.New("finding")

// Program describes one binary.
type Program struct {
	Name    string
	Version string
	// Summary is one sentence for --help.
	Summary string
	// Controller adds --workers, --watch-namespace, --watch-label-selector and --dry-run.
	Controller bool
	// Flags adds the operator's own flags.
	Flags func(*pflag.FlagSet)
	// Validate checks those flags, before any request is made.
	Validate func(Shard) error
	// Scheme has the operator's types.
	Scheme *runtime.Scheme
	// Serve, if set, is called once. It adds the servers and checks that last as long as the process.
	Serve func(*Process) error
	// Setup adds caches and controllers, and must not block. It is called again, with a
	// new Manager, when the answer to one of its look-ups changes. ctx ends with the Manager.
	Setup    func(ctx context.Context, mgr *Manager) error
	Commands []*cobra.Command
	// Doctor is the operator's part of the doctor subcommand.
	Doctor doctor.Checks
}

func (p Program) addFlags(flags *pflag.FlagSet, common *options) {
	common.addFlags(flags, p.Controller)
	if p.Flags != nil {
		p.Flags(flags)
	}
}

// runError marks a failure of the running operator, as against bad usage.
type runError struct{ error }

// Main runs the program and exits.
func Main(program Program) {
	err := newCommand(program).ExecuteContext(signals.SetupSignalHandler())
	switch {
	case err == nil:
		return
	case errors.Is(err, ErrFinding):
		os.Exit(exitFailure)
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", program.Name, err)
	if errors.As(err, new(runError)) {
		os.Exit(exitFailure)
	}
	os.Exit(exitUnusable)
}

func newCommand(program Program) *cobra.Command {
	program.Version = strings.TrimSpace(program.Version)
	var options options
	root := &cobra.Command{
		Use:           program.Name,
		Long:          program.Summary + "\n\nWith no subcommand, it runs the operator. Outside a pod, that takes --kubeconfig or --context.",
		Version:       program.Version,
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, _ []string) error {
			shard, err := options.validate(program)
			// Somebody who only types the name must not start an operator against their current cluster.
			flags := command.Flags()
			intended := os.Getenv("KUBERNETES_SERVICE_HOST") != "" || flags.Changed("kubeconfig") || flags.Changed("context")
			switch {
			case err != nil:
				return err
			case !intended && flags.NFlag() == 0:
				return command.Help()
			case !intended:
				return errors.New("outside a pod, the operator runs only with --kubeconfig or --context")
			}
			if err := run(command, program, options, shard); err != nil && command.Context().Err() == nil {
				return runError{err}
			}
			return nil
		},
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
	})
	addConnectionFlags(root.PersistentFlags())
	program.addFlags(root.Flags(), &options)
	root.AddCommand(program.Commands...)
	addCommonCommands(root, program)
	return root
}
