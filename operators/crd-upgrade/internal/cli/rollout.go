package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Rollout returns the rollout subcommand.
func Rollout() *cobra.Command {
	command := &cobra.Command{
		Use: "rollout", Short: "Plan, watch, approve and retry an UpgradeRollout", Args: cobra.NoArgs,
		Example: "  crd-upgrade rollout plan -f rollout.yaml --live\n  crd-upgrade rollout status nodes -n fleet",
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.PersistentFlags().StringP("namespace", "n", "", "the rollout's namespace (default: the kubeconfig's)")
	command.AddCommand(rolloutPlan(), rolloutStatus(), rolloutApprove(), rolloutRetry())
	return command
}

// liveRollout is a rollout in the cluster that the command line names.
type liveRollout struct {
	cluster *operator.Connection
	key     client.ObjectKey
}

func connectToRollout(command *cobra.Command, name string) (liveRollout, error) {
	cluster, err := operator.Connect(command, api.Scheme)
	if err != nil {
		return liveRollout{}, err
	}
	return liveRollout{cluster, client.ObjectKey{Namespace: cmp.Or(command.Flag("namespace").Value.String(), cluster.Namespace), Name: name}}, nil
}

func (l liveRollout) get(ctx context.Context) (*api.UpgradeRollout, error) {
	current := new(api.UpgradeRollout)
	if err := l.cluster.Get(ctx, l.key, current); err != nil {
		return nil, fmt.Errorf("reading rollout %s: %w", l.key, err)
	}
	if current.DecodeError != nil {
		return nil, fmt.Errorf("reading rollout %s: %w", l.key, current.DecodeError)
	}
	return current, nil
}

// editRollout makes one edit to the rollout as it is now, and prints what edit returns.
func editRollout(command *cobra.Command, name string, edit func(*api.UpgradeRollout) (string, error)) error {
	live, err := connectToRollout(command, name)
	if err != nil {
		return err
	}
	// The operator writes the status often while runs end.
	backoff := retry.DefaultRetry
	backoff.Steps = 50
	return retry.RetryOnConflict(backoff, func() error {
		before, err := live.get(command.Context())
		if err != nil {
			return err
		}
		after := before.DeepCopy()
		done, err := edit(after)
		if err == nil {
			err = live.cluster.Patch(command.Context(), after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
		}
		if err == nil {
			fmt.Fprintln(command.OutOrStdout(), report.Printable(done))
		}
		return err
	})
}

func rolloutApprove() *cobra.Command {
	var expected string
	command := &cobra.Command{
		Use: "approve NAME STAGE", Short: "Let a stage start the current revision", Args: cobra.ExactArgs(2),
		Example: "  crd-upgrade rollout approve nodes production -n fleet",
		RunE: func(command *cobra.Command, args []string) error {
			name := args[1]
			return editRollout(command, args[0], func(current *api.UpgradeRollout) (string, error) {
				spec := &current.Spec
				revision := cmp.Or(spec.Revision, current.Status.Revision)
				switch {
				case !slices.ContainsFunc(spec.Stages, func(stage api.RolloutStage) bool { return stage.Name == name && stage.Approval }):
					return "", fmt.Errorf("the rollout has no stage %q with approval: true", name)
				case revision == "":
					return "", errors.New("no wave has opened yet, so there is nothing to approve")
				case expected != "" && expected != revision:
					return "", fmt.Errorf("the current revision is %q, not %q", revision, expected)
				case spec.Approved == nil:
					spec.Approved = map[string]string{}
				}
				// A second try must not approve a revision that has arrived in between.
				spec.Approved[name], expected = revision, revision
				return fmt.Sprintf("Stage %s is approved for revision %s.", name, revision), nil
			})
		},
	}
	command.Flags().StringVar(&expected, "revision", "", "approve only if this is the current revision")
	return command
}

func rolloutRetry() *cobra.Command {
	return &cobra.Command{
		Use: "retry NAME", Short: "Run the failed targets again, which ends a halt", Args: cobra.ExactArgs(1),
		Example: "  crd-upgrade rollout retry nodes -n fleet",
		RunE: func(command *cobra.Command, args []string) error {
			return editRollout(command, args[0], func(current *api.UpgradeRollout) (string, error) {
				if current.Status.Phase != api.RolloutHalted && len(current.Status.Failed) == 0 {
					return "", errors.New("the rollout is not halted, and no target has failed")
				}
				if current.Annotations == nil {
					current.Annotations = map[string]string{}
				}
				current.Annotations[string(annotation.RunRequest)] = time.Now().UTC().Format(time.RFC3339Nano)
				return fmt.Sprintf("The failed targets of revision %s will run again.", current.Status.Revision), nil
			})
		},
	}
}
