// Package cli holds the subcommands.
package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/operators/oacp-deployment/internal/snapshot"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Render returns the subcommand that shows the operator's output for manifests in files.
func Render() *cobra.Command {
	var r renderer
	var namespace string
	reader := &manifest.Reader{Concerns: concernsRender}
	command := &cobra.Command{
		Use:   "render PATH...",
		Short: "Print what the operator would write for the clusters in files, folders or -",
		Long: `Print the ClusterImageSet, mirror manifests and AgentClusterInstall for each Cluster
whose spec.controlPlaneRef is an OpenshiftAssistedControlPlane. No cluster is contacted.

Problems go to stderr. The exit status is 1 if one of them would stop the operator
or a field is unknown, and 2 if the input cannot be used.`,
		Example: "  oacp-deployment render sites/\n  kustomize build sites/edge-1 | oacp-deployment render --strict -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			read, err := readFiles(reader, namespace, paths)
			if err != nil {
				return errors.New(report.Printable(err.Error()))
			}
			out := bufio.NewWriter(command.OutOrStdout())
			r.out, r.problems = out, command.ErrOrStderr()
			err = r.render(read)
			if flushErr := out.Flush(); flushErr != nil {
				return flushErr
			}
			return err
		},
	}
	command.Flags().StringVarP(&namespace, "namespace", "n", metav1.NamespaceDefault, "namespace of objects that name none")
	command.Flags().BoolVar(&r.strict, "strict", false, "exit with 1 on an InstallRisk too")
	command.Flags().BoolVar(&r.allowUnknown, "allow-unknown-fields", false, "only note unknown fields, such as those of a newer provider")
	command.Flags().BoolVar(&r.mirrorManifests, "mirror-manifests", false, "print only the manifests inside the ConfigMaps, as YAML, for review")
	r.options.AddFlags(command.Flags())
	reader.Bind(command)
	return command
}

type renderer struct {
	options                               rules.Options
	strict, allowUnknown, mirrorManifests bool
	out, problems                         io.Writer
}

func (r renderer) render(read *files) (verdict error) {
	for _, unknown := range read.unknownFields {
		r.note("UnknownField: %v", unknown)
		if !r.allowUnknown {
			verdict = operator.ErrFinding
		}
	}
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
		plan := rules.Decide(in, r.options)
		r.explain(deployment, plan)
		if slices.Contains([]rules.Outcome{rules.InvalidSpec, rules.Conflict, rules.Waiting}, plan.Outcome) || r.strict && plan.Outcome == rules.InstallRisk {
			verdict = operator.ErrFinding
		}
		for _, write := range plan.Writes {
			if write.Verb != rules.Create {
				continue
			}
			if err := r.print(write.Object); err != nil {
				return err
			}
			if write.Kind.Kind != api.ConfigMaps.Kind {
				hub.Add(write.Object) // Later clusters must find its name taken.
			}
		}
	}
	return verdict
}

func (r renderer) explain(deployment *api.ClusterDeployment, plan rules.Plan) {
	key := api.KeyOf(deployment)
	for _, problem := range plan.Problems {
		r.note("%s: %s: %s", key, problem.Reason, problem.Message)
	}
	if plan.Why != "" {
		r.note("%s: %s: %s", key, plan.Outcome, plan.Why)
	}
	for _, ignored := range plan.Ignored {
		r.note("%s: Ignored: %s: %s", key, api.RegistriesKey, ignored)
	}
}

// note keeps text from a manifest on one line, and out of the terminal's control.
func (r renderer) note(format string, args ...any) {
	fmt.Fprintln(r.problems, report.Printable(fmt.Sprintf(format, args...)))
}

func (r renderer) print(object metav1.Object) error {
	if r.mirrorManifests {
		if configMap, is := object.(*corev1.ConfigMap); is {
			return r.printManifests(configMap)
		}
		return nil
	}
	// An owner reference needs a live UID.
	object.SetOwnerReferences(nil)
	text, err := toYAML(object)
	if err == nil {
		_, err = fmt.Fprintf(r.out, "---\n%s", text)
	}
	return err
}

func (r renderer) printManifests(configMap *corev1.ConfigMap) error {
	for _, file := range slices.Sorted(maps.Keys(configMap.Data)) {
		text, err := yaml.JSONToYAML([]byte(configMap.Data[file]))
		if err == nil {
			_, err = fmt.Fprintf(r.out, "---\n# %s: %s\n%s", report.Printable(api.KeyOf(configMap).String()), file, text)
		}
		if err != nil {
			return err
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
