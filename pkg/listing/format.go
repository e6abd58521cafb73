package listing

import (
	"encoding/csv"
	"io"
	"strings"

	"fleetops.dev/pkg/report"
)

// Format writes the sorted rows, of which there may be none.
type Format[R Row] func(out io.Writer, rows []R) error

// CSV is the Format with a header line, and NAMESPACE and NAME before the columns.
// A cell that a spreadsheet would take for a formula starts with an apostrophe.
func CSV[R Row](columns []Column[R]) Format[R] {
	columns = withIdentity(columns)
	return func(out io.Writer, rows []R) error {
		records := make([][]string, 1+len(rows))
		for _, column := range columns {
			records[0] = append(records[0], column.Header)
			for i, row := range rows {
				cell := report.Printable(column.Cell(row))
				if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
					cell = "'" + cell
				}
				records[1+i] = append(records[1+i], cell)
			}
		}
		return csv.NewWriter(out).WriteAll(records)
	}
}
