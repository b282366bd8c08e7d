package weigh

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

// sample is one sum over some checks' first results in a cycle, with how much it is apt to vary.
type sample struct {
	// fall is how far the results are below what is expected. beyond is how far they are past their tolerances too.
	fall, beyond float64
	// value and expected add up the results themselves, and what is expected of them.
	value, expected float64

	// noise and doubt are variances, and third is the third moment.
	noise, doubt, third, bias float64
	// largest is the most that any one case can fall.
	largest       float64
	checks, cases int
}

// sample adds up a sum over the checks that counts lets in. The checks of a
// case are taken to fail together, so their standard deviations add, and not their variances.
func (w *Weighing) sample(t *total, s sum, counts func(*check) bool) sample {
	var all sample
	var ofCase term
	var lastCase string

	for i, member := range t.members {
		c := &w.checks[member]
		value, measured := c.valueIn(t)
		if !measured || !counts(c) {
			continue
		}

		if c.line.Case != lastCase {
			all.addCase(ofCase)
			all.cases++
			ofCase = term{}
			lastCase = c.line.Case
		}
		ofCase.join(s.terms[i])
		all.addCheck(s.terms[i], value, w.toleranceIn(t, c))
	}
	all.addCase(ofCase)

	// The fall is stored, and processors differ in its last digits.
	all.fall = round(all.fall)

	return all
}

// valueIn returns a check's first result as a total counts it.
func (c *check) valueIn(t *total) (value float64, measured bool) {
	switch {
	case c.first == nil:
		return 0, false
	case t.name != cycle.PassRate && c.first.Score == nil:
		return 0, false
	case t.name != cycle.PassRate:
		return *c.first.Score, true
	case c.first.Pass:
		return 1, true
	default:
		return 0, true
	}
}

func (w *Weighing) toleranceIn(t *total, c *check) float64 {
	if t.name == cycle.PassRate {
		return 0
	}

	return w.scale.calibration.TermsOf(c.line.Check).Tolerance
}

// join adds a check's term to its case's.
func (t *term) join(check term) {
	t.noise += check.noise
	t.doubt += check.doubt
	t.most += check.most
	t.skew += check.skew
	t.bias += check.bias
}

func (s *sample) addCheck(t term, value, tolerance float64) {
	fall := t.weight * (t.expected - value)

	s.fall += min(fall, t.most)
	s.beyond += fall - tolerance
	s.value += value
	s.expected += t.expected
	s.checks++
}

func (s *sample) addCase(t term) {
	s.noise += t.noise * t.noise
	s.doubt += t.doubt * t.doubt
	s.third += t.skew * t.noise * t.noise
	s.bias += t.bias
	s.largest = max(s.largest, t.most)
}

// variance returns that of the sum's mean over some cycles. More cycles quieten the noise, but not the doubt.
func (s sample) variance(cycles int) float64 {
	return s.noise/float64(cycles) + s.doubt + s.bias*s.bias
}

// limit returns the mean fall over some cycles that is a shift: so many standard
// deviations, widened for skew as Cornish and Fisher do, and more than one case can make.
func (s sample) limit(cycles int, deviations float64) float64 {
	const moreThanOneCase = 1.5

	variance := s.variance(cycles)
	limit := math.Sqrt(variance) * deviations

	if s.noise > 0 {
		each := 1 / float64(cycles)
		doubt := s.doubt / s.noise
		third := s.third * (each + doubt) * (each + 2*doubt)
		limit += third / variance * (deviations*deviations - 1) / 6
	}

	return max(limit, moreThanOneCase*s.largest)
}

// shown returns the total as people read it.
func (s sample) shown(t *total) cycle.Total {
	n := float64(s.checks)
	reach := 2 * math.Sqrt(s.variance(1))

	shown := cycle.Total{
		Name:  t.name,
		Value: round(s.value / n),
		Low:   round((s.expected - reach) / n),
		High:  round((s.expected + reach) / n),
		Of:    s.checks,
		Cases: s.cases,
		Usual: round(t.usual),
	}

	// A count of passes is whole, and so are the ends of its band.
	if t.name == cycle.PassRate {
		shown.Low = round(max(math.Floor(s.expected-reach+0.5), 0) / n)
		shown.High = round(min(math.Floor(s.expected+reach+0.5), n) / n)
	}

	return shown
}

// round keeps seven decimals, which is enough to give back a count of a million checks.
func round(x float64) float64 { return math.Round(x*1e7) / 1e7 }
