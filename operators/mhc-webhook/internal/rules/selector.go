package rules

import (
	"fmt"
	"reflect"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/pkg/annotation"
)

// sameSelector is asked only once a rule is broken, because it is slow.
func (j *judgement) sameSelector() bool {
	return j.old != nil && reflect.DeepEqual(&j.old.Selector, &j.Selector)
}

// selector reports whether the selector parses and is not empty.
func (j *judgement) selector() (works bool) {
	err := mhc.SelectorError(&j.Selector)
	switch {
	case err != nil:
		j.report(invalid(selectorInvalid, mhc.SelectorPath, j.Selector, err.Error()), j.sameSelector())
	case len(j.Selector.MatchLabels)+len(j.Selector.MatchExpressions) == 0:
		j.report(required(selectorEmpty, mhc.SelectorPath, "selector must not be empty"), j.sameSelector())
	default:
		works = true
	}
	if named, has := j.Selector.MatchLabels[string(annotation.ClusterName)]; has && named != j.ClusterName {
		detail := fmt.Sprintf("names another cluster than spec.clusterName, %.63q; correct or remove its label %s", j.ClusterName, annotation.ClusterName)
		j.report(invalid(selectorOtherCluster, mhc.SelectorPath, j.Selector, detail), j.sameSelector())
	}
	if works && len(j.Selector.MatchExpressions) > 0 {
		j.expressions()
	}
	return works
}

func (j *judgement) expressions() {
	unchanged := j.sameSelector()
	for i, expression := range j.Selector.MatchExpressions {
		if mhc.TermOf(expression).ExcludesCluster(j.ClusterName) {
			path := fmt.Sprintf("%s.matchExpressions[%d]", mhc.SelectorPath, i)
			detail := fmt.Sprintf("rules out cluster %.63q, so no Machine can match; remove it", j.ClusterName)
			j.report(invalid(selectorExcludesCluster, path, expression, detail), unchanged)
		}
	}
}

func (j *judgement) reach() {
	if j.policy.Levels.Of(wholeCluster) == Off {
		return
	}
	amount, valid := j.Amount()
	unlimited := j.Range == "" && valid && amount.IsPercent && amount.Value >= mhc.Everything.Value
	if unlimited && len(mhc.TermsOf(&j.Selector, j.ClusterName)) == 0 {
		const detail = "selects the whole cluster with no limit, so one outage may remediate every Machine, the control plane too; narrow it or set a limit"
		j.report(invalid(wholeCluster, mhc.SelectorPath, j.Selector, detail), j.sameSelector())
	}
}
