package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/tuning"
)

// thinEvidence is the count of reds, or of re-runs, below which a rate is little better than a guess.
const thinEvidence = 30

// Tuning renders what `operator tune` found, with the TOML to paste.
func Tuning(t tuning.Tuning) string {
	rows := [][]string{
		{""},
		{"False wakes in 100 cycles"},
		{"Calls a cycle, in suites"},
		{"Calls at worst"},
		{"Cycles to notice a case always red"},
		{"  red half of the time"},
		{"  red a quarter of the time"},
	}
	addColumn(rows, "In force", t.Current)
	if improves(t) {
		addColumn(rows, "Proposed", *t.Proposed)
	}

	return noiseRates(t.Noise) + "\n" + evidence(t.Noise) + "\n\n" + columns(rows) + "\n" + advice(t)
}

// improves reports whether a rule was found that differs from the one in force.
func improves(t tuning.Tuning) bool {
	return t.Proposed != nil && !t.Proposed.Rule.Same(t.Current.Rule)
}

func noiseRates(n tuning.Noise) string {
	return fmt.Sprintf("%s. A case is red in %.2g%% of runs and errors in %.2g%%; "+
		"a red carries into the next run %.0f%% of the time.",
		display.Count(n.Size.Cases, "case"), 100*n.Rate, 100*n.Errors, 100*n.Carry)
}

func evidence(n tuning.Noise) string {
	if n.Cycles == 0 {
		return "Evidence: none. These rates are assumed, the same for every case."
	}

	text := fmt.Sprintf("Evidence: %s with %s, and %s after a red.",
		display.Count(n.Cycles, "cycle"), display.Count(n.Reds, "first-run red"), display.Count(n.Repeats, "re-run"))
	if n.Reds < thinEvidence || n.Repeats < thinEvidence {
		text += " That is thin, so take the figures as a guess."
	}

	return text
}

// addColumn adds a prediction's figures to the rows that [Tuning] labels.
func addColumn(rows [][]string, title string, p tuning.Prediction) {
	column := []string{
		title,
		rounded(p.FalseWakes),
		fmt.Sprintf("%.2f", p.Suites),
		strconv.Itoa(p.WorstCase),
		rounded(p.Always),
		rounded(p.Half),
		rounded(p.Quarter),
	}

	for i, value := range column {
		rows[i] = append(rows[i], value)
	}
}

// rounded shows a prediction with no more digits than it deserves: 412, 4.1, 0.41 or "under 0.01".
func rounded(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprint(math.Round(v))
	case v >= 1:
		return fmt.Sprintf("%.1f", v)
	case v < 0.005:
		return "under 0.01"
	default:
		return fmt.Sprintf("%.2f", v)
	}
}

func advice(t tuning.Tuning) string {
	budget := fmt.Sprintf("max_target_calls = %d", t.Budget)

	switch {
	case improves(t):
		return "The best rule found within " + budget + ", to paste over yours:\n\n" + RuleTOML(t.Proposed.Rule)
	case t.Proposed != nil:
		return "The rule in force is the best found within " + budget + ".\n"
	default:
		return fmt.Sprintf("No rule fits %s: one run alone makes %d calls.\n", budget, t.Noise.Size.Calls())
	}
}

// ruleTable is a stopping rule under the keys that a config gives it.
type ruleTable struct {
	MaxReruns       int         `toml:"max_reruns"`
	MinReds         int         `toml:"min_reds"`
	Rerun           cycle.Rerun `toml:"rerun"`
	StructuralCases int         `toml:"structural_flip_cases"`
	TransientErrors int         `toml:"transient_errors"`
}

// RuleTOML returns a rule as the table of a config, with each default spelled out.
func RuleTOML(r cycle.Rule) string {
	r = r.WithDefaults()
	table := ruleTable{
		MaxReruns:       r.MaxReruns,
		MinReds:         r.MinReds,
		Rerun:           r.Rerun,
		StructuralCases: r.StructuralCases,
		TransientErrors: r.TransientErrors,
	}

	// Integers and a string always encode.
	text, _ := toml.Marshal(map[string]ruleTable{"stopping_rule": table})

	return string(text)
}
