// Package cli holds the subcommands.
package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Render returns the render subcommand.
func Render() *cobra.Command {
	var limits strategy.Limits
	reader := &manifest.Reader{Concerns: manifest.Mentions(api.InstanceGroupKind.Kind, api.UpgradeTriggerKind.Kind)}
	command := &cobra.Command{
		Use:   "render PATH...",
		Short: "Print the resource that each InstanceGroup or UpgradeTrigger would submit next, with no cluster",
		Long: `Print the resource that each InstanceGroup or UpgradeTrigger would submit next, with no cluster.

A PATH is a file, a folder or - for standard input. A group without its status, as it
is kept in git, gets values that begin with "stand-in". A trigger's source must be
among the files.

Exit status 1 means that an owner would be refused, and 2 that the input is unusable.`,
		Example: "  crd-upgrade render groups/\n  kubectl get instancegroup web -o yaml | crd-upgrade render -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			if err := limits.Validate(); err != nil {
				return err
			}
			files, err := readFiles(reader, paths)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(command.OutOrStdout())
			err = renderer{files, limits}.renderAll(out, command.ErrOrStderr())
			return cmp.Or(out.Flush(), err)
		},
	}
	limits.AddFlags(command.Flags())
	reader.Bind(command)
	return command
}

type renderer struct {
	*files
	limits strategy.Limits
}

func (r renderer) renderAll(out, notes io.Writer) (result error) {
	rendered := 0
	for _, document := range r.owners {
		view, wanted, err := r.view(document)
		if err != nil {
			return err
		}
		if !wanted {
			continue
		}
		rendered++
		name := view.Strategy.Owner
		title := report.Printable(fmt.Sprintf("%s %s/%s", name.Kind, name.Namespace, name.Name))
		text, handBackFaults, err := r.render(view)
		if err != nil {
			fmt.Fprintln(notes, document.Errorf("%s: %s", title, report.Printable(err.Error())))
			result = operator.ErrFinding
			continue
		}
		if len(handBackFaults) > 0 {
			fmt.Fprintln(notes, document.Errorf("%s: note: after a hand-back, instance-manager could not run this strategy: %s", title, strings.Join(handBackFaults, "; ")))
		}
		if strings.HasPrefix(view.Strategy.ScalingGroup, rules.StandIn) {
			title += "\n# A preview: the group has no revision in its status, so the name and each value with " + rules.StandIn + " are made up."
		}
		fmt.Fprintf(out, "---\n# %s\n%s", title, text)
	}
	if rendered == 0 {
		return errors.New("no UpgradeTrigger, and no InstanceGroup with the crd strategy, is among the files")
	}
	return result
}

// view reads an owner. A group is wanted before its hand-over too, so that its template can be tried first.
func (r renderer) view(document manifest.Document) (view rules.View, wanted bool, err error) {
	if document.Kind == api.InstanceGroupKind.Kind {
		var group api.InstanceGroup
		if err := decodeOwner(document, &group.Object); err != nil {
			return view, false, err
		}
		object.Trim(&group)
		view = rules.ViewGroup(&group)
		if view.Invalid == "" && view.Revision.Value == "" {
			if err := rules.AddStandIns(&group); err != nil {
				return view, false, document.Errorf("%w", err)
			}
			view = rules.ViewGroup(&group)
		}
		return view, group.HandedOver() || rules.UsesCRDStrategy(&group), nil
	}

	var trigger api.UpgradeTrigger
	if err := decodeOwner(document, &trigger); err != nil {
		return view, false, err
	}
	if trigger.DecodeError != nil {
		return view, false, document.Errorf("%w", trigger.DecodeError)
	}
	view = rules.ViewTrigger(&trigger)
	if view.Invalid != "" {
		return view, true, nil
	}
	kind := rules.SourceKind(&trigger)
	if err := r.limits.AllowSource(r.resolve(kind).Resource.GroupResource()); err != nil {
		view.Invalid = err.Error()
		return view, true, nil
	}
	source, err := r.source(kind, trigger.Namespace, trigger.Spec.Source.Name)
	view = view.WithSource(&trigger, source)
	view.Invalid = view.Warning.Message
	if source == nil {
		view.Invalid += " among the files"
	}
	return view, true, err
}

func (r renderer) render(view rules.View) (text []byte, handBackFaults []string, err error) {
	if view.Invalid != "" {
		return nil, nil, errors.New(view.Invalid)
	}
	prepared, err := view.Strategy.Prepare(r.limits, func(kind schema.GroupVersionKind) (*meta.RESTMapping, error) { return r.resolve(kind), nil })
	if err != nil {
		return nil, nil, err
	}
	if view.Upstream != nil {
		handBackFaults = rules.HandBackFaults(view.Strategy, prepared)
	}
	next := api.Record{OwnerUID: view.UID, Revision: view.Revision.Value, Run: 1, Attempt: 1}
	if view.Record != nil {
		next.Run += view.Record.Run
	}
	next.Resource = &api.Ref{Name: engine.Name(prepared.Draft.Name, next, view.Revision.ID)}
	text, err = yaml.Marshal(prepared.Object(next).Object)
	return text, handBackFaults, err
}
