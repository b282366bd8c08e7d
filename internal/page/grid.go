package page

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/history"
)

// cell is what the cycles of one column found of one check.
type cell struct {
	// tested says that some cycle measured the check.
	tested bool
	// reds counts the cycles in which the check was red.
	reds int
	// fell says that a verdict rested on the check.
	fell bool
	// lowest is the red with the lowest score, or nil if none has scores.
	lowest *cycle.Red
}

// grid gathers the cells of a few checks, a column at a time.
//
// A journal may have a hundred thousand entries, and most say nothing new of
// most checks. So once a check is known to have been tested in a column, only
// the cycles with a red in its case are asked about it.
type grid struct {
	checks []history.CheckScore
	// rowsOf lists the positions in checks that each case has.
	rowsOf map[string][]int
}

func newGrid(checks []history.CheckScore) grid {
	g := grid{checks: checks, rowsOf: map[string][]int{}}
	for row, check := range checks {
		g.rowsOf[check.Case] = append(g.rowsOf[check.Case], row)
	}

	return g
}

// rows returns each check's cell in each column.
func (g grid) rows(columns []column) [][]cell {
	rows := make([][]cell, len(g.checks))
	for _, c := range columns {
		for row, found := range g.cells(c) {
			rows[row] = append(rows[row], found)
		}
	}

	return rows
}

// cells returns each check's cell in one column.
func (g grid) cells(c column) []cell {
	cells := make([]cell, len(g.checks))
	untested := make([]int, len(g.checks))
	for row := range untested {
		untested[row] = row
	}

	for _, e := range c.entries {
		// The rate beside a check is over the judged cycles, so its cells are too.
		if !e.Verdict.Judged() {
			continue
		}

		g.ask(e, append(g.redRows(e), untested...), cells)
		untested = slices.DeleteFunc(untested, func(row int) bool { return cells[row].tested })
	}

	return cells
}

// redRows returns the rows whose case had a red in the cycle.
func (g grid) redRows(e *cycle.Entry) []int {
	var rows []int
	for _, red := range e.Reds {
		rows = append(rows, g.rowsOf[red.Case]...)
	}

	return rows
}

// ask adds what a cycle found to the cells of the given rows, once each.
func (g grid) ask(e *cycle.Entry, rows []int, cells []cell) {
	if len(rows) == 0 {
		return
	}

	results := e.Results()
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		check := g.checks[row].Check
		result := results.Of(check)

		cells[row].add(result)
		if result.Red() {
			cells[row].keepLowest(e.Reds, check.Key())
		}
	}
}

func (c *cell) add(result cycle.Result) {
	c.tested = c.tested || result != cycle.NotTested
	c.fell = c.fell || result == cycle.Fell
	if result.Red() {
		c.reds++
	}
}

func (c *cell) keepLowest(reds []cycle.Red, key cycle.CheckKey) {
	for i := range reds {
		red := &reds[i]
		if red.Key() != key || red.Before == nil || red.After == nil {
			continue
		}

		if c.lowest == nil || *red.After < *c.lowest.After {
			c.lowest = red
		}
	}
}
