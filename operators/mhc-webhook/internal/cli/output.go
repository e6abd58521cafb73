// Package cli holds the subcommands: check for manifests, and audit for a live cluster.
package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Finding is a broken rule, in a file or in a cluster. It is also the JSON output.
type Finding struct {
	File      string      `json:"file,omitempty"`
	Line      int         `json:"line,omitempty"`
	Kind      string      `json:"kind"`
	Namespace string      `json:"namespace,omitempty"`
	Name      string      `json:"name"`
	Field     string      `json:"field"`
	Rule      string      `json:"rule"`
	Level     rules.Level `json:"level"`
	Message   string      `json:"message"`
}

// with returns the finding for the same object that a rule gave.
func (f Finding) with(found rules.Finding) Finding {
	f.Field, f.Rule, f.Level, f.Message = found.Field, found.Rule.Name, found.Level, found.Detail
	return f
}

func (f Finding) object() string {
	name := path.Join(f.Namespace, cmp.Or(f.Name, "(no name)"))
	if f.Kind == api.Kind {
		return name
	}
	return f.Kind + " " + name
}

func (f Finding) sentence() string {
	return report.Printable(fmt.Sprintf("%s: %s: %s [%s]", f.object(), f.Field, f.Message, f.Rule))
}

// options are the flags of both subcommands.
type options struct {
	policy *rules.Policy
	output string
}

func (o *options) bind(command *cobra.Command) {
	o.policy = rules.DefaultPolicy()
	o.policy.AddFlags(command.Flags())
	command.Flags().StringVarP(&o.output, "output", "o", "text", "text, json or github")
	command.PreRunE = func(*cobra.Command, []string) error {
		if formats[o.output] == nil {
			return fmt.Errorf("--output must be text, json or github, not %q", o.output)
		}
		return o.policy.Validate()
	}
}

// finish prints the findings, and returns what gives the exit status. counts says what was looked at.
func (o *options) finish(command *cobra.Command, findings []Finding, counts string, failures ...error) error {
	out := bufio.NewWriter(command.OutOrStdout())
	formats[o.output](out, findings)
	if err := errors.Join(append(failures, out.Flush())...); err != nil {
		return err
	}
	levels := map[rules.Level]int{}
	for _, finding := range findings {
		levels[finding.Level]++
	}
	command.PrintErrf("%s, denials: %d, warnings: %d\n", counts, levels[rules.Deny], levels[rules.Warn])
	if levels[rules.Deny] > 0 {
		return operator.ErrFinding
	}
	return nil
}

var formats = map[string]func(io.Writer, []Finding){"text": printText, "json": printJSON, "github": printGitHub}

func printText(w io.Writer, findings []Finding) {
	for _, f := range findings {
		if f.File != "" {
			fmt.Fprintf(w, "%s:%d: ", report.Printable(f.File), f.Line)
		}
		fmt.Fprintf(w, "%s: %s\n", f.Level, f.sentence())
	}
}

func printJSON(w io.Writer, findings []Finding) {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(append([]Finding{}, findings...)) // The caller's Flush reports a failed write.
}

var escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")

// printGitHub writes workflow commands, which GitHub shows on the lines of a pull request.
func printGitHub(w io.Writer, findings []Finding) {
	for _, f := range findings {
		command, place := "warning", ""
		if f.Level == rules.Deny {
			command = "error"
		}
		if f.File != "" {
			place = fmt.Sprintf("file=%s,line=%d,", report.Printable(escapeProperty.Replace(f.File)), f.Line)
		}
		fmt.Fprintf(w, "::%s %stitle=%s::%s\n", command, place, f.Rule, strings.ReplaceAll(f.sentence(), "%", "%25"))
	}
}
