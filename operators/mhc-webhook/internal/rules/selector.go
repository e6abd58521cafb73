package rules

import (
	"fmt"
	"reflect"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// sameSelector is asked only once a rule is broken, because it is slow.
func (j *judgement) sameSelector() bool {
	return j.old != nil && reflect.DeepEqual(&j.old.Selector, &j.Selector)
}

// ComparesClusterName reports whether a rule holds the selector against spec.clusterName.
func (r *Rule) ComparesClusterName() bool {
	return r == selectorOtherCluster || r == selectorExcludesCluster
}

// ReadsLimit reports whether a rule that is about the selector depends on the limit too.
func (r *Rule) ReadsLimit() bool { return r == wholeCluster }

// selector reports whether the selector parses and is not empty.
func (j *judgement) selector() (scope api.Scope, works bool) {
	scope, err := api.ScopeOf(&j.Selector, j.ClusterName)
	switch {
	case err != nil:
		j.report(invalid(selectorInvalid, api.SelectorPath, j.Selector, err.Error()), j.sameSelector())
	case len(j.Selector.MatchLabels)+len(j.Selector.MatchExpressions) == 0:
		j.report(required(selectorEmpty, api.SelectorPath, "selector must not be empty"), j.sameSelector())
	default:
		works = true
	}
	if named, has := j.Selector.MatchLabels[api.ClusterLabel]; has && named != j.ClusterName {
		detail := fmt.Sprintf("names another cluster than spec.clusterName, %.63q; correct or remove its label %s", j.ClusterName, api.ClusterLabel)
		j.report(invalid(selectorOtherCluster, api.SelectorPath, j.Selector, detail), j.sameSelector())
	}
	if works && len(j.Selector.MatchExpressions) > 0 {
		j.expressions()
	}
	return scope, works
}

func (j *judgement) expressions() {
	unchanged := j.sameSelector()
	for i, expression := range j.Selector.MatchExpressions {
		if api.ExcludesCluster(expression, j.ClusterName) {
			path := fmt.Sprintf("%s.matchExpressions[%d]", api.SelectorPath, i)
			detail := fmt.Sprintf("rules out cluster %.63q, so no Machine can match; remove it", j.ClusterName)
			j.report(invalid(selectorExcludesCluster, path, expression, detail), unchanged)
		}
	}
}

func (j *judgement) reach(scope api.Scope) {
	if scope.Empty() && j.IsUnlimited() {
		const detail = "selects the whole cluster with no limit, so one outage may remediate every Machine, the control plane too; narrow it or set a limit"
		j.report(invalid(wholeCluster, api.SelectorPath, j.Selector, detail), j.sameSelector())
	}
}
