// Package rollout holds the rules of an UpgradeRollout. It makes no requests and reads no clock.
//
// Compile checks a spec, Plan.Observe reduces each object to a Target, a Fleet
// indexes those, and Schedule decides which of them start. Drive orders the writes:
// a run takes a place in the rollout's status before it starts, and gives it up after
// its end is recorded on the target. Each write is guarded by a resourceVersion,
// which is what keeps maxParallel through crashes, stale caches and failovers.
package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
)

// maxDuration keeps sums of times far from overflowing.
const maxDuration = 10 * 365 * 24 * time.Hour

// Form says what a run is.
type Form int

// The forms.
const (
	// Patches sends one merge patch to each target.
	Patches Form = iota
	// Submits creates one resource for each target.
	Submits
	// Paces lets groups or triggers start their own runs.
	Paces
)

// Plan is a spec that has been checked and compiled.
type Plan struct {
	Key     types.NamespacedName
	Kind    schema.GroupVersionKind
	Form    Form
	Stages  []Stage
	Timeout time.Duration
	// Namespaces is nil if the targets are in the rollout's own.
	Namespaces labels.Selector

	spec                              api.RolloutSpec
	selector                          labels.Selector
	doneWhen, failedWhen, healthyWhen expression
	windows                           []window
	waveDelay                         time.Duration
}

// Stage is a compiled api.RolloutStage.
type Stage struct {
	Name     string
	Soak     time.Duration
	Approval bool

	selector        labels.Selector
	number, percent int
}

// Limit returns maxParallel for a stage of that size.
func (s Stage) Limit(size int32) int { return max(1, s.number, int(size)*s.percent/100) }

// TargetKind is the kind that a rollout names.
func TargetKind(rollout *api.UpgradeRollout) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(rollout.Spec.Targets.APIVersion, rollout.Spec.Targets.Kind)
}

// Compile checks all that can be checked without a target. Its error names each field that is wrong.
func Compile(rollout *api.UpgradeRollout, waveDelay time.Duration) (*Plan, error) {
	if rollout.DecodeError != nil {
		return nil, rollout.DecodeError
	}
	spec := rollout.Spec
	p := &Plan{Key: types.NamespacedName{Namespace: rollout.Namespace, Name: rollout.Name}, Kind: TargetKind(rollout), spec: spec, waveDelay: waveDelay}
	var faults []string
	check := func(field string, err error) {
		if err != nil {
			faults = append(faults, field+err.Error())
		}
	}

	if len(validation.IsQualifiedName(string(RecordKey(p.Key)))) > 0 {
		check("metadata.name ", errors.New("may have at most 63 characters, since it names an annotation"))
	}
	if spec.ServiceAccountName == "" || spec.Targets.APIVersion == "" || spec.Targets.Kind == "" {
		check("", errors.New("spec.serviceAccountName, spec.targets.apiVersion and spec.targets.kind must be set"))
	}
	check("", p.chooseForm())
	var err error
	p.selector, err = parseSelector(spec.Targets.Selector)
	check("spec.targets.selector: ", err)
	if spec.Targets.NamespaceSelector != nil {
		p.Namespaces, err = parseSelector(spec.Targets.NamespaceSelector)
		check("spec.targets.namespaceSelector: ", err)
	}
	p.doneWhen, err = compileExpression("doneWhen", spec.DoneWhen)
	check("", err)
	p.failedWhen, err = compileExpression("failedWhen", spec.FailedWhen)
	check("", err)
	p.healthyWhen, err = compileExpression("healthyWhen", spec.HealthyWhen)
	check("", err)
	p.Timeout, err = parseDuration(cmp.Or(spec.Timeout, "1h"), time.Second)
	check("spec.timeout ", err)
	if spec.MaxFailures < 0 {
		check("spec.maxFailures ", errors.New("must be 0 or more"))
	}

	stages := spec.Stages
	if len(stages) == 0 {
		stages = []api.RolloutStage{{Name: "all"}}
	}
	for i, stage := range stages {
		check(fmt.Sprintf("spec.stages[%d].", i), p.addStage(stage))
	}
	for i, given := range spec.Windows {
		parsed, err := parseWindow(given)
		check(fmt.Sprintf("spec.windows[%d].", i), err)
		p.windows = append(p.windows, parsed)
	}
	if len(faults) > 0 {
		return nil, errors.New(strings.Join(faults, "; "))
	}
	return p, nil
}

func (p *Plan) chooseForm() error {
	spec := p.spec
	hasPatch, hasDoneWhen := strings.TrimSpace(spec.Patch) != "", strings.TrimSpace(spec.DoneWhen) != ""
	switch {
	case hasPatch && spec.Submit != nil:
		return errors.New("spec.patch and spec.submit cannot both be set")
	case (hasPatch || spec.Submit != nil) && spec.Revision == "":
		return errors.New("spec.revision must be set with spec.patch or spec.submit")
	case hasPatch && !hasDoneWhen:
		return errors.New("spec.doneWhen must be set with spec.patch")
	case hasPatch:
		p.Form = Patches
		return prefixed("spec.patch: ", sandbox.Check(spec.Patch))
	case hasDoneWhen || spec.FailedWhen != "":
		return errors.New("spec.doneWhen and spec.failedWhen go only with spec.patch")
	case spec.Submit != nil:
		p.Form = Submits
		return checkSubmit(spec.Submit)
	case spec.Revision != "" || !IsOwnerKind(p.Kind):
		return errors.New("spec.patch or spec.submit must be set, unless the targets are InstanceGroups or UpgradeTriggers and there is no spec.revision")
	}
	p.Form = Paces
	return nil
}

func checkSubmit(submit *api.RolloutSubmit) error {
	_, pathErr := fieldpath.Parse(submit.StatusPath)
	switch {
	case strings.TrimSpace(submit.Template) == "" || submit.StatusPath == "" || len(submit.SuccessValues) == 0 || len(submit.FailureValues) == 0:
		return errors.New("spec.submit needs template, statusPath, successValues and failureValues")
	case pathErr != nil:
		return prefixed("spec.submit.statusPath: ", pathErr)
	case strategy.Ambiguous(outcomeRule(submit)):
		return errors.New("spec.submit.successValues and failureValues must have no value in common")
	}
	return prefixed("spec.submit.template: ", sandbox.Check(submit.Template))
}

func (p *Plan) addStage(spec api.RolloutStage) (err error) {
	stage := Stage{Name: spec.Name, Approval: spec.Approval}
	if spec.Name == "" || slices.ContainsFunc(p.Stages, func(earlier Stage) bool { return earlier.Name == spec.Name }) {
		return fmt.Errorf("name %q must be set, and differ from the others", spec.Name)
	}
	if len(p.Stages) > 0 && p.Stages[len(p.Stages)-1].selector.Empty() {
		return fmt.Errorf("selector can match nothing, because stage %s has no selector and takes the rest", p.Stages[len(p.Stages)-1].Name)
	}
	if stage.selector, err = parseSelector(spec.Selector); err != nil {
		return prefixed("selector: ", err)
	}
	if stage.Soak, err = parseDuration(cmp.Or(spec.Soak, "0s"), 0); err != nil {
		return prefixed("soak ", err)
	}
	limit := cmp.Or(spec.MaxParallel, new(intstr.FromInt32(1))).String()
	digits, isPercent := strings.CutSuffix(limit, "%")
	number, err := strconv.Atoi(digits)
	switch {
	case err != nil || number < 1 || isPercent && number > 100:
		return fmt.Errorf("maxParallel %q must be a number from 1, or a percentage from 1%% to 100%%", limit)
	case isPercent:
		stage.percent = number
	default:
		stage.number = number
	}
	p.Stages = append(p.Stages, stage)
	return nil
}

func parseSelector(selector *metav1.LabelSelector) (labels.Selector, error) {
	return metav1.LabelSelectorAsSelector(cmp.Or(selector, &metav1.LabelSelector{}))
}

func parseDuration(text string, least time.Duration) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < least || duration > maxDuration {
		return 0, fmt.Errorf("%q must be a duration from %s to ten years, such as 90m or 48h", text, least)
	}
	return duration, nil
}

func prefixed(prefix string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s%w", prefix, err)
}
