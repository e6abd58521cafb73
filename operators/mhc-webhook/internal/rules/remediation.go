package rules

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// reportLimit is for an object that has a limit.
func (j *judgement) reportLimit(rule *Rule, detail string) {
	j.report(invalid(rule, j.Version.Limit, j.Limit, detail), j.old != nil && ptr.Equal(j.old.Limit, j.Limit))
}

func (j *judgement) limit() {
	amount, valid := j.Amount()
	switch {
	case !valid:
		j.reportLimit(limitInvalid, `must be either an int or a percentage, such as 3 without quotes or "40%"`)
		return
	case j.Range != "" && amount != api.Everything:
		j.reportLimit(limitIgnored, "is ignored, because "+j.Version.Range+" is set; remove one of them")
	case amount.Value < 0:
		j.reportLimit(limitNegative, "must not be negative")
	case amount.Value == 0:
		j.reportLimit(neverRemediates, "is zero, so nothing is ever remediated; raise it")
	}
	if amount.IsPercent && amount.Value > api.Everything.Value {
		j.reportLimit(limitAbove100, "is above 100% and acts as 100%")
	}
}

// unlimited takes an absent limit and 100% alike, because a default turns one into the other.
func (j *judgement) unlimited() {
	if j.IsUnlimited() {
		const detail = "sets no limit, so one outage may remediate every matching Machine; set a number, a percentage under 100%, or a range"
		j.report(required(noLimit, j.Version.Limit, detail), j.old != nil && j.old.IsUnlimited())
	}
}

func (j *judgement) unhealthyRange() {
	fault := func(rule *Rule, detail string) {
		j.report(invalid(rule, j.Version.Range, j.Range, detail), j.old != nil && j.old.Range == j.Range)
	}
	switch low, high, wellFormed := api.Bounds(j.Range); {
	case !wellFormed: // Not set, or the schema's to refuse.
	case max(low, high) > api.MaxBound:
		fault(rangeInvalid, fmt.Sprintf("must have no bound above %d", uint64(api.MaxBound)))
	case low > high:
		fault(rangeInvalid, fmt.Sprintf("must have its lower bound first, as in [%d-%d]", high, low))
	case high == 0:
		fault(neverRemediates, "allows no unhealthy Machine, so nothing is ever remediated; raise the upper bound")
	}
}

func (j *judgement) template() {
	template, path := j.Template, j.Version.Template
	if !template.IsSet() {
		return
	}
	var old api.Template
	if j.old != nil {
		old = j.old.Template
	}
	sameName := old.APIVersion == template.APIVersion && old.Kind == template.Kind && old.Name == template.Name
	// The old one may be from before the namespace was defaulted.
	unchanged := sameName && cmp.Or(old.Namespace, j.Namespace) == cmp.Or(template.Namespace, j.Namespace)

	if j.Version.IsV1Beta1() {
		for _, part := range [...]struct{ name, value string }{{"apiVersion", template.APIVersion}, {"kind", template.Kind}, {"name", template.Name}} {
			if part.value == "" {
				j.report(required(templateIncomplete, path+"."+part.name, "a template needs apiVersion, kind and name"), sameName)
			}
		}
		// A manifest that is checked offline may not say where it will go.
		if template.Namespace != "" && j.Namespace != "" && template.Namespace != j.Namespace {
			detail := fmt.Sprintf("must match metadata.namespace; remove this field, and keep the template in %.63q, where Cluster API looks for it", j.Namespace)
			j.report(invalid(templateOtherNamespace, path+".namespace", template.Namespace, detail), unchanged)
		}
	}
	if template.Kind != "" && !strings.HasSuffix(template.Kind, "Template") {
		detail := fmt.Sprintf("%.63q does not end in Template; name the template's kind, not that of the requests made from it", template.Kind)
		j.report(invalid(templateKind, path+".kind", template.Kind, detail), unchanged)
	}
}
