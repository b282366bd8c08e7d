package weigh

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// shiftKind says whether a cycle has a shift, and whether people know of it. The louder comes later.
type shiftKind int

const (
	noShift shiftKind = iota
	// accusedShift is one that is all in the checks that an earlier shift accused.
	accusedShift
	// knownShift is one on an aggregate, which an earlier cycle found.
	knownShift
	// newShift is one that no earlier cycle has explained.
	newShift
	// manySuspects is structural_flip_cases suspects, or more.
	manySuspects
)

func (k shiftKind) stopsReruns() bool { return k >= knownShift }

// absencesToEnd is how many cycles in a row must lack a known shift for it to be forgotten.
const absencesToEnd = 2

// keeps is how much of a known shift's fall a later cycle must have for the shift to be there still.
const keeps = 0.5

// trend is what is carried from cycle to cycle about one total.
type trend struct {
	// Digest is that of the lines which Falls were measured against.
	Digest string `json:"digest"`
	// Falls has, for each sum, its fall in the latest cycles, oldest first.
	Falls [][]float64 `json:"falls,omitempty"`

	// Level is the fall of a known shift, in the sum at position Sum. It is 0 when there is none.
	Level    float64 `json:"level,omitzero"`
	Sum      int     `json:"sum,omitzero"`
	Absences int     `json:"absences,omitzero"`
}

// shift is what a cycle's first results say of one total.
type shift struct {
	kind shiftKind
	// onAggregate says that it does not rest on single checks alone.
	onAggregate bool
	// next is what to carry on.
	next trend
}

// The checks that a sum may be taken over. Convicted ones are findings already, so no shift is made of them.
func unconvicted(c *check) bool { return !c.has(cycle.Convicted) }
func unexplained(c *check) bool { return unconvicted(c) && !c.has(cycle.Accused) }
func unstruck(c *check) bool    { return unexplained(c) && !c.struck() }
func anyCheck(*check) bool      { return true }

// judge looks for a shift in one total. For example, night by night:
//
//	3 of 100 sure cases fail   new: it vanishes without them, so they are accused
//	the same 3 fail            accused: other suspects are still re-run
//	20 others fail             new, and on the aggregate too, as the second in a row
//	another 20 fail            known: nothing is news
//	all fail                   new, since it is more than twice as bad
//	all pass                   none: a known shift is judged on later runs alone
func (w *Weighing) judge(t *total) shift {
	carried := w.carriedTrend(t)
	if w.sample(t, t.shown, unconvicted).checks == 0 {
		return shift{next: carried}
	}

	if carried.Level > 0 {
		if s, there := w.judgeKnown(t, carried); there {
			return s
		}
	}

	s := w.judgeAfresh(t, carried)
	if carried.Level > 0 && !s.onAggregate {
		s.next.Absences++
	}
	if s.next.Absences >= absencesToEnd {
		s.next = trend{Digest: t.digest, Falls: s.next.Falls}
	}

	return s
}

// carriedTrend returns a total's trend, less the falls if its lines have changed since.
func (w *Weighing) carriedTrend(t *total) trend {
	carried := w.trends[t.name]
	if carried.Digest != t.digest || len(carried.Falls) != len(t.sums) {
		carried.Digest = t.digest
		carried.Falls = make([][]float64, len(t.sums))
	}
	carried.Sum = min(max(carried.Sum, 0), len(t.sums)-1)

	return carried
}

// judgeKnown reports whether a known shift is still there.
func (w *Weighing) judgeKnown(t *total, known trend) (shift, bool) {
	sum := t.sums[known.Sum]
	today := w.sample(t, sum, unconvicted)
	limit := today.limit(1, sum.limits[0])
	if today.fall <= min(keeps*known.Level, limit) {
		return shift{}, false
	}

	s := shift{kind: knownShift, onAggregate: true, next: trend{Digest: t.digest, Level: known.Level, Sum: known.Sum}}
	if today.fall > known.Level+max(known.Level, limit) {
		s.kind = newShift
		s.next.Level = today.fall
	}

	return s, true
}

// judgeAfresh looks for a shift in the checks that nothing explains yet.
func (w *Weighing) judgeAfresh(t *total, carried trend) shift {
	s := shift{next: carried}
	s.next.Falls = make([][]float64, len(t.sums))

	for i, sum := range t.sums {
		today := w.sample(t, sum, unexplained)
		falls := append(slices.Clone(carried.Falls[i]), today.fall)
		window, level := sum.exceeded(today, falls)

		switch {
		case window == 0:
			s.kind = max(s.kind, w.accusedShiftIn(t, sum))
		case window == 1 && !w.anyAccused && !w.shiftedToday(t, sum, unstruck):
			s.kind = newShift
			falls[len(falls)-1] = w.sample(t, sum, unstruck).fall
		default:
			level += w.sample(t, sum, unconvicted).fall - today.fall
			next := trend{Digest: t.digest, Level: round(max(level, today.largest)), Sum: i}

			return shift{kind: newShift, onAggregate: true, next: next}
		}

		s.next.Falls[i] = falls[max(len(falls)-windows[len(windows)-1]+1, 0):]
	}

	return s
}

func (w *Weighing) accusedShiftIn(t *total, s sum) shiftKind {
	if w.anyAccused && w.shiftedToday(t, s, unconvicted) {
		return accusedShift
	}

	return noShift
}

func (w *Weighing) shiftedToday(t *total, s sum, counts func(*check) bool) bool {
	today := w.sample(t, s, counts)
	window, _ := s.exceeded(today, []float64{today.fall})

	return window > 0
}

// exceeded returns the shortest window over which the falls, which end with
// today's, make a shift, and their mean over it. The window is 0 if there is none.
func (s sum) exceeded(today sample, falls []float64) (window int, level float64) {
	if today.beyond <= rounding {
		return 0, 0
	}

	for i, window := range windows {
		if window > len(falls) {
			break
		}

		level := 0.0
		for _, fall := range falls[len(falls)-window:] {
			level += fall / float64(window)
		}
		if level > today.limit(window, s.limits[i]) {
			return window, level
		}
	}

	return 0, 0
}
