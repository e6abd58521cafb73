package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/operators/oacp-deployment/internal/snapshot"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/operator"
)

// pending is shown while the rules want a write that the operator has not made.
const pending rules.Outcome = "Pending"

type row struct {
	listing.Identity
	Outcome rules.Outcome `json:"outcome"`
	Causes  []string      `json:"causes,omitempty"`
	Image   string        `json:"image,omitempty"`
	// Installation is assisted-service's state of the cluster.
	Installation string    `json:"installation,omitempty"`
	Percent      int       `json:"percent"`
	Created      time.Time `json:"creationTimestamp"`
}

// List returns the subcommand that runs the rules on a hub's objects.
func List() *cobra.Command {
	var options rules.Options
	command := listing.List[row]{
		Short:   "Show every cluster's outcome and its cause, its release image and its installation",
		Example: "  oacp-deployment list -A\n  oacp-deployment list -n sites edge-1 -o json",
		Noun:    "ClusterDeployments of assisted control planes",
		Columns: []listing.Column[row]{
			{Header: "OUTCOME", Cell: func(r row) string { return string(r.Outcome) }},
			{Header: "INSTALLATION", Cell: row.progress},
			{Header: "IMAGE", Cell: func(r row) string { return r.Image }},
			{Header: "AGE", Cell: func(r row) string { return listing.Age(r.Created) }},
			{Header: "CAUSE", Cell: func(r row) string { return strings.Join(r.Causes, "; ") }},
		},
		Scheme: api.Scheme,
		Rows: func(ctx context.Context, cluster *operator.Connection, namespace client.InNamespace, selector client.MatchingLabelsSelector) ([]row, error) {
			return (&hub{Snapshot: snapshot.New(), ctx: ctx, cluster: cluster}).rows(namespace, selector, options)
		},
	}.Command()
	options.AddFlags(command.Flags())
	return command
}

func (h *hub) rows(namespace client.InNamespace, selector client.MatchingLabelsSelector, options rules.Options) (rows []row, err error) {
	if err := h.load(namespace, selector); err != nil {
		return nil, err
	}
	for _, deployment := range h.ClusterDeployments {
		if deployment.ControlPlaneName() == "" {
			continue
		}
		in, err := rules.Observe(h, deployment)
		if err != nil {
			return nil, err
		}
		rows = append(rows, h.rowOf(deployment, rules.Decide(in, options)))
	}
	return rows, nil
}

func (h *hub) rowOf(deployment *api.ClusterDeployment, plan rules.Plan) row {
	r := row{
		Identity: listing.Identity{Namespace: deployment.Namespace, Name: deployment.Name},
		Outcome:  plan.Outcome, Created: deployment.CreationTimestamp.UTC(),
	}
	if plan.Why != "" {
		r.Causes = append(r.Causes, plan.Why)
	}
	for _, problem := range plan.Problems {
		r.Causes = append(r.Causes, problem.Message)
	}
	if len(r.Causes) == 0 && len(plan.Writes) > 0 {
		write := plan.Writes[0]
		r.Outcome, r.Causes = pending, []string{fmt.Sprintf("the operator has yet to %s %s %q", write.Verb, write.Kind.Kind, write.Object.GetName())}
	}
	// A Snapshot never fails.
	if install, _ := h.AgentClusterInstall(api.Beside(deployment, deployment.InstallName())); install != nil {
		r.Installation, r.Percent = cmp.Or(install.Status.DebugInfo.State, "unregistered"), install.Status.Progress.TotalPercentage
		if imageSet, _ := h.ClusterImageSet(install.Spec.ImageSetRef.Name); imageSet != nil {
			r.Image = imageSet.Spec.ReleaseImage
		}
	}
	return r
}

func (r row) progress() string {
	if r.Percent == 0 {
		return r.Installation
	}
	return fmt.Sprintf("%s (%d%%)", r.Installation, r.Percent)
}
