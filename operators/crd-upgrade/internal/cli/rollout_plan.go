package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/operator"
)

type planner struct {
	limits  strategy.Limits
	allowed rollout.AllowedTargets
	reader  manifest.Reader
	source  fleetSource
	now     time.Time
	out     io.Writer
}

func rolloutPlan() *cobra.Command {
	var (
		p     planner
		paths []string
		live  bool
	)
	command := &cobra.Command{
		Use: "plan (NAME | -f PATH...)", Short: "Show each stage's targets, their changes and their earliest starts, with no write", Args: cobra.MaximumNArgs(1),
		Long: `Show each stage's targets, their changes and their earliest starts, with no write.

With NAME, the rollout and its targets come from the cluster. With -f they come
from files, folders or - for standard input, and --live then takes only the
targets from the cluster.

Exit status 1 means that a rollout is invalid or would be blocked by an empty
stage, and 2 that the input is unusable.`,
		Example: "  crd-upgrade rollout plan nodes -n fleet\n  crd-upgrade rollout plan -f rollout.yaml --live",
		RunE: func(command *cobra.Command, args []string) error {
			if (len(args) == 0) == (len(paths) == 0) {
				return errors.New("give either a rollout's name or -f PATH")
			}
			if err := errors.Join(p.limits.Validate(), p.allowed.Validate()); err != nil {
				return err
			}
			rollouts, err := p.load(command, args, paths, live)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(command.OutOrStdout())
			p.out, p.now = out, time.Now()
			var result error
			for _, planned := range rollouts {
				if err := p.print(planned); errors.As(err, new(engine.InvalidError)) {
					printLine(command.ErrOrStderr(), "UpgradeRollout %s/%s: %v", planned.Namespace, planned.Name, err)
					result = operator.ErrFinding
				} else if err != nil {
					return err
				}
			}
			return cmp.Or(out.Flush(), result)
		},
	}
	flags := command.Flags()
	flags.StringArrayVarP(&paths, "filename", "f", nil, "a file or folder with rollouts and targets, or - for standard input")
	flags.BoolVar(&live, "live", false, "with -f, take the targets from the cluster")
	flags.StringSliceVar((*[]string)(&p.allowed), "allowed-targets", nil, "check the targets' kind against the operator's flag of this name")
	p.limits.AddFlags(flags)
	p.reader.Bind(command)
	return command
}

func (p *planner) load(command *cobra.Command, args, paths []string, live bool) (rollouts []*api.UpgradeRollout, err error) {
	namespace := command.Flag("namespace").Value.String()
	if live || len(args) > 0 {
		named, err := connectToRollout(command, strings.Join(args, ""))
		if err != nil {
			return nil, err
		}
		p.source, namespace = clusterFleet{command.Context(), named.cluster}, named.key.Namespace
		if len(args) > 0 {
			current, err := named.get(command.Context())
			return []*api.UpgradeRollout{current}, err
		}
	}
	fleet, err := readFleet(&p.reader, paths, namespace)
	if err != nil {
		return nil, err
	}
	if !live {
		p.source = fleet
	}
	return fleet.rollouts, nil
}

// print fails with an engine.InvalidError for a fault in the rollout.
func (p *planner) print(planned *api.UpgradeRollout) error {
	plan, err := rollout.Compile(planned, 0)
	if err != nil {
		return engine.Invalid("%w", err)
	}
	fleet, err := p.observe(plan, planned.Spec.Revision)
	if err != nil {
		return err
	}
	status := rollout.Schedule(rollout.Inputs{Now: p.now, Rollout: planned, Plan: plan, Fleet: fleet}).Status
	byStage := map[int][]*rollout.Target{}
	for _, target := range fleet.All() {
		byStage[target.Stage] = append(byStage[target.Stage], target)
	}

	printLine(p.out, "UpgradeRollout %s, revision %s", plan.Key, cmp.Or(status.Revision, "none"))
	var fault error
	from := p.now
	for i, stage := range plan.Stages {
		p.printHeading(stage, status.Stages[i].Total, planned.Spec.Approved[stage.Name] == status.Revision)
		lastStart, err := p.printTargets(plan, fleet.Round(), byStage[i], from)
		if err != nil {
			return err
		}
		if ended := status.Stages[i].EndedAt; ended != nil {
			lastStart = ended.Time
		}
		if soaked := lastStart.Add(stage.Soak); soaked.After(from) {
			from = soaked
		}
		if len(byStage[i]) == 0 && i < len(plan.Stages)-1 {
			fault = cmp.Or(fault, engine.Invalid("stage %s selects no target, which blocks the later stages", stage.Name))
		}
	}
	for _, target := range byStage[rollout.Unstaged] {
		printLine(p.out, "In no stage: %s", target.Name())
	}
	return fault
}

func (p *planner) observe(plan *rollout.Plan, revision string) (*rollout.Fleet, error) {
	mapping, err := p.source.Resolve(plan.Kind)
	if err != nil {
		return nil, err
	}
	if mapping == nil {
		return nil, engine.Invalid("spec.targets: the cluster does not serve kind %s in %s", plan.Kind.Kind, plan.Kind.GroupVersion())
	}
	resource, allowed := mapping.Resource.GroupResource(), p.allowed
	if allowed == nil {
		allowed = rollout.AllowedTargets{resource.String()}
	}
	if err := allowed.Allow(plan.Kind, resource); err != nil {
		return nil, err
	}
	texts, err := p.source.Targets(plan, mapping.Scope.Name() == meta.RESTScopeNameNamespace)
	fleet := rollout.NewFleet(plan)
	for _, text := range texts {
		fleet.Set(plan.Observe(text, func(string) bool { return true }, revision))
	}
	return fleet, err
}

func (p *planner) printHeading(stage rollout.Stage, size int32, approved bool) {
	heading := fmt.Sprintf("Stage %s: %d selected, %d at a time", stage.Name, size, stage.Limit(size))
	if stage.Approval && !approved {
		heading += ", after an approval"
	}
	if stage.Soak > 0 {
		heading += fmt.Sprintf(", then a soak of %s", stage.Soak)
	}
	printLine(p.out, "%s", heading)
}

// printTargets returns the latest of the earliest starts. How long runs take is not known, so they count as instant.
func (p *planner) printTargets(plan *rollout.Plan, round rollout.Round, targets []*rollout.Target, from time.Time) (last time.Time, err error) {
	last, shown := from, ""
	for _, target := range targets {
		if state := round.StateOf(target); state != rollout.StatePending {
			printLine(p.out, "  %s: %s", target.Name(), state)
			continue
		}
		start, found := plan.NextStart(from, target.Zone)
		when := "earliest start " + start.UTC().Format(time.RFC3339)
		switch {
		case !found:
			when = "no window is in sight"
		case start.Equal(p.now):
			when = "earliest start now"
		case start.After(last):
			last = start
		}
		printLine(p.out, "  %s: %s", target.Name(), strings.TrimSuffix(when+", but "+target.WaitsFor(), ", but "))

		change, err := p.renderChange(plan, target)
		if err != nil {
			return last, err
		}
		if change == shown && change != "" {
			printLine(p.out, "      (the same change)")
			continue
		}
		for line := range strings.Lines(change) {
			printLine(p.out, "      %s", strings.TrimSuffix(line, "\n"))
		}
		shown = change
	}
	return last, nil
}

func (p *planner) renderChange(plan *rollout.Plan, target *rollout.Target) (string, error) {
	change, err := plan.ChangeFor(target)
	if err != nil || plan.Form == rollout.Paces {
		return "", err
	}
	body := change.Patch
	if plan.Form == rollout.Submits {
		prepared, err := plan.Manifest(target, p.limits, p.source.Resolve)
		if err != nil {
			return "", err
		}
		body = prepared.Object(plan.FirstAttempt(target, prepared)).Object
	}
	text, err := yaml.Marshal(body)
	return string(text), err
}
