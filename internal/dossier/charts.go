package dossier

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/history"
)

// The page stays the same size however long the journal grows.
const (
	maxColumns   = 90
	latestWakers = 15
)

// markHeight leaves room for three rows of marks.
const markHeight = 24

// historyPage is what the page shows. Charts are 100 units wide and high.
type historyPage struct {
	Watch, Span, Columns string
	From, To             string
	Figures              [][]string
	Verdicts             []legend
	Width                float64
	Timeline, Marks      []box
	Checks               []checkRow
	Clauses              [][]string
	Latest               [][]string
}

type legend struct{ Class, Text string }

// box is a rectangle of a chart, with what hovering on it says.
type box struct {
	X, Y, Height, Faint float64
	Class, Title        string
}

type checkRow struct {
	Name, Rate string
	Cells      []box
	// Drops run from the baseline's score to the lowest red one, on a scale from Low to High.
	Drops     []box
	Low, High string
	Last      string
}

// HTML renders a journal and its scorecard as one page with no script and no request.
func HTML(watch string, j *cycle.Journal, s history.Scorecard) []byte {
	per := max((len(j.Entries)+maxColumns-1)/maxColumns, 1)
	columns := slices.Collect(slices.Chunk(j.Entries, per))
	p := historyPage{
		Watch: display.Name(watch), Span: span(s), From: display.When(s.From), To: display.When(s.To), Figures: figures(s), Clauses: clauseRows(s),
		Columns: "Each column is " + display.Count(per, "cycle") + ".", Width: 100 / float64(max(len(columns), 1)),
	}
	for _, v := range cycle.Verdicts {
		p.Verdicts = append(p.Verdicts, legend{string(v), string(v) + " " + rate(s.Verdicts[v], s.Cycles, "")})
	}
	p.timeline(columns)
	for _, hole := range j.Gaps {
		if x := float64(min(hole.After/per, len(columns)-1)) * p.Width; hole.State != cycle.GapHealed && !slices.ContainsFunc(p.Marks, func(b box) bool { return b.Class == "gap" && b.X == x }) {
			p.Marks = append(p.Marks, box{X: x, Y: 68, Height: markHeight, Class: "gap", Title: "Gap: " + plain.text(hole.Why)})
		}
	}
	p.checks(columns, s)
	p.latest(j)
	return p.render()
}

func period(column []*cycle.Entry) string {
	if len(column) == 1 {
		return display.When(column[0].At)
	}
	return display.When(column[0].At) + " to " + display.When(column[len(column)-1].At)
}

// timeline stacks each column's verdicts, the loudest on top, and marks its wakes and holds.
func (p *historyPage) timeline(columns [][]*cycle.Entry) {
	for i, column := range columns {
		verdicts, wakes, holds := map[cycle.Verdict]int{}, 0, 0
		for _, e := range column {
			verdicts[e.Verdict]++
			wakes, holds = wakes+one(e.Wakes()), holds+one(e.Held())
		}
		x, y := float64(i)*p.Width, 100.0
		for _, v := range cycle.Verdicts {
			if n := verdicts[v]; n > 0 {
				height := 100 * float64(n) / float64(len(column))
				y -= height
				p.Timeline = append(p.Timeline, box{X: x, Y: y, Height: height, Class: string(v), Title: fmt.Sprintf("%s: %s %s", period(column), v, rate(n, len(column), ""))})
			}
		}
		if wakes > 0 {
			p.Marks = append(p.Marks, box{X: x, Height: markHeight, Class: "woke", Title: period(column) + ": " + display.Count(wakes, "wake")})
		}
		if holds > 0 {
			p.Marks = append(p.Marks, box{X: x, Y: 34, Height: markHeight, Class: "held", Title: period(column) + ": " + display.Count(holds, "hold")})
		}
	}
}

// redness is one check in one column.
type redness struct {
	red, behind   int
	before, after *float64
}

func (p *historyPage) checks(columns [][]*cycle.Entry, s history.Scorecard) {
	grid := map[cycle.Check][]redness{}
	for _, c := range s.Noisiest {
		grid[c.Check] = make([]redness, len(columns))
	}
	for i, column := range columns {
		for _, e := range column {
			for _, red := range e.Reds {
				if row := grid[history.Named(red.Check)]; row != nil && e.Verdict.Judged() {
					cell := &row[i]
					cell.red, cell.behind = cell.red+1, cell.behind+one(red.Decisive)
					if red.Before != nil && red.After != nil && (cell.after == nil || *red.After < *cell.after) {
						cell.before, cell.after = red.Before, red.After
					}
				}
			}
		}
	}
	for _, c := range s.Noisiest {
		row := checkRow{Name: CheckName(c.Check), Rate: "red in " + rate(c.Red, s.Judged, "judged cycles")}
		p.fill(&row, grid[c.Check], columns)
		p.Checks = append(p.Checks, row)
	}
}

func (p *historyPage) fill(row *checkRow, cells []redness, columns [][]*cycle.Entry) {
	low, high := 0.0, 1.0
	for _, cell := range cells {
		if cell.after != nil {
			low, high = min(low, *cell.after, *cell.before), max(high, *cell.after, *cell.before)
		}
	}
	row.Low, row.High = score(&low), score(&high)
	for i, cell := range cells {
		b := box{X: float64(i) * p.Width, Height: 100, Class: string(cycle.Draw)}
		if cell.behind > 0 {
			b.Class = string(cycle.Drift)
		}
		switch {
		case cell.red > 0:
			b.Faint = max(0.6-2*float64(cell.red)/float64(len(columns[i])), 0)
			b.Title = fmt.Sprintf("%s: red in %d of %s", period(columns[i]), cell.red, display.Count(len(columns[i]), "cycle"))
			row.Cells = append(row.Cells, b)
		case !slices.ContainsFunc(columns[i], func(e *cycle.Entry) bool { return e.Verdict.Judged() }):
			b.Class, b.Title = "unjudged", period(columns[i])+": not judged"
			row.Cells = append(row.Cells, b)
		}
		if cell.after != nil {
			row.Last = score(cell.before) + " → " + score(cell.after)
			b.Y, b.Height = 100*(high-*cell.before)/(high-low), max(100*(*cell.before-*cell.after)/(high-low), 1)
			b.Title, b.Faint = period(columns[i])+": "+row.Last, 0
			row.Drops = append(row.Drops, b)
		}
	}
}

func (p *historyPage) latest(j *cycle.Journal) {
	wanted := j.Wanted()
	for _, e := range slices.Backward(j.Entries) {
		if len(p.Latest) == latestWakers {
			return
		}
		decision := "woke somebody"
		if !e.Wakes() {
			decision = "held by " + display.Name(string(e.Clause))
		}
		if e.Wakes() || e.Held() {
			p.Latest = append(p.Latest, []string{display.When(e.At), Summary(e).What, decision, display.Name(string(cmp.Or(wanted[e.Key], "not answered"))), display.Name(e.Key)})
		}
	}
}
