package dossier

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

var trailMarks = strings.NewReplacer(string(cycle.TrailRed), "🔴", string(cycle.TrailGreen), "✅", string(cycle.TrailError), "❔", string(cycle.TrailSkipped), "·")

// moves writes the red checks, those behind the verdict first, and then every other that moved.
func (a *Alert) moves(p *page) {
	reds := slices.Clone(a.entry.Reds)
	slices.SortStableFunc(reds, func(a, b cycle.Red) int { return one(b.Decisive) - one(a.Decisive) })
	redMoves, others, steady := a.sortMoves()
	recently := a.recently()

	p.table([]string{"Check", "Runs", "Baseline", "Each run", "Threshold", "Baseline's interval", "Red in earlier cycles"}, len(reds), func(i int) []string {
		red, moves := reds[i], redMoves[reds[i].Key()]
		m := moves[slices.IndexFunc(moves, func(m *cycle.Move) bool { return m != nil && m.Kind == cycle.Regressed })]
		return []string{
			markdown.check(red.Check), trailMarks.Replace(string(red.Trail)) + " " + tally(red.Trail),
			score(m.Before), scores(red, moves), score(m.Threshold), interval(m.Interval), recently(red.Check),
		}
	})
	if cached := slices.DeleteFunc(reds, func(r cycle.Red) bool { return !looksCached(redMoves[r.Key()]) }); len(cached) > 0 {
		p.paragraph("**The re-runs look cached.** The score of %s is the same to the last digit in every run, so repeating it may prove nothing.",
			some(cached, 2, func(r cycle.Red) string { return markdown.check(r.Check) }))
	}
	unjudged, others := splitUnjudged(others)
	p.table([]string{"Not judged", "Why", "Checks"}, len(unjudged), func(i int) []string {
		what, first := "the run as a whole", unjudged[i][0]
		if !first.Aggregate() {
			what = code(first.Case)
		}
		return []string{what, string(first.Kind), some(unjudged[i], 2, func(m *cycle.Move) string { return code(cmp.Or(m.Assertion, "all")) })}
	})
	p.table([]string{"Also moved", "How", "Baseline", "Now", "Baseline's interval"}, len(others), func(i int) []string {
		m := others[i]
		return []string{markdown.check(m.Check), prose(string(m.Kind)), score(m.Before), score(m.After), interval(m.Interval)}
	})
	if steady > 0 {
		p.paragraph("In the first run, %s moved within tolerance.", display.Count(steady, "check"))
	}
}

// sortMoves returns each red check's move in each run, the first move of each
// other check, and the count of steady checks.
func (a *Alert) sortMoves() (reds map[cycle.CheckKey][]*cycle.Move, others []*cycle.Move, steady int) {
	reds = map[cycle.CheckKey][]*cycle.Move{}
	for _, red := range a.entry.Reds {
		reds[red.Key()] = make([]*cycle.Move, len(a.cycle.Runs))
	}
	listed := map[cycle.CheckKey]bool{}
	for i, run := range a.cycle.Runs {
		if i == 0 {
			steady = run.Reading.Steady
		}
		for k := range run.Reading.Moves {
			switch m := &run.Reading.Moves[k]; {
			case reds[m.Key()] != nil:
				if byRun := reds[m.Key()]; byRun[i] == nil || m.Kind == cycle.Regressed {
					byRun[i] = m
				}
			case m.Kind == cycle.Unchanged:
				steady += one(i == 0)
			case !listed[m.Key()]:
				listed[m.Key()], others = true, append(others, m)
			}
		}
	}
	return reds, others, steady
}

// splitUnjudged gathers the errored and the missing checks by case, since an outage takes all of a case's at once.
func splitUnjudged(moves []*cycle.Move) (unjudged [][]*cycle.Move, rest []*cycle.Move) {
	rows := map[[2]string]int{}
	for _, m := range moves {
		key := [2]string{m.Case, string(m.Kind)}
		if m.Kind != cycle.Errored && m.Kind != cycle.Missing {
			rest = append(rest, m)
		} else if i, seen := rows[key]; seen {
			unjudged[i] = append(unjudged[i], m)
		} else {
			rows[key], unjudged = len(unjudged), append(unjudged, []*cycle.Move{m})
		}
	}
	return unjudged, rest
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// scores lists a check's score in each run that judged it. A green with no move scored as the baseline did.
func scores(red cycle.Red, moves []*cycle.Move) string {
	var shown []string
	for i, letter := range red.Trail {
		if letter == cycle.TrailRed || letter == cycle.TrailGreen {
			shown = append(shown, score(cmp.Or(moves[i], &cycle.Move{After: red.Before}).After))
		}
	}
	return strings.Join(shown, ", ")
}

func interval(i *cycle.Interval) string {
	switch {
	case i == nil:
		return "not reported"
	case i.Samples == 0:
		return "not sampled"
	}
	return fmt.Sprintf("%s to %s (%s)", score(&i.Min), score(&i.Max), display.Count(i.Samples, "sample"))
}

// looksCached reports whether a score that should vary came back identical in two or more runs, and never differed.
func looksCached(moves []*cycle.Move) bool {
	first := moves[0]
	if len(moves) < 2 || first == nil || first.After == nil || first.Aggregate() {
		return false
	}
	// A grader that scores in tenths often gives the same one.
	varies := *first.After != math.Round(10**first.After)/10
	if i := first.Interval; i != nil {
		varies = i.Samples > 1 && (*first.After != math.Trunc(*first.After) || i.Min != i.Max)
	}
	return varies && !slices.ContainsFunc(moves, func(m *cycle.Move) bool { return m == nil || m.After == nil || *m.After != *first.After })
}

// recently returns how to say in how many earlier cycles a check was red.
func (a *Alert) recently() func(cycle.Check) string {
	recent := a.decision.Recent
	if recent == nil {
		return func(cycle.Check) string { return "not known" }
	}
	counts := map[cycle.Check]int{}
	for _, red := range recent.Reds {
		counts[red.Check] = red.Cycles
	}
	return func(c cycle.Check) string {
		if recent.Cycles == 0 {
			return "none on record"
		}
		return fmt.Sprintf("%d of the last %d", counts[c], recent.Cycles)
	}
}
