package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/report"
)

// groupFields are what the operator itself reads.
type groupFields struct {
	Spec struct {
		Strategy struct {
			Type string      `json:"type"`
			CRD  crdStrategy `json:"crd"`
		} `json:"strategy"`
		EKS struct {
			WarmPool *struct{} `json:"warmPool"`
		} `json:"eks"`
	} `json:"spec"`
	Status groupStatus `json:"status"`
}

// UsesCRDStrategy reports whether the group has the one strategy that we can run.
func UsesCRDStrategy(g *api.InstanceGroup) bool {
	fields, _ := fieldsOf(g)
	return fields.usesCRDStrategy()
}

// ViewGroup reads a group. One that is not handed over is read too, but is not Managed.
func ViewGroup(g *api.InstanceGroup) View {
	fields, err := fieldsOf(g)
	crd, status := fields.Spec.Strategy.CRD, fields.Status
	view := newView(api.InstanceGroupKind, &g.ObjectMeta, crd.ConcurrencyPolicy, crd.MaxRetries)
	view.Managed, view.Stored, view.Record = g.HandedOver(), annotation.UpgradeState.Has(g), g.Record()
	view.Validated = view.Record != nil && view.Record.Phase == api.Running
	if err != nil {
		// Whatever was read before the fault must not pass for the whole.
		view.Invalid, view.Nodes = fmt.Sprintf("a field has the wrong type: %v", err), engine.Changing
		return view
	}
	view.Revision, view.Nodes, view.Invalid = status.revision(), status.nodes(), fields.fault()
	view.Upstream = &Upstream{
		Namespace: status.StrategyResourceNamespace,
		RuledOut:  view.Nodes == engine.Outdated && status.StrategyResourceName == "" && status.StrategyResourceNamespace == "",
	}
	view.Strategy = strategy.Strategy{
		Owner: view.Strategy.Owner, Field: "spec.strategy.crd.spec", Template: crd.Spec,
		Data: func() (sandbox.Fields, error) { return groupData(g) },
		Hint: "the whole group is under .Object, by its JSON keys",
		ID:   view.Revision.ID, Rule: fields.rule(), CRDName: crd.CRDName, ScalingGroup: status.ActiveScalingGroupName,
	}
	if view.Managed {
		readAnnotations(g, &view)
	}
	return view
}

func readAnnotations(g *api.InstanceGroup, view *View) {
	if text := strings.TrimSpace(annotation.UpgradeTimeout.Get(g)); text != "" {
		view.Timeout, _ = time.ParseDuration(text) // It is 0 after an error.
		if view.Timeout <= 0 {
			view.Invalid = fmt.Sprintf("annotation %s is %q; set it to a duration above 0, such as 90m", annotation.UpgradeTimeout, text)
		}
	}
	mode := annotation.CRDUpgrade.Get(g)
	switch {
	case mode != annotation.CRDUpgradeEnabled && mode != annotation.CRDUpgradePaused:
		view.Invalid = fmt.Sprintf("annotation %s is %q; set it to %s or %s", annotation.CRDUpgrade, mode, annotation.CRDUpgradeEnabled, annotation.CRDUpgradePaused)
	case !isLocked(g):
		view.Hold = cmp.Or(view.Hold, "the group is not locked")
		view.Warning = report.Problem{Reason: ReasonUnlocked, Message: fmt.Sprintf(
			`instance-manager runs this group's upgrades, and crd-upgrade submits nothing, until annotation %s is "true"`, annotation.LockUpgrades)}
	case mode == annotation.CRDUpgradePaused:
		view.Hold = cmp.Or(view.Hold, "the group is paused")
	}
}

func isLocked(g *api.InstanceGroup) bool {
	return strings.EqualFold(annotation.LockUpgrades.Get(g), "true")
}

func fieldsOf(g *api.InstanceGroup) (fields groupFields, err error) {
	if len(g.Rest) > 0 {
		err = json.Unmarshal(g.Rest, &fields)
	}
	return fields, err
}

func (f groupFields) usesCRDStrategy() bool { return strings.EqualFold(f.Spec.Strategy.Type, "crd") }

func (f groupFields) rule() api.OutcomeRule {
	crd := f.Spec.Strategy.CRD
	return api.OutcomeRule{Path: crd.StatusJSONPath, Success: []string{crd.StatusSuccessString}, Failure: []string{crd.StatusFailureString}}
}

func (f groupFields) fault() string {
	const prefix = "spec.strategy.crd."
	crd := f.Spec.Strategy.CRD
	absent := missing(prefix, required{"spec", crd.Spec}, required{"crdName", crd.CRDName}, required{"statusJSONPath", crd.StatusJSONPath},
		required{"statusSuccessString", crd.StatusSuccessString}, required{"statusFailureString", crd.StatusFailureString})
	_, pathErr := fieldpath.Parse(crd.StatusJSONPath)
	switch {
	case !f.usesCRDStrategy():
		return fmt.Sprintf("spec.strategy.type is %q; set it to crd in the group's own spec", f.Spec.Strategy.Type)
	case absent != "":
		return absent
	case pathErr != nil:
		return prefix + "statusJSONPath: " + pathErr.Error()
	case strategy.Ambiguous(f.rule()):
		return prefix + "statusSuccessString and statusFailureString must differ"
	case crd.MaxRetries != nil && *crd.MaxRetries < -1:
		return prefix + "maxRetries must be -1 or more"
	case f.Spec.EKS.WarmPool != nil:
		return "spec.eks.warmPool is set, and instance-manager does not refresh the warm pool of a locked group; remove the pool or hand the group back"
	default:
		return ""
	}
}

var usableID = regexp.MustCompile(`^[a-z0-9-]{1,30}$`)

func (s groupStatus) revision() (revision engine.Revision) {
	lastPart := func(name string) string { return name[strings.LastIndex(name, "-")+1:] }
	switch {
	case s.ActiveScalingGroupName == "":
		return revision
	case s.ActiveLaunchTemplateName != "" && s.LatestTemplateVersion != "" && s.LatestTemplateVersion != "0":
		revision = engine.Revision{Value: s.ActiveLaunchTemplateName + ":" + s.LatestTemplateVersion, ID: lastPart(s.ActiveLaunchTemplateName) + "-" + s.LatestTemplateVersion, Versioned: true}
	case s.ActiveLaunchTemplateName == "" && s.ActiveLaunchConfigurationName != "":
		revision = engine.Revision{Value: s.ActiveLaunchConfigurationName, ID: lastPart(s.ActiveLaunchConfigurationName)}
	default:
		return revision
	}
	if !usableID.MatchString(revision.ID) {
		revision.ID = engine.Hash(revision.Value)
	}
	return revision
}

func (s groupStatus) nodes() engine.Nodes {
	switch s.CurrentState {
	case "Locked":
		return engine.Outdated
	case "Ready":
		return engine.UpToDate
	default:
		return engine.Changing
	}
}
