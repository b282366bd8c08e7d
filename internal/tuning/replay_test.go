package tuning

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/weigh"
)

// hidden is one case as it really is. A prediction sees only its calibration, and the
// replay here shares nothing with the prediction but the rule.
type hidden struct {
	id   string
	rate float64
	// spread is 0 for a case that has no score.
	mean, spread float64
}

// passFail returns 60 cases: a fifth flaky at any rate, a tenth hopeless, and the rest nearly sure.
func passFail(random *rand.Rand) []hidden {
	cases := make([]hidden, 60)
	for i := range cases {
		rate := 1 - 0.02*math.Pow(random.Float64(), 3)
		switch {
		case i < 12:
			rate = random.Float64()
		case i < 18:
			rate = 0
		}
		cases[i] = hidden{id: fmt.Sprintf("%02d", i), rate: rate}
	}

	return cases
}

// judged returns 30 cases that always pass, with scores that vary.
func judged(random *rand.Rand) []hidden {
	cases := make([]hidden, 30)
	for i := range cases {
		cases[i] = hidden{id: fmt.Sprintf("%02d", i), rate: 1, mean: 0.6 + 0.3*random.Float64(), spread: 0.04}
	}

	return cases
}

func measure(cases []hidden, asked []string, random *rand.Rand) cycle.Measurement {
	m := cycle.Measurement{Asked: asked}
	for _, c := range cases {
		if asked != nil && !slices.Contains(asked, c.id) {
			continue
		}

		sample := cycle.Sample{Pass: random.Float64() < c.rate}
		if c.spread > 0 {
			sample.Score = new(c.mean + c.spread*random.NormFloat64())
		}

		check := cycle.Check{Case: c.id, Assertion: "rubric"}
		m.Observations = append(m.Observations, cycle.Observation{Check: check, Samples: []cycle.Sample{sample}})
		m.Cost.Calls++
	}

	return m
}

func calibrate(cases []hidden, random *rand.Rand) cycle.Plan {
	survey := weigh.NewSurvey(weigh.DefaultRuns, nil)
	for asked, done := survey.Next(); !done; asked, done = survey.Next() {
		m := measure(cases, asked, random)
		survey.Add(m.Observations, triage.Outcomes(m))
	}

	return cycle.Plan{
		Size:     cycle.Size{Cases: len(cases), CallsPerCase: 1},
		Baseline: cycle.Baseline{Lines: survey.Lines()},
	}
}

// replay is a watch of a hidden suite.
type replay struct {
	Setting
	size     cycle.Size
	scale    *weigh.Scale
	evidence weigh.Evidence
	random   *rand.Rand
	calls    int
}

func (r *replay) cycle(cases []hidden) cycle.Classification {
	rule := triage.NewCalibrated(r.Rule, r.scale.Begin(r.evidence, false), r.size, r.Budget)
	for !rule.Settled() {
		m := measure(cases, rule.Next(), r.random)
		rule.Observe(cycle.Reading{Asked: m.Asked, Cost: m.Cost, Outcomes: triage.Outcomes(m)})
		r.calls += m.Cost.Calls
	}
	r.evidence = rule.Evidence()

	return rule.Classification()
}

// waitFor returns the cycles until a change is noticed: to the case nearest a rate or, if that is 0, to all.
func (r replay) waitFor(cases []hidden, near float64, change func(*hidden)) float64 {
	// A flaky case is one that the calibration shows to be so.
	var candidates []hidden
	for i, line := range r.scale.Lines() {
		if varied := line.Passes > 0 && line.Fails() > 1; varied == (near == 0.75) {
			candidates = append(candidates, cases[i])
		}
	}
	victim := slices.MinFunc(candidates, func(a, b hidden) int {
		return int(1e9 * (math.Abs(a.rate-near) - math.Abs(b.rate-near)))
	})

	cases = slices.Clone(cases)
	for i := range cases {
		if near == 0 || cases[i].id == victim.id {
			change(&cases[i])
		}
	}

	for wait := 1; wait <= Horizon; wait++ {
		for _, check := range cycle.DecisiveChecks(r.cycle(cases).Reds) {
			if near == 0 || check.Case == victim.id {
				return float64(wait)
			}
		}
	}

	return Horizon + 1
}

// figures are means over many suites of one kind, by name.
type figures map[string]float64

func (f figures) add(name string, value float64) { f[name] += value / suitesOfAKind }

const suitesOfAKind = 80

// woken is the share of worlds with a false wake in their lifetime. One unlucky
// world can have dozens, so their number would need far more suites to compare.
const woken = "worlds with a false wake"

func (f figures) addPrediction(g game) {
	const work = 5000

	healthy := g.table(0, 2*work).playHealthy()[0]
	f.add("suites", healthy.suites/float64(healthy.cycles))
	if healthy.wakes > 0 {
		f.add(woken, 1)
	}

	for _, n := range predict(g, work).Notices {
		f.add(string(n.Fault), n.Cycles)
	}
}

func (f figures) addReplay(r replay, cases []hidden) {
	f.add(string(SureBreaks), r.waitFor(cases, 0.99, func(c *hidden) { c.rate = 0 }))
	f.add(string(SureHalves), r.waitFor(cases, 0.99, func(c *hidden) { c.rate /= 2 }))
	f.add(string(TenthLost), r.waitFor(cases, 0, func(c *hidden) { c.rate *= 0.9 }))

	if cases[0].spread > 0 {
		f.add(string(OneScoreFalls), r.waitFor(cases, 0.99, func(c *hidden) { c.mean -= 0.3 }))
		f.add(string(AllScoresFall), r.waitFor(cases, 0, func(c *hidden) { c.mean -= 0.05 }))
	} else {
		f.add(string(FlakyBreaks), r.waitFor(cases, 0.75, func(c *hidden) { c.rate = 0 }))
	}

	woke := false
	for range lifetime {
		woke = r.cycle(cases).Verdict.Escalates() || woke
	}
	if woke {
		f.add(woken, 1)
	}
	f.add("suites", float64(r.calls)/float64(lifetime*len(cases)))
}

// near fails the test unless a prediction is within a share of what was expected, and some slack besides.
func near(t *testing.T, what string, predicted, expected, share, slack float64) {
	t.Helper()
	t.Logf("%s: predicted %.2f, expected %.2f", what, predicted, expected)

	if within := math.Abs(predicted-expected) <= share*expected+slack; !within {
		t.Errorf("%s is off by more than %.0f%% and %v", what, 100*share, slack)
	}
}

func TestPredictionsHoldInAReplayOfTheSameSuites(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name  string
		suite func(*rand.Rand) []hidden
		rerun cycle.Rerun
	}{
		{name: "a flaky tail", suite: passFail, rerun: cycle.RerunSuspects},
		{name: "whole-suite re-runs", suite: passFail, rerun: cycle.RerunSuite},
		{name: "graded scores", suite: judged, rerun: cycle.RerunSuspects},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			predicted := figures{}
			replayed := figures{}
			for seed := range uint64(suitesOfAKind) {
				random := rand.New(rand.NewPCG(seed, 99))
				cases := tt.suite(random)
				plan := calibrate(cases, random)

				// Four times the usual false wakes gives enough of them to count.
				setting := Setting{
					Rule:   cycle.Rule{FalseWakes: 2, MaxReruns: 15, Rerun: tt.rerun},
					Budget: weigh.FitBudget(plan.Size),
				}
				scale := weigh.NewScale(plan.Baseline.Calibration(), setting.Rule.FalseWakes)

				g := newSuite(plan, &cycle.Journal{}).under(setting)
				g.seed = seed + 1000

				predicted.addPrediction(g)
				replayed.addReplay(replay{Setting: setting, size: plan.Size, scale: scale, random: random}, cases)
			}

			near(t, woken, predicted[woken], replayed[woken], 0, 0.2)
			near(t, "suites", predicted["suites"], replayed["suites"], 0.15, 0)

			delete(replayed, woken)
			delete(replayed, "suites")
			for fault, cycles := range replayed {
				near(t, fault, predicted[fault], cycles, 0.3, 0.3)
			}
		})
	}
}

// With one re-run allowed and 50 cases at 1%, the fixed rule's figures can be worked out by hand.
func TestTheFixedRuleIsPlayedAsArithmeticSays(t *testing.T) {
	t.Parallel()

	noise := Noise{Size: cycle.Size{Cases: 50, CallsPerCase: 1}, Rate: 0.01}
	rule := cycle.Rule{MaxReruns: 1, StructuralCases: 2, Rerun: cycle.RerunSuspects}
	p := predict(noise.under(Setting{Rule: rule, Budget: 51}), checkWork)

	noRed := math.Pow(0.99, 50)
	oneRed := 50 * 0.01 * math.Pow(0.99, 49)
	wakes := 100 * (1 - noRed - 0.99*oneRed)

	if wakes < p.Low || wakes > p.High || p.High-p.Low > 2 {
		t.Errorf("false wakes are given as %.2f to %.2f, and are %.2f", p.Low, p.High, wakes)
	}
	near(t, "suites", p.Suites, 1+oneRed/50, 0.001, 0)
	near(t, "a case breaks", p.Notices[0].Cycles, 1, 0, 0)

	// It must be red, and then red again unless another case is red beside it.
	red := 1 - 0.99/2
	alone := math.Pow(0.99, 49)
	near(t, "a case halves", p.Notices[1].Cycles, 1/(red*(1-alone+alone*red)), 0.15, 0)
}
