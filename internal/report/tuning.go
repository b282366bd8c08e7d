package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/tuning"
)

const (
	assumedNoise = "%s, each red in %s%% of runs and erroring in %s%%. That is assumed, and was not measured:\n" +
		"in a real suite most cases never vary and some are very flaky, which is much harder on a fixed rule.\n"
	noneBetter = "No alternative is clearly better than the rule in force.\n"
	mustNarrow = "\nWith rerun = \"suspects\", a command must run only the cases listed in the file " +
		"that OPERATOR_CASES names.\n"
)

// Tuning renders what `operator tune` found, with TOML to paste if an alternative is clearly better.
func Tuning(t tuning.Tuning) string {
	switch {
	case t.Noise != nil && t.Current.Rule.Calibrated():
		return assumed(*t.Noise) + "\n" + comparison(t)
	case t.Noise != nil:
		return assumed(*t.Noise) + "\n" + comparison(t) + "\n" + byAccident(*t.Current) + calibrateInstead
	case t.Current == nil:
		return outlook(t.Outlook)
	default:
		opening := "Each rule was played on suites that behave as the calibration says" + withErrors(*t.Current) + ".\n"

		return opening + "\n" + comparison(t) + unwatchable(*t.Checks) + "\n" + advice(t)
	}
}

func assumed(n tuning.Noise) string {
	return fmt.Sprintf(assumedNoise,
		display.Count(n.Size.Cases, "case"), significant(100*n.Rate, 3), significant(100*n.Errors, 3))
}

// byAccident is for a rule whose short waits would otherwise look like a merit.
func byAccident(p tuning.Prediction) string {
	const often = 10

	if p.Low < often {
		return ""
	}

	return "The rule in force wakes people so often that it notices faults by accident.\n"
}

// comparison is a table with a column for the rule in force and for each alternative.
func comparison(t tuning.Tuning) string {
	rows := [][]string{
		{""},
		{"false_wakes"},
		{"rerun"},
		{"max_reruns"},
		{"max_target_calls"},
		{"False wakes in 100"},
		{"Calls a cycle, in whole runs"},
		{"Calls at worst"},
		{"Healthy cycles played"},
		{"Cycles to notice that (trials)"},
	}
	for _, n := range t.Current.Notices {
		label := faultLabel(n.Fault)
		if t.Noise != nil {
			label = strings.Replace(label, "sure ", "", 1) // all the cases are alike
		}
		rows = append(rows, []string{label})
	}

	addColumn(rows, "In force", *t.Current)
	for _, p := range t.Alternatives {
		addColumn(rows, title(p.Setting, t.Current.Setting), p)
	}

	return table(rows)
}

// title names an alternative by how it differs from the setting in force.
func title(s, inForce tuning.Setting) string {
	switch {
	case !inForce.Rule.Calibrated():
		return "Calibrated"
	case s.Rule.FalseWakes < inForce.Rule.FalseWakes:
		return "Quieter"
	case s.Rule.FalseWakes > inForce.Rule.FalseWakes:
		return "Keener"
	case s.Rule.Narrowed() == inForce.Rule.Narrowed():
		return "More re-runs"
	case s.Rule.Narrowed():
		return "Narrowed"
	default:
		return "Whole suite"
	}
}

// addColumn adds a prediction's figures to the rows that comparison labels.
func addColumn(rows [][]string, title string, p tuning.Prediction) {
	declared := "none: fixed"
	if p.Rule.Calibrated() {
		declared = fmt.Sprint(p.Rule.FalseWakes)
	}

	column := []string{
		title,
		declared,
		string(p.Rule.WithDefaults().Rerun),
		strconv.Itoa(p.Rule.MaxReruns),
		strconv.Itoa(p.Budget),
		falseWakesIn100(p),
		suites(p),
		strconv.Itoa(p.WorstCase),
		strconv.Itoa(p.Cycles),
		"",
	}
	for _, n := range p.Notices {
		column = append(column, fmt.Sprintf("%s (%d)", wait(n), n.Trials))
	}

	for i, value := range column {
		rows[i] = append(rows[i], value)
	}
}

func advice(t tuning.Tuning) string {
	if t.Proposed == nil {
		return noneBetter
	}

	proposed := t.Proposed.Setting
	text := fmt.Sprintf("%q is clearly better. To paste over yours:\n\n%s",
		title(proposed, t.Current.Setting), RuleTOML(proposed.Rule))

	if proposed.Budget != t.Budget {
		text += fmt.Sprintf("\n[budget]\nmax_target_calls = %d\n", proposed.Budget)
	}
	if proposed.Rule.Narrowed() && !t.Current.Rule.Narrowed() {
		text += mustNarrow
	}

	return text
}

// ruleTable is a stopping rule under the keys that a config gives it.
type ruleTable struct {
	FalseWakes      float64     `toml:"false_wakes,omitempty"`
	MaxReruns       int         `toml:"max_reruns"`
	MinReds         int         `toml:"min_reds,omitempty"`
	Rerun           cycle.Rerun `toml:"rerun"`
	StructuralCases int         `toml:"structural_flip_cases,omitempty"`
	TransientErrors int         `toml:"transient_errors"`
}

// RuleTOML returns a rule as the table of a config, with each default spelled out.
func RuleTOML(r cycle.Rule) string {
	r = r.WithDefaults()
	table := ruleTable{
		FalseWakes:      r.FalseWakes,
		MaxReruns:       r.MaxReruns,
		MinReds:         r.MinReds,
		Rerun:           r.Rerun,
		StructuralCases: r.StructuralCases,
		TransientErrors: r.TransientErrors,
	}

	// Numbers and a string always encode.
	text, _ := toml.Marshal(map[string]ruleTable{"stopping_rule": table})

	return string(text)
}
