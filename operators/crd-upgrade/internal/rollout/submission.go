package rollout

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
)

const (
	defaultMaxRetries = 3
	// ownerKindPrefix begins the kind in a submitted resource's fleetops.dev/owner, which goes on with the rollout's namespace and name.
	ownerKindPrefix = "UpgradeRollout:"
	// startRequest is the token with which a rollout asks the engine for a run.
	startRequest = "rollout"
)

// Submission is the engine's part of a record.
type Submission struct {
	// Number counts the target's runs from 1, so that no resource's name is used twice.
	Number int32 `json:"number"`
	// Run is the engine's record, once it has written one.
	Run *api.Record `json:"run,omitempty"`
}

// Run names one target of one rollout.
type Run struct{ Rollout, Target types.NamespacedName }

// OwnerName names the run on its resources. Those of a cluster-scoped target go to the rollout's namespace.
func (r Run) OwnerName() api.OwnerName {
	return api.OwnerName{
		Kind:      ownerKindPrefix + r.Rollout.Namespace + ":" + r.Rollout.Name,
		Namespace: cmp.Or(r.Target.Namespace, r.Rollout.Namespace), Name: r.Target.Name,
	}
}

// RunOf is the inverse of OwnerName, except that a cluster-scoped target keeps the rollout's namespace.
func RunOf(owner api.OwnerName) (run Run, isRun bool) {
	rollout, isRun := strings.CutPrefix(owner.Kind, ownerKindPrefix)
	run.Rollout.Namespace, run.Rollout.Name, _ = strings.Cut(rollout, ":")
	run.Target = types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name}
	return run, isRun && run.Rollout.Name != ""
}

// uid stands in for the owner's UID, and comes from names so that a restore keeps it.
func (r Run) uid() types.UID {
	sum := sha256.Sum256([]byte(r.OwnerName().String()))
	return types.UID(fmt.Sprintf("%x", sum[:16]))
}

func outcomeRule(submit *api.RolloutSubmit) api.OutcomeRule {
	return api.OutcomeRule{Path: submit.StatusPath, Success: submit.SuccessValues, Failure: submit.FailureValues}
}

// Strategy says what to submit for a target.
func (r Run) Strategy(submit *api.RolloutSubmit, target *unstructured.Unstructured, revision string) strategy.Strategy {
	return strategy.Strategy{
		Owner: r.OwnerName(), Field: "spec.submit.template", Template: submit.Template, Hint: templateHint, ID: engine.Hash(revision), Rule: outcomeRule(submit),
		Data: func() (sandbox.Fields, error) { return templateData(target, revision), nil },
	}
}

// Submissions returns the runs that have a place in a rollout that submits.
func Submissions(rollout *api.UpgradeRollout) (runs []Run) {
	if rollout.Spec.Submit == nil {
		return nil
	}
	for name := range rollout.Status.Places {
		runs = append(runs, Run{types.NamespacedName{Namespace: rollout.Namespace, Name: rollout.Name}, keyOf(name)})
	}
	return runs
}

// IsSubmitting reports whether a target has an unfinished run that is the engine's to follow.
func IsSubmitting(target *unstructured.Unstructured, rollout types.NamespacedName) bool {
	record, _ := RecordOf(target, rollout)
	return record != nil && record.Phase == api.Running && record.Submission != nil
}

// View is a target as the engine sees it. It is an owner only while its record is Running.
func (r Run) View(spec api.RolloutSpec, target *unstructured.Unstructured) (view rules.View) {
	if spec.Submit == nil || !IsSubmitting(target, r.Rollout) {
		return view
	}
	record, _ := RecordOf(target, r.Rollout)
	view.Strategy = r.Strategy(spec.Submit, target, record.Revision)
	view.Owner = engine.Owner{
		UID: r.uid(), Managed: true, Validated: true, SurvivesRestore: true, Request: startRequest,
		MaxRetries: *cmp.Or(spec.Submit.MaxRetries, new(int32(defaultMaxRetries))),
		Revision:   engine.Revision{Value: record.Revision, ID: view.Strategy.ID},
		Record:     &api.Record{OwnerUID: r.uid(), Revision: record.Revision, Run: record.Submission.Number - 1, Phase: api.Baseline, Reason: "the run is due"},
	}
	if run := record.Submission.Run; run != nil {
		if view.Record = run.For(view.UID); view.Record == nil {
			return rules.View{} // It times out, which is safer than submitting again.
		}
	}
	if record.Revision != spec.Revision {
		view.MaxRetries = 0
	}
	return view
}

// Manifest renders what would be submitted for a target now. A fault in that is an engine.InvalidError.
func (p *Plan) Manifest(t *Target, limits strategy.Limits, resolve strategy.Resolver) (*strategy.Manifest, error) {
	run := Run{p.Key, t.Key}
	manifest, err := run.Strategy(p.spec.Submit, Decode(t.JSON), p.spec.Revision).Prepare(limits, resolve)
	if err == nil {
		err = run.CheckNamespace(manifest)
	}
	return manifest, prefixed("for "+t.Name()+", ", err)
}

// CheckNamespace keeps a resource in its target's namespace.
func (r Run) CheckNamespace(manifest *strategy.Manifest) error {
	if named := manifest.Draft.Namespace; named != "" && named != r.OwnerName().Namespace {
		return engine.Invalid("spec.submit.template: namespace %q is not the target's", named)
	}
	return nil
}

// FirstAttempt returns the engine's record of the attempt that a start would submit.
func (p *Plan) FirstAttempt(t *Target, manifest *strategy.Manifest) api.Record {
	record := api.Record{OwnerUID: Run{p.Key, t.Key}.uid(), Revision: p.spec.Revision, Run: t.nextSubmission().Number, Attempt: 1}
	record.Resource = &api.Ref{Name: engine.Name(manifest.Draft.Name, record, engine.Hash(record.Revision))}
	return record
}

func (t *Target) nextSubmission() *Submission {
	if t.Record == nil || t.Record.Submission == nil {
		return &Submission{Number: 1}
	}
	return &Submission{Number: t.Record.Submission.Number + 1}
}

func (t *Target) observeSubmission() {
	if t.isRunning() && t.Record.Submission != nil && t.Record.Submission.Run != nil {
		t.follow(t.Record.Submission.Run)
	}
}

// follow takes the verdict from a record of the engine.
func (t *Target) follow(run *api.Record) {
	switch {
	case run.Phase == api.Succeeded:
		t.Verdict = Verdict{Phase: api.Succeeded}
	case run.Phase.Ended() && run.Resource != nil:
		t.Verdict = Verdict{api.Failed, fmt.Sprintf("%s: %s", run.Resource, run.Reason)}
	case run.Phase.Ended():
		t.Verdict = Verdict{api.Failed, run.Reason}
	default:
		t.Note = run.Reason
	}
}
