package page

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/report"
)

// The chart under the timeline has three rows of marks. These are their tops and their height.
const (
	wakeRow    = 0
	holdRow    = 34
	gapRow     = 68
	markHeight = 24
)

// timeline draws the verdicts of every column.
func timeline(columns []column) chart {
	verdicts := chart{Class: "timeline", Label: "Verdicts over time"}
	for _, c := range columns {
		verdicts.Boxes = append(verdicts.Boxes, c.stack()...)
	}

	return verdicts
}

// stack returns a box for each of the column's verdicts, as tall as its share, with the loudest on top.
func (c column) stack() []box {
	counts := map[cycle.Verdict]int{}
	for _, e := range c.entries {
		counts[e.Verdict]++
	}

	var boxes []box
	top := full
	for _, verdict := range cycle.Verdicts {
		n := counts[verdict]
		if n == 0 {
			continue
		}

		b := c.box(string(verdict), string(verdict)+" "+report.Rate(n, len(c.entries), ""))
		b.height = full * float64(n) / float64(len(c.entries))
		top -= b.height
		b.top = top
		boxes = append(boxes, b)
	}

	return boxes
}

// marks draws where somebody was woken, where a clause held, and where cycles may be missing.
func marks(columns []column, gaps []cycle.Gap) chart {
	var boxes []box
	for _, c := range columns {
		if wakes := c.count((*cycle.Entry).Wakes); wakes > 0 {
			boxes = append(boxes, c.mark(wakeRow, "woke", display.Count(wakes, "wake")))
		}
		if holds := c.count((*cycle.Entry).Held); holds > 0 {
			boxes = append(boxes, c.mark(holdRow, "held", display.Count(holds, "hold")))
		}
	}

	return chart{Class: "marks", Label: "Wakes, holds and gaps", Boxes: append(boxes, gapMarks(columns, gaps)...)}
}

func (c column) mark(row float64, class, text string) box {
	b := c.box(class, text)
	b.top = row
	b.height = markHeight

	return b
}

// gapMarks marks the first gap of each column. A gap after the last cycle belongs to the last column.
func gapMarks(columns []column, gaps []cycle.Gap) []box {
	var boxes []box
	for i, c := range columns {
		start := c.end - len(c.entries)
		last := i == len(columns)-1

		within := func(gap cycle.Gap) bool { return gap.After >= start && (gap.After < c.end || last) }
		if k := slices.IndexFunc(gaps, within); k >= 0 {
			b := c.mark(gapRow, "gap", "")
			b.Title = "Gap: " + display.Sentence(gaps[k].Why)
			boxes = append(boxes, b)
		}
	}

	return boxes
}
