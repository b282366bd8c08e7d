package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/markdown"
)

// changesShown is the most changed decisions that a terminal shows. The JSON form has them all.
const changesShown = 200

var (
	comparisonHeader = []string{"", "As recorded", "Under the candidate"}
	changeHeader     = []string{"Cycle", "What happened", "Now", "Wanted waking", "Why"}
)

// Backtest renders a backtest for a terminal.
func Backtest(b history.Backtest) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s", backtestOpening(b), section(comparisonHeader, comparisonRows(b)))

	for _, changed := range b.Changes[:min(len(b.Changes), changesShown)] {
		c := describe(changed, alert.InPlainText)
		fmt.Fprintf(&text, "\n%s\n  %s\n  now %s (wanted waking: %s). %s\n", c.key, c.verdict, c.now, c.wanted, c.why)
	}
	if more := len(b.Changes) - changesShown; more > 0 {
		fmt.Fprintf(&text, "\nand %d more, which --json lists.\n", more)
	}

	for _, caveat := range b.NotReplayed {
		fmt.Fprintf(&text, "\nNot replayed: %s\n", caveat)
	}

	return text.String()
}

// BacktestSummary renders a backtest for a job summary.
func BacktestSummary(b history.Backtest) string {
	return markdown.Fit(markdown.SummaryLimit, func(p *markdown.Page) {
		p.Paragraph("# Backtest")
		p.Paragraph("%s", backtestOpening(b))
		for _, caveat := range b.NotReplayed {
			p.Paragraph("**Not replayed.** %s", markdown.Prose(caveat))
		}

		p.Grid(comparisonHeader, comparisonRows(b))
		markdown.Table(p, changeHeader, b.Changes, changeRow)
	})
}

func backtestOpening(b history.Backtest) string {
	return fmt.Sprintf("The candidate changes %d of %s.", len(b.Changed), display.Count(b.Cycles, "decision"))
}

func comparisonRows(b history.Backtest) [][]string {
	return [][]string{
		{"Escalated", Rate(b.EscalatedBefore, b.Cycles, ""), Rate(b.Escalated, b.Cycles, "")},
		{"False wakes", falseWakes(b.Before), falseWakes(b.Mistakes)},
		{"Missed wakes", missedWakes(b.Before), missedWakes(b.Mistakes)},
	}
}

func falseWakes(m history.Mistakes) string { return Rate(m.FalseWakes, m.AnsweredWakes, "answered") }

func missedWakes(m history.Mistakes) string { return Rate(m.MissedWakes, m.AnsweredQuiet, "answered") }

// change is a changed decision in words.
type change struct {
	key, verdict, now, wanted, why string
}

func describe(c history.Change, style alert.Style) change {
	now := "held"
	if c.Escalate {
		now = "escalated"
	}

	return change{
		key:     style.Name(c.Key),
		verdict: style.Verdict(c.Entry),
		now:     now,
		wanted:  style.Prose(string(cmp.Or(c.Wanted, "not answered"))),
		why:     style.Prose(c.Reason),
	}
}

func changeRow(changed history.Change) []string {
	c := describe(changed, alert.InMarkdown)

	return []string{c.key, c.verdict, c.now, c.wanted, c.why}
}
