package dossier

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"regexp"
)

//go:embed history.css
var historyCSS string

// markup is HTML in which every string that is filled in is escaped. Values go
// only into text and quoted attributes. html/template would keep every method
// of every dependency in the binary, which is a third larger for it.
type markup struct{ bytes.Buffer }

func (m *markup) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(m, format+"\n", args...)
}

// leadingFigure splits a count from its denominator. Any text matches.
var leadingFigure = regexp.MustCompile(`^(\D*[\d.]*)(.*)`)

func (p *historyPage) render() []byte {
	var m markup
	m.add(`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	m.WriteString("<style>\n" + historyCSS + "</style>")
	m.add(`<title>History of %[1]s</title></head><body><h1>History of %[1]s</h1><p>%s</p>`, p.Watch, p.Span)
	if len(p.Timeline) > 0 {
		m.add(`<dl>`)
		for _, figure := range p.Figures {
			parts := leadingFigure.FindStringSubmatch(figure[1])
			m.add(`<div><dt>%s</dt><dd><b>%s</b>%s</dd></div>`, figure[0], parts[1], parts[2])
		}
		m.add(`</dl>`)
		p.renderTimeline(&m)
	}
	if len(p.Checks) > 0 {
		p.renderGrid(&m)
		p.renderScores(&m)
	}
	m.table("Clauses", []string{"Clause", "Held", "Missed wakes", "Note"}, p.Clauses)
	m.table("Latest wakes and holds", []string{"When", "What", "Decision", "Wanted waking", "Key"}, p.Latest)
	m.add(`</body></html>`)
	return m.Bytes()
}

// chart draws boxes. With caps, each has a line along its top.
func (m *markup) chart(class, label string, width float64, boxes []box, caps bool) {
	m.add(`<svg class="%s" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="%s">`, class, label)
	for _, b := range boxes {
		m.add(`<rect class="%s" x="%.2f" y="%.1f" width="%.2f" height="%.1f" opacity="%.2g"><title>%s</title></rect>`,
			b.Class, b.X+0.06*width, b.Y, 0.88*width, b.Height, 1-b.Faint, b.Title)
		if caps {
			m.add(`<line x1="%.2f" x2="%.2f" y1="%.1f" y2="%.1f"/>`, b.X, b.X+width, b.Y, b.Y)
		}
	}
	m.add(`</svg>`)
}

func (m *markup) legend(items ...legend) {
	m.add(`<ul class="legend">`)
	for _, item := range items {
		m.add(`<li><i class="%s"></i>%s</li>`, item.Class, item.Text)
	}
	m.add(`</ul>`)
}

func (m *markup) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	m.add(`<h2>%s</h2><div class="card"><table><thead><tr>`, title)
	for _, name := range header {
		m.add(`<th>%s</th>`, name)
	}
	m.add(`</tr></thead><tbody>`)
	for _, row := range rows {
		m.add(`<tr>`)
		for i, text := range row {
			m.add(`<td data-label="%s">%s</td>`, header[i], text)
		}
		m.add(`</tr>`)
	}
	m.add(`</tbody></table></div>`)
}

func (p *historyPage) renderTimeline(m *markup) {
	m.add(`<h2>Timeline</h2><p>%s The rows under it mark wakes, holds and gaps.</p><div class="card">`, p.Columns)
	m.chart("timeline", "Verdicts over time", p.Width, p.Timeline, false)
	m.chart("marks", "Wakes, holds and gaps", p.Width, p.Marks, false)
	m.add(`<div class="axis"><span>%s</span><span>%s</span></div>`, p.From, p.To)
	m.legend(p.Verdicts...)
	m.legend(legend{"woke", "first row: woke somebody"}, legend{"held", "second: held"}, legend{"gap", "third: a gap"})
	m.add(`</div>`)
}

func (p *historyPage) renderGrid(m *markup) {
	m.add(`<h2>Checks by cycle</h2><p>The checks that were red most often. %s</p><div class="card">`, p.Columns)
	for _, check := range p.Checks {
		m.add(`<div class="row"><div>%s<small>%s</small></div>`, check.Name, check.Rate)
		m.chart("cells", check.Rate, p.Width, check.Cells, false)
		m.add(`</div>`)
	}
	m.legend(legend{"drift", "behind the verdict"}, legend{"draw", "red, but not behind it"}, legend{"unjudged", "not judged"})
	m.add(`</div>`)
}

func (p *historyPage) renderScores(m *markup) {
	m.add(`<h2>Scores against the baseline</h2>`)
	m.add(`<p>Each bar hangs from the baseline's score down to the lowest red score in its column.</p><div class="scores">`)
	for _, check := range p.Checks {
		if len(check.Drops) == 0 {
			m.add(`<div class="card">%s<small>Its scores were not recorded.</small></div>`, check.Name)
			continue
		}
		m.add(`<div class="card">%s<small>last: %s</small><div class="plot"><div class="axis"><span>%s</span><span>%s</span></div>`,
			check.Name, check.Last, check.High, check.Low)
		m.chart("drops", "Scores against the baseline", p.Width, check.Drops, true)
		m.add(`</div></div>`)
	}
	m.add(`</div>`)
}
