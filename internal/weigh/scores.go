package weigh

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

// A score is weighed as a second pass or fail: it is usual, or it is beyond its
// margin. That assumes nothing about the shape of its noise, and judges' scores have odd shapes.

const (
	// marginSpreads is how many standard deviations a score may be worse than its mean and be usual.
	marginSpreads = 2.5
	// pooledRuns is how many runs of its own it takes to count as much as the spread of a check's assertion.
	pooledRuns = 8
	// mostlyVaried is the share of an assertion's scores that must vary for the rest to have agreed by luck.
	mostlyVaried = 0.5
	// rounding keeps a fall of exactly the tolerance inside it.
	rounding = 1e-9
)

// priorOfScores returns the belief that a check's score is inside its margin, before any of its own runs.
//
// A judge with few marks can give one of them five times by luck, and the next one down half of the time
// after that. So a score that never varied is trusted less, the more of its assertion's other scores did.
// Where most did, it is given their spread instead.
func (s *Scale) priorOfScores(line cycle.Line) Belief {
	usual := Belief{Passes: 1, Fails: 0.03}
	varied := s.varied[line.Assertion]
	if line.Spread > 0 || line.Scored < cycle.WeighableRuns || varied >= mostlyVaried {
		return usual
	}

	return Belief{Passes: max(usual.Passes-2*varied, 0.2), Fails: usual.Fails + varied}
}

// variedShares returns, for each assertion, the share of its checks whose scores varied.
func variedShares(lines []cycle.Line) map[string]float64 {
	counts := map[string]cycle.Tally{}
	for _, line := range lines {
		if line.Scored >= cycle.WeighableRuns {
			counts[line.Assertion] = counts[line.Assertion].With(line.Spread > 0)
		}
	}

	shares := map[string]float64{}
	for name, varied := range counts {
		shares[name] = varied.Rate()
	}

	return shares
}

// pooledVariances returns the variance of each assertion's scores about their own checks' means.
func pooledVariances(lines []cycle.Line) map[string]float64 {
	squares := map[string]float64{}
	freedom := map[string]float64{}
	for _, line := range lines {
		if line.Scored >= cycle.WeighableRuns {
			squares[line.Assertion] += line.Spread * line.Spread * float64(line.Scored-1)
			freedom[line.Assertion] += float64(line.Scored - 1)
		}
	}

	for name := range squares {
		squares[name] /= freedom[name]
	}

	return squares
}

// SpreadOf returns the standard deviation of a check's scores. A few runs often
// agree by luck, so it is drawn up toward that of its assertion.
func (s *Scale) SpreadOf(line cycle.Line) float64 {
	pooled, known := s.variances[line.Assertion]
	if !known {
		return assumedSpread(line.Mean)
	}

	if varied := s.varied[line.Assertion]; line.Spread == 0 && varied >= mostlyVaried {
		return math.Sqrt(pooled / varied)
	}

	own := line.Spread * line.Spread
	freedom := float64(max(line.Scored-1, 0))

	return math.Sqrt(max(own, (pooledRuns*pooled+freedom*own)/(pooledRuns+freedom)))
}

// assumedSpread is for scores that were approved on one run: what a judge's are
// apt to have on a scale of 0 to 1, and as large a share of any bigger number.
func assumedSpread(mean float64) float64 { return 0.05 * max(1, math.Abs(mean)) }

// band tells a check's usual scores from those that have fallen.
type band struct {
	mean float64
	// margin is how much worse than the mean a score may be.
	margin float64
	// worse is 1 where a higher score is better, and -1 where a lower one is.
	worse float64
	// binary says that its scores have only repeated its passes, as 1 and 0.
	binary bool
}

func (s *Scale) bandOf(line cycle.Line) band {
	terms := s.calibration.TermsOf(line.Check)
	spread := s.SpreadOf(line) * math.Sqrt(1+1/float64(line.Scored))

	b := band{mean: line.Mean, margin: max(marginSpreads*spread, terms.Tolerance) + rounding, worse: 1}
	if terms.LowerIsBetter {
		b.worse = -1
	}
	b.binary = !terms.LowerIsBetter && Binary(line)

	return b
}

// Binary reports whether a line's scores could all have been 1 for a pass and 0 for a failure.
func Binary(line cycle.Line) bool {
	const rounded = 1e-3

	n := float64(line.Scored)
	ifBinary := line.Mean * (1 - line.Mean) * n / max(n-1, 1)
	agrees := line.Passes > 0 && line.Mean > 0 || line.Fails() > 0 && line.Mean < 1

	return agrees && math.Abs(line.Spread*line.Spread-ifBinary) < rounded
}

// fall returns how much worse than the mean a score is.
func (b band) fall(score float64) float64 { return b.worse * (b.mean - score) }

// tells reports whether an outcome's score says anything that its pass does not.
func (b band) tells(o cycle.Outcome) bool {
	if o.Score == nil {
		return false
	}

	repeatsPass := o.Pass && *o.Score == 1 || !o.Pass && *o.Score == 0

	return !b.binary || !repeatsPass
}

// withScores returns a line with the mean and spread of some scores.
func withScores(line cycle.Line, scores []float64) cycle.Line {
	line.Scored = len(scores)
	if len(scores) == 0 {
		return line
	}

	// Sums are of differences from the first, so that equal scores have exactly that mean.
	var sum, squares float64
	for _, score := range scores {
		sum += score - scores[0]
		squares += (score - scores[0]) * (score - scores[0])
	}

	n := float64(len(scores))
	line.Mean = scores[0] + sum/n
	line.Spread = math.Sqrt(max(squares-sum*sum/n, 0) / max(n-1, 1))

	return line
}
