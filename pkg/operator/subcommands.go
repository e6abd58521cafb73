package operator

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"

	"fleetops.dev/pkg/doctor"
)

// addCommonCommands adds the subcommands that every binary has.
func addCommonCommands(root *cobra.Command, program Program) {
	root.AddCommand(doctorCommand(program), &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  " + program.Name + " version",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(command.OutOrStdout(), program.Name, program.Version)
			return err
		},
	})

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	examples := map[string]string{
		"bash":       "  source <(%s completion bash)",
		"zsh":        "  source <(%s completion zsh)",
		"fish":       "  %s completion fish | source",
		"powershell": "  %s completion powershell | Out-String | Invoke-Expression",
	}
	completion.Example = fmt.Sprintf(examples["bash"], program.Name)
	for _, shell := range completion.Commands() {
		shell.Example = fmt.Sprintf(examples[shell.Name()], program.Name)
	}
}

func doctorCommand(program Program) *cobra.Command {
	var fleet doctor.Scope
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the install, and say how to fix what is wrong",
		Long: "Checks that the CRDs are served, that each release is running and has the rights that it needs,\n" +
			"and that every object has exactly one writer. It writes nothing. The exit status is 1 if a check fails.",
		Example: fmt.Sprintf("  %s doctor\n  %[1]s doctor --context production", program.Name),
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			cluster, err := Connect(command, doctor.Scheme)
			if err != nil {
				return err
			}
			install := doctor.Install{
				Client: cluster, Catalog: cluster.Catalog, Operator: program.Name, Checks: program.Doctor, Parse: program.parseArgs, Fleet: fleet,
			}
			if !install.Run(command.Context(), command.OutOrStdout()) {
				return ErrFinding
			}
			return nil
		},
	}
	if program.Controller {
		command.Flags().StringSliceVarP(&fleet.Namespaces, "namespace", "n", nil, "check only the fleet's objects in this namespace; repeatable (default: all)")
		command.Flags().FuncP("selector", "l", "check only the fleet's objects that match this label `selector`", func(text string) (err error) {
			fleet.Labels, err = labels.Parse(text)
			return err
		})
	}
	return command
}

// parseArgs reads a release's arguments as the operator would.
func (p Program) parseArgs(args []string) (doctor.Settings, error) {
	var options options
	flags := pflag.NewFlagSet(p.Name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	// The release may be of another version than this command.
	flags.ParseErrorsAllowlist.UnknownFlags = true
	p.addFlags(flags, &options)
	if err := flags.Parse(args); err != nil {
		return doctor.Settings{}, err
	}
	shard, err := newShard(options.namespaces, options.selector)
	settings := doctor.Settings{Flags: map[string]string{}, Shard: doctor.Scope(shard), DryRun: options.dryRun}
	// A standby may be one try late in seeing the last renewal and one in taking over, and client-go's jitter makes each up to 2.2 periods.
	settings.Failover = options.election.LeaseDuration + 5*options.election.RetryPeriod
	flags.VisitAll(func(flag *pflag.Flag) { settings.Flags[flag.Name] = flag.Value.String() })
	if options.leaderElect {
		settings.Lease.Namespace, settings.Lease.Name = options.leaseNamespace, shard.leaseName(p.Name)
		if options.dryRun {
			settings.Lease.Name += "-dry-run"
		}
	}
	return settings, err
}
