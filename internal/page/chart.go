package page

import (
	"fmt"
	"html/template"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// full is the width and the height of every chart, in its own units.
const full = 100.0

// maxColumns is the most columns of a chart. In a longer journal, several cycles share each.
const maxColumns = 90

// column is a stretch of the journal, and its place in every chart.
type column struct {
	entries []*cycle.Entry
	// end is the number of entries in this column and those before it.
	end int
	// period says when the cycles ran.
	period      string
	left, width float64
}

func cyclesPerColumn(cycles int) int { return max((cycles+maxColumns-1)/maxColumns, 1) }

func newColumns(entries []*cycle.Entry, perColumn int) []column {
	chunks := slices.Collect(slices.Chunk(entries, perColumn))
	columns := make([]column, len(chunks))

	for i, chunk := range chunks {
		width := full / float64(len(chunks))
		columns[i] = column{
			entries: chunk,
			end:     i*perColumn + len(chunk),
			period:  period(chunk),
			left:    float64(i) * width,
			width:   width,
		}
	}

	return columns
}

func period(entries []*cycle.Entry) string {
	from := display.When(entries[0].At)
	if len(entries) == 1 {
		return from
	}

	return from + " to " + display.When(entries[len(entries)-1].At)
}

// count returns the number of the column's cycles that match.
func (c column) count(match func(*cycle.Entry) bool) int {
	n := 0
	for _, e := range c.entries {
		if match(e) {
			n++
		}
	}

	return n
}

// box returns a solid box that fills the column. Hovering on it shows the column's period and the text.
func (c column) box(class, text string) box {
	return box{
		Class:   class,
		Title:   c.period + ": " + text,
		left:    c.left,
		width:   c.width,
		height:  full,
		opacity: 1,
	}
}

// chart is one SVG drawing.
type chart struct {
	Class, Label string
	Boxes        []box
	// Capped says that each box has a line along its top.
	Capped bool
}

// box is a rectangle in one column of a chart.
type box struct {
	Class, Title string

	left, width float64
	top, height float64
	opacity     float64
}

// Rect returns the attributes that place the box, a little inside its column.
// They hold only numbers. A page has thousands of boxes, and the template
// takes far longer to escape five values than to pass one.
func (b box) Rect() template.HTMLAttr {
	return template.HTMLAttr(fmt.Sprintf(`x="%.2f" y="%.1f" width="%.2f" height="%.1f" opacity="%.2g"`,
		b.left+0.06*b.width, b.top, 0.88*b.width, b.height, b.opacity))
}

// Cap returns the attributes of a line along the box's top, as wide as its column.
func (b box) Cap() template.HTMLAttr {
	return template.HTMLAttr(fmt.Sprintf(`x1="%.2f" x2="%.2f" y1="%.1f" y2="%.1f"`,
		b.left, b.left+b.width, b.top, b.top))
}
