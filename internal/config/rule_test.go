package config

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

const withInstrument = minimal + `[instrument]
format = "scores"
command = ["x"]
tolerance = 0.05
`

func calibrated(lines string) string { return edited("structural_flip_cases = 2", lines) }

func TestFalseWakesSelectsTheCalibratedRule(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "alone", parse(t, calibrated("false_wakes = 0.5")).Rule, cycle.Rule{FalseWakes: 0.5, MaxReruns: 2})
	testbed.Equal(t, "with a count of suspects",
		parse(t, calibrated("false_wakes = 20\nstructural_flip_cases = 9")).Rule,
		cycle.Rule{FalseWakes: 20, MaxReruns: 2, StructuralCases: 9})
	testbed.Equal(t, "without it", parse(t, minimal).Rule.Calibrated(), false)
}

func TestEachCheckHasItsOwnTerms(t *testing.T) {
	t.Parallel()

	c := parse(t, withInstrument+`check = [
		{ name = "latency_ms", better = "Lower", tolerance = 100 },
		{ name = "cost", better = "lower" },
		{ name = "exact", tolerance = 0 },
	]`)

	testbed.Same(t, "terms", c.Instrument.Terms, map[string]cycle.ScoreTerms{
		"latency_ms": {LowerIsBetter: true, Tolerance: 100},
		"cost":       {LowerIsBetter: true, Tolerance: 0.05},
		"exact":      {},
	})
}

func TestAMistakeInTheRuleOrACheckIsOneFault(t *testing.T) {
	t.Parallel()

	const check = "[[instrument.check]]\nname = 'a'\n"

	for _, tt := range []struct {
		name, text, says string
		line             int
	}{
		{name: "no false wakes", text: calibrated("false_wakes = 0"), line: 6, says: "above 0"},
		{name: "too many", text: calibrated("false_wakes = 20.5"), line: 6, says: "at most 20"},
		{name: "not a number", text: calibrated("false_wakes = nan"), line: 6, says: "must be a number"},
		{name: "in quotes", text: calibrated("false_wakes = '0.5%'"), line: 6, says: "no quotes"},
		{name: "min_reds", text: calibrated("false_wakes = 1\nmin_reds = 9"), line: 7, says: "remove min_reds"},
		{name: "no name", text: withInstrument + "[[instrument.check]]", line: 13, says: "has no name"},
		{name: "one name twice", text: withInstrument + check + check, line: 16, says: "is taken"},
		{name: "no such way", text: withInstrument + check + "better = 'less'", line: 15, says: "higher, lower"},
		{name: "below 0", text: withInstrument + check + "tolerance = -1", line: 15, says: "from 0 up"},
		{name: "one bracket", text: withInstrument + "[instrument.check]", line: 13, says: "[[instrument.check]]"},
		{name: "a digline suite", text: minimal + check, line: 9, says: "its own tolerance"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			faults := faultsIn(t, tt.text)

			testbed.Equal(t, "faults", len(faults), 1)
			testbed.Equal(t, "line", faults[0].Line, tt.line)
			testbed.Contains(t, faults[0].Message, tt.says)
		})
	}
}
