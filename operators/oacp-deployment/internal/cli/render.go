// Package cli holds the subcommands.
package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/operators/oacp-deployment/internal/snapshot"
	"fleetops.dev/pkg/operator"
)

// Render returns the subcommand that shows the operator's output for manifests in files.
func Render() *cobra.Command {
	var options rules.Options
	var namespace string
	command := &cobra.Command{
		Use:   "render PATH...",
		Short: "Print what the operator would write for the clusters in files, folders or -",
		Long: `Print the ClusterImageSet, mirror manifests and AgentClusterInstall for each Cluster
whose spec.controlPlaneRef is an OpenshiftAssistedControlPlane. No cluster is contacted.

Problems go to stderr. The exit status is 1 if one of them would stop the operator,
and 2 if the input cannot be used.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			read, err := readFiles(command.InOrStdin(), namespace, paths)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(command.OutOrStdout())
			err = render(read, options, out, command.ErrOrStderr())
			if flushErr := out.Flush(); flushErr != nil {
				return flushErr
			}
			return err
		},
	}
	command.Flags().StringVarP(&namespace, "namespace", "n", metav1.NamespaceDefault, "namespace of objects that name none")
	options.AddFlags(command.Flags())
	return command
}

func render(read *files, options rules.Options, out, problems io.Writer) (verdict error) {
	deployments := read.link()
	if len(deployments) == 0 {
		return errors.New("the input has no Cluster whose spec.controlPlaneRef is an " + api.ControlPlanes.Kind)
	}
	hub := snapshot.New()
	for _, id := range read.order {
		hub.Add(read.objects[id])
	}
	for _, deployment := range deployments {
		in, err := rules.Observe(hub, deployment)
		if err != nil {
			return err
		}
		result := rules.Decide(in, options)
		if result.Why != "" {
			result.Problems = append(result.Problems, result.Outcome.Problem(result.Why))
		}
		for _, problem := range result.Problems {
			fmt.Fprintf(problems, "%s: %s: %s\n", api.KeyOf(deployment), problem.Reason, problem.Message)
		}
		if result.Outcome == rules.InvalidSpec || result.Outcome == rules.Conflict || result.Outcome == rules.Waiting {
			verdict = operator.ErrFinding
		}
		if err := printCreated(out, hub, result.Writes); err != nil {
			return err
		}
	}
	return verdict
}

// printCreated also adds each object to hub, so that later clusters find its name taken.
func printCreated(out io.Writer, hub *snapshot.Snapshot, writes []rules.Write) error {
	for _, write := range writes {
		if write.Verb != rules.Create {
			continue
		}
		// An owner reference needs a live UID.
		write.Object.SetOwnerReferences(nil)
		text, err := toYAML(write.Object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", text); err != nil {
			return err
		}
		if write.Kind.Kind != api.ConfigMaps.Kind {
			hub.Add(write.Object)
		}
	}
	return nil
}

// toYAML leaves out the empty status that Hive's types print.
func toYAML(object metav1.Object) ([]byte, error) {
	data, err := json.Marshal(object)
	if err == nil {
		data, err = jsonpatch.MergePatch(data, []byte(`{"status":null}`))
	}
	if err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(data)
}
