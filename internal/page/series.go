package page

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// series is one total in every column.
type series struct {
	name   string
	points []point
	// latest is nil if no cycle has the total.
	latest *reading
}

// point is one total in one column.
type point struct {
	column
	// values has one for each cycle that has the total, and last is the last of those.
	values []float64
	last   reading
	// low and high add up the bands of so many banded cycles.
	low, high float64
	banded    int
	// woken has the values of the cycles that woke somebody.
	woken []float64
}

func newSeries(name string, columns []column) series {
	s := series{name: name, points: make([]point, len(columns))}

	for i, c := range columns {
		p := &s.points[i]
		p.column = c

		for _, e := range c.entries {
			if r, measured := readingOf(e, name); measured {
				p.add(r, e.Wakes())
				s.latest = &p.last
			}
		}
	}

	return s
}

func (p *point) add(r reading, woke bool) {
	p.values = append(p.values, r.Value)
	p.last = r

	if r.banded {
		p.low += r.Low
		p.high += r.High
		p.banded++
	}
	if woke {
		p.woken = append(p.woken, r.Value)
	}
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}

	return sum / float64(len(values))
}

// band returns the mean of the column's bands, of which it must have some.
func (p point) band() (low, high float64) {
	return p.low / float64(p.banded), p.high / float64(p.banded)
}

func (p point) centre() float64 { return p.left + p.width/2 }

func (s series) trend(approved map[*cycle.Entry]bool) trend {
	y := s.axis()
	t := trend{
		Name:   "Pass rate",
		Latest: "Latest: " + s.latest.String(),
		Scale:  []string{s.show(y.high), s.show((y.high + y.low) / 2), s.show(y.low)},
		Paths:  s.draw(y, approved),
	}
	if assertion, isMean := strings.CutPrefix(s.name, cycle.MeanPrefix); isMean {
		t.Name = "Mean score of " + display.Name(assertion)
	}

	for _, p := range s.points {
		t.Hints = append(t.Hints, p.box("", s.hint(p, approved)))
	}

	return t
}

// hint says in words all that a column shows.
func (s series) hint(p point, approved map[*cycle.Entry]bool) string {
	var text string
	switch len(p.values) {
	case 0:
		text = "not measured"
	case 1:
		text = p.last.String()
	default:
		text = fmt.Sprintf("%s on average, from %s to %s",
			s.show(mean(p.values)), s.show(slices.Min(p.values)), s.show(slices.Max(p.values)))
	}

	if wakes := p.count((*cycle.Entry).Wakes); wakes > 0 {
		text += "; " + display.Count(wakes, "wake")
	}
	if n := p.count(func(e *cycle.Entry) bool { return approved[e] }); n > 0 {
		text += "; " + display.Count(n, "approval")
	}

	return text
}

// show gives a pass rate as a percentage, and a score as it is.
func (s series) show(value float64) string {
	if s.name == cycle.PassRate {
		return alert.Number(math.Round(1000*value)/10) + "%"
	}

	return alert.Number(value)
}

// axis is the range of values from the bottom of a chart to its top.
type axis struct{ low, high float64 }

// at returns how far down the chart a value is.
func (a axis) at(value float64) float64 { return full * (a.high - value) / (a.high - a.low) }

// axis returns a range between round numbers that takes in every value and band with some room to spare.
func (s series) axis() axis {
	var all []float64
	for _, p := range s.points {
		all = append(all, p.values...)
		if p.banded > 0 {
			low, high := p.band()
			all = append(all, low, high)
		}
	}

	low := slices.Min(all)
	high := slices.Max(all)
	room := max((high-low)/20, math.Abs(high)/200)
	if room == 0 {
		room = 0.05
	}

	step := roundStep((high - low + 2*room) / 6)
	a := axis{low: step * math.Floor((low-room)/step), high: step * math.Ceil((high+room)/step)}
	if low >= 0 {
		a.low = max(a.low, 0)
	}
	if s.name == cycle.PassRate {
		a.high = min(a.high, 1)
	}

	return a
}

// roundStep returns the least of 1, 2, 5, 10 and so on, times a power of ten, that is no less than x.
func roundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= x {
			return multiple * power
		}
	}

	return 10 * power
}
