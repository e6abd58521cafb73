package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

const (
	barWidth = 30
	// A rollout takes hours, so --watch asks again and again, and outlasts an API server that is away for a while.
	watchInterval, watchPatience = time.Second, 5 * time.Minute
)

func rolloutStatus() *cobra.Command {
	var watch bool
	command := &cobra.Command{
		Use: "status NAME", Short: "Show a progress bar for each stage", Args: cobra.ExactArgs(1),
		Long: `Show a progress bar for each stage, and what the rollout waits for.

With --watch, it shows each change. It then exits with 0 when the current revision
has succeeded, and with 1 when the rollout is halted.`,
		Example: "  crd-upgrade rollout status nodes -n fleet --watch",
		RunE: func(command *cobra.Command, args []string) error {
			live, err := connectToRollout(command, args[0])
			if err != nil {
				return err
			}
			ctx, shown, answered := command.Context(), "", time.Time{}
			for {
				current, err := live.get(ctx)
				if err != nil && (apierrors.IsNotFound(err) || time.Since(answered) > watchPatience) {
					return err
				} else if err == nil {
					answered = time.Now()
					if text := drawRollout(current); text != shown {
						if shown != "" {
							fmt.Fprintln(command.OutOrStdout())
						}
						fmt.Fprint(command.OutOrStdout(), text)
						shown = text
					}
					switch phase := current.Status.Phase; {
					case !watch, isObserved(current) && phase == api.RolloutSucceeded:
						return nil
					case isObserved(current) && phase == api.RolloutHalted:
						return operator.ErrFinding
					}
				}
				select {
				case <-ctx.Done():
					return ctx.Err()
				case <-time.After(watchInterval):
				}
			}
		},
	}
	command.Flags().BoolVarP(&watch, "watch", "w", false, "follow the rollout until it succeeds or halts")
	return command
}

// isObserved is false while the status is still about an earlier revision, or about the time before a retry.
func isObserved(current *api.UpgradeRollout) bool {
	request := rollout.RequestOf(current)
	return current.Status.ObservedGeneration == current.Generation && (request == "" || request == current.Status.ObservedRequest)
}

func drawRollout(current *api.UpgradeRollout) string {
	var text strings.Builder
	status := current.Status
	printLine(&text, "%s/%s, revision %s: %s", current.Namespace, current.Name, cmp.Or(status.Revision, "none"), cmp.Or(string(status.Phase), "new"))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, stage := range status.Stages {
		fmt.Fprintf(table, "  %s\t[%s]\t%s\n", report.Printable(stage.Name), drawBar(stage), describeCounts(stage))
	}
	_ = table.Flush() // A strings.Builder never fails.
	if status.Unstaged > 0 {
		printLine(&text, "  %d in no stage", status.Unstaged)
	}
	for i, notes := range [][]api.TargetNote{status.Running, status.Failed, status.Waiting} {
		for _, note := range notes {
			printLine(&text, "  %s %s", []string{"running", "failed", "waiting"}[i], strings.TrimSuffix(note.Target+": "+note.Cause, ": "))
		}
	}
	switch {
	case !isObserved(current) && status.Reason != rollout.ReasonInvalid:
		printLine(&text, "The operator has not seen the last edit yet.")
	case status.WaitingUntil != nil:
		printLine(&text, "%s: %s, until %s", status.Reason, status.Message, status.WaitingUntil.UTC().Format(time.RFC3339))
	default:
		printLine(&text, "%s: %s", status.Reason, status.Message)
	}
	return text.String()
}

// drawBar gives each state that occurs at least one cell, so that one failure in a thousand shows.
func drawBar(stage api.StageStatus) string {
	counts := []int32{stage.Succeeded, stage.Failed, stage.Running, stage.Skipped, stage.Pending}
	cells, widest, left := make([]int, len(counts)), len(counts)-1, barWidth
	for i, count := range counts {
		if count > 0 {
			cells[i] = max(1, int(count)*barWidth/int(max(stage.Total, count)))
		}
		if left -= cells[i]; count > counts[widest] {
			widest = i
		}
	}
	cells[widest] = max(0, cells[widest]+left)
	var bar strings.Builder
	for i, symbol := range []string{"#", "x", ">", "-", "."} {
		bar.WriteString(strings.Repeat(symbol, cells[i]))
	}
	return bar.String()
}

func describeCounts(stage api.StageStatus) string {
	parts := []string{fmt.Sprintf("%d/%d", stage.Succeeded, stage.Total-stage.Skipped)}
	for i, count := range []int32{stage.Running, stage.Failed, stage.Unhealthy, stage.Skipped} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, []string{"running", "failed", "unhealthy", "skipped"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// printLine keeps text from a cluster or a file from steering the terminal.
func printLine(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, report.Printable(fmt.Sprintf(format, args...)))
}
