package dossier

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/tuning"
)

// terminalRows is the most rows of a list in a terminal report. Its JSON form has them all.
const terminalRows = 200

// Columns lays rows out as a plain-text table.
func Columns(rows ...[]string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	w.Flush()
	return b.String()
}

// rate shows a count with its denominator.
func rate(n, of int, what string) string {
	text := strings.TrimSpace(fmt.Sprintf("%d of %d %s", n, of, what))
	if of == 0 {
		return text
	}
	return fmt.Sprintf("%s (%.1f%%)", text, 100*float64(n)/float64(of))
}

// figures returns a scorecard's headline numbers as labels and values.
func figures(s history.Scorecard) [][]string {
	calls, usd := "not known", "not known"
	if s.CallsCycles > 0 {
		calls = fmt.Sprintf("%d in %d of %d cycles", s.Calls, s.CallsCycles, s.Cycles)
	}
	if s.USD != nil {
		usd = fmt.Sprintf("%s in %d of %d cycles", money(cycle.Cost{USD: s.USD, Partial: s.USDPartial}), s.USDCycles, s.Cycles)
	}
	return [][]string{
		{"Escalated", rate(s.Escalated, s.Cycles, "cycles")},
		{"Held", rate(s.Held, s.Cycles, "cycles")},
		{"Woken by a wall", rate(s.WallWakes, s.Cycles, "cycles")},
		{"False wakes", rate(s.FalseWakes, s.AnsweredWakes, "answered wakes")},
		{"Missed wakes", rate(s.MissedWakes, s.AnsweredQuiet, "answered quiet cycles")},
		{"Unanswered", rate(s.Unanswered, s.Escalated+s.Held, "escalations and holds")},
		{"Answered unsure", rate(s.Unsure, s.Cycles, "cycles")},
		{"Gaps in the journal", fmt.Sprint(s.Gaps)},
		{"Calls to the target", calls},
		{"Money", usd},
	}
}

func span(s history.Scorecard) string {
	if s.Cycles == 0 {
		return "No cycle has been recorded."
	}
	return fmt.Sprintf("%s, from %s to %s.", display.Count(s.Cycles, "cycle"), display.When(s.From), display.When(s.To))
}

func clauseRows(s history.Scorecard) (rows [][]string) {
	for _, c := range s.Clauses {
		var notes []string
		if c.Holds == 0 {
			notes = append(notes, "never held")
		}
		switch {
		case !c.InForce:
			notes = append(notes, "not in the config that was read")
		case c.Expired:
			notes = append(notes, "expired on "+c.Expires)
		case c.Expiring:
			notes = append(notes, "about to expire, on "+c.Expires)
		}
		rows = append(rows, []string{display.Name(c.Name), rate(c.Holds, s.Held, "holds"), rate(c.MissedWakes, c.AnsweredQuiet, "answered"), strings.Join(notes, "; ")})
	}
	return rows
}

// Scorecard renders a scorecard for a terminal.
func Scorecard(s history.Scorecard) string {
	if s.Cycles == 0 {
		return span(s) + "\n"
	}
	var verdicts, noisiest [][]string
	for _, v := range cycle.Verdicts {
		verdicts = append(verdicts, []string{string(v), rate(s.Verdicts[v], s.Cycles, "")})
	}
	for _, c := range s.Noisiest[:min(len(s.Noisiest), 10)] {
		noisiest = append(noisiest, []string{CheckName(c.Check), rate(c.Red, s.Judged, "judged cycles"), rate(c.Behind, c.Red, "")})
	}
	return span(s) + "\n\n" + Columns(figures(s)...) +
		section([]string{"VERDICT", "CYCLES"}, verdicts) +
		section([]string{"CLAUSE", "HELD", "MISSED WAKES", "NOTE"}, clauseRows(s)) +
		section([]string{"NOISIEST CHECKS", "RED IN", "BEHIND THE VERDICT"}, noisiest)
}

func section(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	return "\n" + Columns(append([][]string{header}, rows...)...)
}

var (
	comparisonHeader = []string{"", "As recorded", "Under the candidate"}
	changeHeader     = []string{"Cycle", "What happened", "Now", "Wanted waking", "Why"}
)

func backtestOpening(b history.Backtest) string {
	return fmt.Sprintf("The candidate changes %d of %s.", len(b.Changed), display.Count(b.Cycles, "decision"))
}

func comparison(b history.Backtest) [][]string {
	return [][]string{
		{"Escalated", rate(b.EscalatedBefore, b.Cycles, ""), rate(b.Escalated, b.Cycles, "")},
		{"False wakes", rate(b.Before.FalseWakes, b.Before.AnsweredWakes, "answered"), rate(b.FalseWakes, b.AnsweredWakes, "answered")},
		{"Missed wakes", rate(b.Before.MissedWakes, b.Before.AnsweredQuiet, "answered"), rate(b.MissedWakes, b.AnsweredQuiet, "answered")},
	}
}

func (s style) change(c history.Change) []string {
	now := "held"
	if c.Escalate {
		now = "escalated"
	}
	return []string{s.name(c.Key), s.happened(c.Entry), now, s.text(string(cmp.Or(c.Wanted, "not answered"))), s.text(c.Reason)}
}

// Backtest renders a backtest for a terminal.
func Backtest(b history.Backtest) string {
	text := backtestOpening(b) + "\n" + section(comparisonHeader, comparison(b))
	for _, c := range b.Changes[:min(len(b.Changes), terminalRows)] {
		row := plain.change(c)
		text += fmt.Sprintf("\n%s\n  %s\n  now %s (wanted waking: %s). %s\n", row[0], row[1], row[2], row[3], row[4])
	}
	if more := len(b.Changes) - terminalRows; more > 0 {
		text += fmt.Sprintf("\nand %d more, which --json lists.\n", more)
	}
	for _, caveat := range b.NotReplayed {
		text += "\nNot replayed: " + caveat + "\n"
	}
	return text
}

// BacktestSummary renders a backtest for a job summary.
func BacktestSummary(b history.Backtest) string {
	return fit(SummaryLimit, func(p *page) {
		p.paragraph("# Backtest")
		p.paragraph("%s", backtestOpening(b))
		for _, caveat := range b.NotReplayed {
			p.paragraph("**Not replayed.** %s", prose(caveat))
		}
		rows := comparison(b)
		p.grid(comparisonHeader, 0, len(rows), func(i int) []string { return rows[i] })
		p.table(changeHeader, len(b.Changes), func(i int) []string { return markdown.change(b.Changes[i]) })
	})
}

// Tuning renders what `operator tune` found, with the TOML to paste.
func Tuning(t tuning.Tuning) string {
	n := t.Noise
	text := fmt.Sprintf("%s. A case is red in %.2g%% of runs and errors in %.2g%%; a red carries into the next run %.0f%% of the time.\n",
		display.Count(n.Size.Cases, "case"), 100*n.Rate, 100*n.Errors, 100*n.Carry)
	if n.Cycles == 0 {
		text += "Evidence: none. These rates are assumed, the same for every case.\n"
	} else {
		text += fmt.Sprintf("Evidence: %s with %s, and %s after a red.", display.Count(n.Cycles, "cycle"), display.Count(n.Reds, "first-run red"), display.Count(n.Repeats, "re-run"))
		if n.Reds < 30 || n.Repeats < 30 {
			text += " That is thin, so take the figures as a guess."
		}
		text += "\n"
	}
	rows := [][]string{
		{""}, {"False wakes in 100 cycles"}, {"Calls a cycle, in suites"}, {"Calls at worst"},
		{"Cycles to notice a case always red"}, {"  red half of the time"}, {"  red a quarter of the time"},
	}
	column := func(title string, p tuning.Prediction) {
		for i, value := range []string{title, figure(p.FalseWakes), fmt.Sprintf("%.2f", p.Suites), fmt.Sprint(p.WorstCase), figure(p.Always), figure(p.Half), figure(p.Quarter)} {
			rows[i] = append(rows[i], value)
		}
	}
	column("In force", t.Current)
	if t.Proposed == nil {
		return text + "\n" + Columns(rows...) + fmt.Sprintf("\nNo rule fits max_target_calls = %d: one run alone makes %d calls.\n", t.Budget, n.Size.Calls())
	}
	if t.Proposed.Rule.Same(t.Current.Rule) {
		return text + "\n" + Columns(rows...) + fmt.Sprintf("\nThe rule in force is the best found within max_target_calls = %d.\n", t.Budget)
	}
	column("Proposed", *t.Proposed)
	return text + "\n" + Columns(rows...) + fmt.Sprintf("\nThe best rule found within max_target_calls = %d, to paste over yours:\n\n", t.Budget) + RuleTOML(t.Proposed.Rule)
}

func figure(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprint(math.Round(v))
	case v >= 1:
		return fmt.Sprintf("%.1f", v)
	case v < 0.005:
		return "under 0.01"
	}
	return fmt.Sprintf("%.2f", v)
}

// RuleTOML returns a rule as the table of a config.
func RuleTOML(r cycle.Rule) string {
	return fmt.Sprintf("[stopping_rule]\nmax_reruns = %d\nmin_reds = %d\nrerun = %q\nstructural_flip_cases = %d\ntransient_errors = %d\n",
		r.MaxReruns, r.RedsForDrift(), cmp.Or(r.Rerun, cycle.RerunSuite), r.StructuralCases, r.TransientErrors)
}
