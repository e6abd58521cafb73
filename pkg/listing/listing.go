// Package listing is the list subcommand: one row for each object, as a table,
// as JSON or in a format of the operator's own, with kubectl's ways of choosing objects.
package listing

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Identity is embedded in every row. It gives the NAMESPACE and NAME columns, and the order.
type Identity struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (i Identity) identity() Identity { return i }

// Row is a struct that embeds Identity. With -o json it is printed as encoding/json writes it.
type Row interface{ identity() Identity }

// Column is one column of the table. An empty cell is shown as "-".
type Column[R Row] struct {
	Header string
	Cell   func(R) string
}

// List describes one list subcommand.
type List[R Row] struct {
	// Short is one line for --help.
	Short string
	// Example is for --help too.
	Example string
	// Noun is what is listed, in the plural.
	Noun string
	// Columns follow NAME.
	Columns []Column[R]
	// Wide, if set, are the columns of -o wide.
	Wide []Column[R]
	// Formats are further values of -o.
	Formats map[string]Format[R]
	// Scheme has the types that Rows reads.
	Scheme *runtime.Scheme
	// Rows reads the objects that match selector in one namespace, or in all if that is empty. The order does not matter.
	Rows func(ctx context.Context, cluster *operator.Connection, namespace client.InNamespace, selector client.MatchingLabelsSelector) ([]R, error)
}

type options struct {
	all       bool
	namespace string
	output    string
	selector  labels.Selector
	names     []string
}

// Command returns `list [NAME...] [-A] [-n NAMESPACE] [-l SELECTOR] [-o json]`. The caller may add flags.
func (l List[R]) Command() *cobra.Command {
	chosen := options{selector: labels.Everything()}
	command := &cobra.Command{
		Use:     "list [NAME...]",
		Short:   l.Short,
		Example: l.Example,
		RunE: func(command *cobra.Command, names []string) error {
			chosen.names = names
			return l.run(command, chosen)
		},
	}
	command.Flags().FuncP("selector", "l", "list only what matches this label `selector`, such as env=prod", func(text string) (err error) {
		chosen.selector, err = labels.Parse(text)
		return err
	})
	command.Flags().BoolVarP(&chosen.all, "all-namespaces", "A", false, "list in every namespace")
	command.Flags().StringVarP(&chosen.namespace, "namespace", "n", "", "list in this namespace (default: the kubeconfig's)")
	command.Flags().StringVarP(&chosen.output, "output", "o", "table", l.describeOutputs())
	return command
}

func (l List[R]) outputs() []string {
	outputs := []string{"table", "json"}
	if l.Wide != nil {
		outputs = slices.Insert(outputs, 1, "wide")
	}
	return append(outputs, slices.Sorted(maps.Keys(l.Formats))...)
}

func (l List[R]) describeOutputs() string {
	outputs := l.outputs()
	return strings.Join(outputs[:len(outputs)-1], ", ") + " or " + outputs[len(outputs)-1]
}

func (l List[R]) run(command *cobra.Command, chosen options) error {
	if !slices.Contains(l.outputs(), chosen.output) {
		return fmt.Errorf("--output must be %s, not %q", l.describeOutputs(), chosen.output)
	}
	if chosen.namespace != "" && len(validation.IsDNS1123Label(chosen.namespace)) > 0 {
		return fmt.Errorf("--namespace %q is not a namespace name", chosen.namespace)
	}
	for _, name := range chosen.names {
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fmt.Errorf("%q is not the name of an object; a namespace is given with -n", name)
		}
	}
	cluster, err := operator.Connect(command, l.Scheme)
	if err != nil {
		return err
	}
	chosen.namespace = cmp.Or(chosen.namespace, cluster.Namespace)
	if chosen.all {
		chosen.namespace = ""
	}
	rows, err := l.Rows(command.Context(), cluster, client.InNamespace(chosen.namespace), client.MatchingLabelsSelector{Selector: chosen.selector})
	if err != nil {
		return err
	}
	if len(chosen.names) > 0 {
		return l.printNamed(command.OutOrStdout(), command.ErrOrStderr(), rows, chosen)
	}
	return l.print(command.OutOrStdout(), command.ErrOrStderr(), rows, chosen)
}

// printNamed prints the rows that have one of the names. As with kubectl, a name that has none is a finding.
func (l List[R]) printNamed(out, notes io.Writer, rows []R, chosen options) error {
	wanted, missing := sets.New(chosen.names...), sets.New(chosen.names...)
	rows = slices.DeleteFunc(rows, func(row R) bool { return !wanted.Has(row.identity().Name) })
	for _, row := range rows {
		missing.Delete(row.identity().Name)
	}
	if err := l.print(out, io.Discard, rows, chosen); err != nil || len(missing) == 0 {
		return err
	}
	l.Noun += " named " + strings.Join(sets.List(missing), " or ")
	return cmp.Or(l.print(io.Discard, notes, nil, options{all: chosen.all, namespace: chosen.namespace}), operator.ErrFinding)
}

func (l List[R]) print(out, notes io.Writer, rows []R, chosen options) (err error) {
	slices.SortFunc(rows, func(a, b R) int {
		return cmp.Or(cmp.Compare(a.identity().Namespace, b.identity().Namespace), cmp.Compare(a.identity().Name, b.identity().Name))
	})
	if chosen.output == "wide" {
		l.Columns = l.Wide
	}
	switch {
	case l.Formats[chosen.output] != nil:
		err = l.Formats[chosen.output](out, rows)
	case chosen.output == "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(append([]R{}, rows...)) // No rows are [], not null.
	case len(rows) > 0:
		err = l.table(out, rows, chosen.all)
	case chosen.all:
		_, err = fmt.Fprintf(notes, "No %s found.\n", l.Noun)
	default:
		_, err = fmt.Fprintf(notes, "No %s found in namespace %s. Use -A for all namespaces.\n", l.Noun, chosen.namespace)
	}
	return err
}

func (l List[R]) table(out io.Writer, rows []R, withNamespace bool) error {
	columns := withIdentity(l.Columns)
	if !withNamespace {
		columns = columns[1:]
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = column.Header
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
	for _, row := range rows {
		for i, column := range columns {
			cells[i] = cmp.Or(report.Printable(column.Cell(row)), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

func withIdentity[R Row](columns []Column[R]) []Column[R] {
	return append([]Column[R]{
		{"NAMESPACE", func(row R) string { return row.identity().Namespace }},
		{"NAME", func(row R) string { return row.identity().Name }},
	}, columns...)
}

// Age is the time since then as kubectl prints it, or "" for the zero time.
func Age(then time.Time) string {
	if then.IsZero() {
		return ""
	}
	return duration.HumanDuration(time.Since(then))
}
