// Package report renders what the commands find, for a terminal and for a job summary.
package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/markdown"
)

// maxVerbatim is the most runes of a report or an error that a job summary shows.
const maxVerbatim = 5 * display.MaxSentence

// Verbatim shows a report or an error in a job summary.
func Verbatim(title, text string) string {
	return "# " + markdown.Prose(title) + "\n\n" + markdown.Block("text", text, maxVerbatim) + "\n"
}

// Rate shows a count with its denominator, as "1 of 8 cycles (12.5%)". The noun may be empty.
func Rate(n, of int, noun string) string {
	text := strings.TrimSpace(fmt.Sprintf("%d of %d %s", n, of, noun))
	if of == 0 {
		return text
	}

	return fmt.Sprintf("%s (%.1f%%)", text, 100*float64(n)/float64(of))
}

// columns lays rows out as a plain-text table.
func columns(rows [][]string) string {
	var table strings.Builder

	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	w.Flush()

	return table.String()
}

// section returns a blank line and a table with a header, or nothing when there are no rows.
func section(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}

	return "\n" + columns(append([][]string{header}, rows...))
}
