package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/served"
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
		Short: "Show each handed-over InstanceGroup and each UpgradeTrigger with its newest run",
		Noun:  "handed-over InstanceGroups or UpgradeTriggers",
		Rows:  rows,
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

func rows(ctx context.Context, cluster *served.API, selection served.Selection) (rows []row, err error) {
	groups, groupsErr := served.NewClient[*owner.Group](cluster, owner.Groups).LiveList(ctx, selection)
	triggers, triggersErr := served.NewClient[*api.UpgradeTrigger](cluster, owner.Triggers).LiveList(ctx, selection)
	misfits, someMisfit := errors.AsType[served.Misfits](triggersErr)
	if someMisfit {
		triggersErr = nil
	}
	for _, err := range []error{groupsErr, triggersErr} {
		if err != nil && !errors.Is(err, served.ErrNotServed) {
			return nil, err
		}
	}
	for _, group := range groups {
		if group.HandedOver() {
			view := group.View()
			rows = append(rows, newRow(view, view.Invalid))
		}
	}
	for _, trigger := range triggers {
		var fault string
		if misfit := misfits.Of(served.KeyOf(trigger)); misfit != nil {
			trigger.Status, fault = api.TriggerStatus{}, owner.Unreadable(misfit)
		} else if meta.IsStatusConditionFalse(trigger.Status.Conditions, owner.ConditionReady) {
			fault = meta.FindStatusCondition(trigger.Status.Conditions, owner.ConditionReady).Message
		}
		rows = append(rows, newRow(owner.ViewTrigger(trigger), fault))
	}
	return rows, nil
}

// newRow shows fault for an owner that has no record to give a reason.
func newRow(view owner.View, fault string) row {
	name := view.Strategy.Owner
	r := row{Identity: listing.Identity{Namespace: name.Namespace, Name: name.Name}, Kind: name.Kind, Reason: cmp.Or(fault, "no revision has been recorded yet")}
	if record := view.Record; record != nil {
		r.Revision, r.Phase, r.Run, r.Attempt, r.Resource, r.Reason = record.Revision, record.Phase, record.Run, record.Attempt, record.Resource, record.Reason
	}
	return r
}
