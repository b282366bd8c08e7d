package weigh

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// earlyRuns is how many scores make the line of a check that has no approved score.
const earlyRuns = 5

// record is what is carried from cycle to cycle about one check.
type record struct {
	Pass  history `json:"pass,omitzero"`
	Score history `json:"score,omitzero"`
	// Early has the first scores of a check that has no approved one.
	Early []float64 `json:"early,omitempty"`
}

// check is one check through one cycle.
type check struct {
	// line has no trials if the calibration lacks the check.
	line  cycle.Line
	early []float64

	pass, score gauge
	// scored is line with the early scores, if it needs them. band is zero unless scored has a mean.
	scored cycle.Line
	band   band

	// first is its first outcome of the cycle, or nil.
	first *cycle.Outcome
}

func (s *Scale) newCheck(line cycle.Line, carried record, afterGap bool) check {
	carried.Pass.Gap = carried.Pass.Gap || afterGap

	c := check{line: line, early: carried.Early, scored: line}
	c.pass = newGauge(carried.Pass, s.prior, line.Tally, s.beyondDoubt)

	if line.Scored == 0 && len(c.early) == earlyRuns {
		c.scored = withScores(line, c.early)
	}
	if n := c.scored.Scored; n > 0 {
		carried.Score.Gap = carried.Score.Gap || afterGap
		c.band = s.bandOf(c.scored)
		c.score = newGauge(carried.Score, s.priorOfScores(c.scored), cycle.Tally{Passes: n, Trials: n}, s.beyondDoubt)
	}

	return c
}

// see takes in one outcome.
func (c *check) see(o *cycle.Outcome) {
	if c.first == nil {
		c.first = o
	}
	c.pass.see(o.Pass)

	switch {
	case o.Score == nil:
	case c.scored.Scored > 0:
		c.score.see(c.usual(o))
	case c.first == o && len(c.early) < earlyRuns:
		c.early = append(slices.Clone(c.early), *o.Score)
	}
}

// usual reports whether an outcome's score is no worse than the check is apt to have.
func (c *check) usual(o *cycle.Outcome) bool {
	return !c.band.tells(*o) || c.band.fall(*o.Score) <= c.band.margin
}

// has reports whether the check came into this cycle with a status, by its passes or by its scores.
func (c *check) has(status cycle.Status) bool {
	return c.pass.Status == status || c.score.Status == status
}

func (c *check) suspect() bool { return c.pass.suspect || c.score.suspect }

func (c *check) struck() bool { return c.pass.struck || c.score.struck }

func (c *check) record() record {
	return record{Pass: c.pass.carriedOn(), Score: c.score.carriedOn(), Early: c.early}
}
