package alert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/markdown"
)

// scoresListed is the most of today's scores that a row lists.
const scoresListed = 6

var (
	weighedHeader = []string{"Check", "Found", "When approved", "Since", "Today", "Runs"}
	// loudestFirst is the order in which red checks are listed.
	loudestFirst = []cycle.Status{cycle.Convicted, cycle.Accused, cycle.Undecided, cycle.Cleared}
)

// writeWeighed writes what the calibrated rule found: the totals, the red checks, and those that it could not weigh.
func (a *Alert) writeWeighed(p *markdown.Page) {
	totals := toFront(a.entry.Weighed.Totals, func(t cycle.Total) bool { return t.Shifted })
	markdown.Table(p, []string{"Total", "Today", "Usual"}, totals, InMarkdown.TotalRow)

	var reds []cycle.Red
	for _, status := range loudestFirst {
		reds = append(reds, newsFirst(withStatus(a.entry.Reds, status))...)
	}
	markdown.Table(p, weighedHeader, reds, weighedRow)

	a.writeUndecided(p)
	a.writeUnsuspected(p)
	a.writeUnweighedMoves(p)
}

// newsFirst moves the checks that were convicted in an earlier cycle to the end.
func newsFirst(reds []cycle.Red) []cycle.Red {
	return toFront(reds, func(red cycle.Red) bool { return red.Weight == nil || !red.Weight.Earlier })
}

// toFront returns the items that match and then the others, each in their order.
func toFront[T any](items []T, match func(T) bool) []T {
	var front, back []T
	for _, item := range items {
		if match(item) {
			front = append(front, item)
		} else {
			back = append(back, item)
		}
	}

	return append(front, back...)
}

func weighedRow(red cycle.Red) []string {
	w := red.Weight

	approved := "passed " + outOf(w.Approved)
	since := outOf(w.Since)
	today := outOf(w.Today)
	if w.OfScore {
		approved = "scored " + usualScore(w)
		since += " as usual"
		today = some(w.Scores, scoresListed, Number)
	}

	switch {
	case w.Learned:
		approved = "no score; in its first runs it " + approved
	case w.Approved.Trials == 0:
		approved = "not in the calibration"
	}
	if w.Since.Trials == 0 {
		since = "no runs"
	}

	trail := trailMarks.Replace(strings.TrimRight(string(red.Trail), string(cycle.TrailSkipped)))

	return []string{InMarkdown.Check(red.Check), found(w), approved, since, today, trail}
}

// found says where a red check stands.
func found(w *cycle.Weight) string {
	switch {
	case w.Status == cycle.Accused:
		return "a suspect in the shift"
	case w.Status != cycle.Convicted:
		return string(w.Status)
	case w.Earlier && w.Today.Fails() == 0:
		return "still convicted, though green today"
	case w.Earlier:
		return "still convicted"
	case w.Unweighed:
		return "convicted by its reds alone"
	case w.Carried:
		return "convicted over several cycles"
	default:
		return "convicted today"
	}
}

func (a *Alert) writeUndecided(p *markdown.Page) {
	n := len(withStatus(a.entry.Reds, cycle.Undecided))
	if n == 0 {
		return
	}

	p.Paragraph("%s %s undecided%s. The evidence is carried to the next cycle.",
		display.Count(n, "suspect"), agreeing(n, "is", "are"), a.whyNoMoreRuns())
}

// whyNoMoreRuns returns a clause on what ended the re-runs, or "" if it was the verdict.
func (a *Alert) whyNoMoreRuns() string {
	budget := a.cycle.Budget
	left := max(budget.MaxCalls-budget.Spent, 0)

	switch {
	case len(a.cycle.Runs) >= a.cycle.Rule.Runs():
		return ", since `max_reruns` allows no more runs"
	case a.entry.Verdict == cycle.Structural || a.entry.Verdict == cycle.SystemError || left >= budget.PlannedPerRun:
		return ""
	default:
		return fmt.Sprintf(", since the budget ran out: `max_target_calls` left %s, too few for another run",
			display.Count(left, "call"))
	}
}

// writeUnsuspected accounts for the checks whose first result was a failure, and which no table lists.
func (a *Alert) writeUnsuspected(p *markdown.Page) {
	seen := map[cycle.CheckKey]bool{}
	for _, red := range a.entry.Reds {
		seen[red.Key()] = true
	}

	failed := 0
	for _, run := range a.cycle.Runs {
		for _, outcome := range run.Reading.Outcomes {
			if !seen[outcome.Key()] && !outcome.Pass {
				failed++
			}
			seen[outcome.Key()] = true
		}
	}
	if failed == 0 {
		return
	}

	text := display.Count(failed, "check") + " failed without becoming a suspect."
	if n := a.entry.Weighed.Unwatched; n > 0 {
		text += fmt.Sprintf(" That includes %d unwatched, which %s never been seen to pass.",
			n, agreeing(n, "has", "have"))
	}
	p.Paragraph("%s", text)
}

// writeUnweighedMoves writes the errored, missing and new checks. A tool's own comparison of the others
// decides nothing, unless a canary moved, and so is left out.
func (a *Alert) writeUnweighedMoves(p *markdown.Page) {
	unjudged, others := splitUnjudged(otherMoves(a.cycle.Runs, nil))
	if !a.canaryMoved() {
		others = slices.DeleteFunc(others, func(move *cycle.Move) bool { return move.Kind != cycle.New })
	}

	markdown.Table(p, unjudgedHeader, unjudged, unjudgedRow)
	markdown.Table(p, movedHeader, others, moveRow)
}
