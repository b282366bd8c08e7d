package dossier

import (
	"fmt"
	"strings"
)

// Limits on a rendered alert, in bytes. GitHub refuses an issue over 65,536
// characters and silently drops a job summary over 1 MiB.
const (
	IssueLimit   = 60_000
	SummaryLimit = 1_000_000
)

const (
	// maxRows is the most rows of one table, and foldAfter how many show unfolded.
	maxRows   = 1000
	foldAfter = 8
)

// page is a Markdown document whose tables and lists show at most rows items each.
type page struct {
	strings.Builder
	rows int
}

// fit renders a page with as many rows as the limit has room for.
func fit(limit int, render func(*page)) string {
	for rows := maxRows; ; rows /= 2 {
		p := &page{rows: rows}
		if render(p); p.Len() <= limit || rows == 0 {
			return strings.TrimSuffix(p.String(), "\n")
		}
	}
}

func (p *page) paragraph(format string, args ...any) {
	fmt.Fprintf(p, format, args...)
	p.WriteString("\n\n")
}

// bullets writes the items that are not empty.
func (p *page) bullets(items ...string) {
	for _, item := range items {
		if item != "" {
			p.WriteString("- " + item + "\n")
		}
	}
	p.WriteString("\n")
}

// table writes n rows. Past the first few they fold, and past the page's limit they are counted.
func (p *page) table(header []string, n int, row func(i int) []string) {
	shown := min(n, p.rows)
	p.grid(header, 0, min(shown, foldAfter), row)
	if shown > foldAfter {
		p.paragraph("<details><summary>%d more</summary>", shown-foldAfter)
		p.grid(header, foldAfter, shown, row)
		p.paragraph("</details>")
	}
	if shown < n {
		p.paragraph("_Cut for size: %d of %d rows are left out. The cycle's records have them all._", n-shown, n)
	}
}

func (p *page) grid(header []string, from, to int, row func(i int) []string) {
	if from == to {
		return
	}
	line := func(cells []string) {
		for _, text := range cells {
			p.WriteString("| " + cell(text) + " ")
		}
		p.WriteString("|\n")
	}
	line(header)
	p.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for i := from; i < to; i++ {
		line(row(i))
	}
	p.WriteString("\n")
}

// some joins the first few of items, shown by show, and counts the rest.
func some[T any](items []T, most int, show func(T) string) string {
	shown := make([]string, 0, most)
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, show(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-most)
	}
	return strings.Join(shown, ", ")
}
