// Package listing is the list subcommand: one row for each object, as a table,
// as JSON or in a format of the operator's own, with kubectl's flags for choosing namespaces.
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
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/duration"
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
	// Rows reads one namespace, or all if that is empty. The order does not matter.
	Rows func(ctx context.Context, cluster *operator.Connection, namespace client.InNamespace) ([]R, error)
}

type options struct {
	all       bool
	namespace string
	output    string
}

// Command returns `list [-A] [-n NAMESPACE] [-o json]`. The caller may add flags.
func (l List[R]) Command() *cobra.Command {
	var chosen options
	command := &cobra.Command{
		Use:   "list",
		Short: l.Short,
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return l.run(command, chosen) },
	}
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
	cluster, err := operator.Connect(command, l.Scheme)
	if err != nil {
		return err
	}
	chosen.namespace = cmp.Or(chosen.namespace, cluster.Namespace)
	if chosen.all {
		chosen.namespace = ""
	}
	rows, err := l.Rows(command.Context(), cluster, client.InNamespace(chosen.namespace))
	if err != nil {
		return err
	}
	return l.print(command.OutOrStdout(), command.ErrOrStderr(), rows, chosen)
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
