package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/operator"
)

type row struct {
	listing.Identity
	Kind     string    `json:"kind"`
	Revision string    `json:"revision"`
	Phase    api.Phase `json:"phase"`
	Run      int32     `json:"run"`
	Attempt  int32     `json:"attempt"`
	Resource *api.Ref  `json:"resource"`
	Reason   string    `json:"reason"`
}

// List returns the list subcommand.
func List() *cobra.Command {
	return listing.List[row]{
		Short:   "Show each handed-over InstanceGroup and each UpgradeTrigger with its newest run",
		Example: "  crd-upgrade list -A\n  crd-upgrade list -n instance-manager web -o json",
		Noun:    "handed-over InstanceGroups or UpgradeTriggers",
		Rows:    rows,
		Scheme:  api.Scheme,
		Columns: []listing.Column[row]{
			{Header: "KIND", Cell: func(r row) string { return r.Kind }},
			{Header: "REVISION", Cell: func(r row) string { return r.Revision }},
			{Header: "PHASE", Cell: func(r row) string { return string(r.Phase) }},
			{Header: "ATTEMPT", Cell: func(r row) string { return fmt.Sprint(r.Attempt) }},
			{Header: "RESOURCE", Cell: func(r row) string {
				if r.Resource == nil {
					return ""
				}
				return r.Resource.String()
			}},
			{Header: "REASON", Cell: func(r row) string { return r.Reason }},
		},
	}.Command()
}

func rows(ctx context.Context, cluster *operator.Connection, namespace client.InNamespace, selector client.MatchingLabelsSelector) (rows []row, err error) {
	var (
		groups   kube.List[api.InstanceGroup]
		triggers kube.List[api.UpgradeTrigger]
	)
	for _, list := range []client.ObjectList{&groups, &triggers} {
		if err := cluster.List(ctx, list, namespace, selector); err != nil && !errors.Is(err, crds.ErrNotServed) {
			return nil, err
		}
	}
	for _, group := range groups.Items {
		if group.HandedOver() {
			view := rules.ViewGroup(&group)
			rows = append(rows, newRow(view, view.Invalid))
		}
	}
	for _, trigger := range triggers.Items {
		var fault string
		if trigger.DecodeError != nil {
			trigger.Status, fault = api.TriggerStatus{}, rules.Unreadable(trigger.DecodeError)
		} else if meta.IsStatusConditionFalse(trigger.Status.Conditions, rules.ConditionReady) {
			fault = meta.FindStatusCondition(trigger.Status.Conditions, rules.ConditionReady).Message
		}
		rows = append(rows, newRow(rules.ViewTrigger(&trigger), fault))
	}
	return rows, nil
}

// newRow shows fault for an owner that has no record to give a reason.
func newRow(view rules.View, fault string) row {
	name := view.Strategy.Owner
	r := row{Identity: listing.Identity{Namespace: name.Namespace, Name: name.Name}, Kind: name.Kind, Reason: cmp.Or(fault, "no revision has been recorded yet")}
	if record := view.Record; record != nil {
		r.Revision, r.Phase, r.Run, r.Attempt, r.Resource, r.Reason = record.Revision, record.Phase, record.Run, record.Attempt, record.Resource, record.Reason
	}
	if warning := view.Warning; warning.Reason != "" {
		r.Reason += "; " + warning.Reason + ": " + warning.Message
	}
	return r
}
