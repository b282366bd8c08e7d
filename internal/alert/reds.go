package alert

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/markdown"
)

var (
	redHeader = []string{
		"Check", "Runs", "Baseline", "Each run", "Threshold", "Baseline's interval", "Red in earlier cycles",
	}
	trailMarks = strings.NewReplacer(
		string(cycle.TrailRed), "🔴",
		string(cycle.TrailGreen), "✅",
		string(cycle.TrailError), "❔",
		string(cycle.TrailSkipped), "·",
	)
)

// runMoves is one check's move in each run. It is nil for a run in which the check did not move.
type runMoves []*cycle.Move

// writeReds writes the red checks, first those that the verdict rests on.
func (a *Alert) writeReds(p *markdown.Page, moves map[cycle.CheckKey]runMoves) {
	reds := slices.Clone(a.entry.Reds)
	slices.SortStableFunc(reds, func(a, b cycle.Red) int { return int(b.Result() - a.Result()) })

	recently := recentReds(a.decision.Recent)
	markdown.Table(p, redHeader, reds, func(red cycle.Red) []string {
		return append(redRow(red, moves[red.Key()]), recently(red.Check))
	})

	cached := slices.DeleteFunc(reds, func(red cycle.Red) bool { return !moves[red.Key()].looksCached() })
	if len(cached) > 0 {
		p.Paragraph("**The re-runs look cached.** The score of %s is the same to the last digit in every run, "+
			"so repeating it may prove nothing.", InMarkdown.checks(cached))
	}
}

func redRow(red cycle.Red, moves runMoves) []string {
	regression := moves.firstRegression()

	return []string{
		InMarkdown.Check(red.Check),
		trailMarks.Replace(string(red.Trail)) + " " + Tally(red.Trail),
		Score(regression.Before),
		moves.scores(red),
		Score(regression.Threshold),
		interval(regression.Interval),
	}
}

// firstRegression returns the first of the moves that made the check red.
func (moves runMoves) firstRegression() cycle.Move {
	for _, move := range moves {
		if move != nil && move.Kind == cycle.Regressed {
			return *move
		}
	}

	return cycle.Move{}
}

// scores lists the check's score in each run that judged it.
func (moves runMoves) scores(red cycle.Red) string {
	var shown []string
	for run, letter := range red.Trail {
		if letter != cycle.TrailRed && letter != cycle.TrailGreen {
			continue
		}

		// A check that did not move scored as the baseline did.
		score := red.Before
		if moves[run] != nil {
			score = moves[run].After
		}
		shown = append(shown, Score(score))
	}

	return strings.Join(shown, ", ")
}

// looksCached reports whether a score that should vary was identical in every one of two or more runs.
func (moves runMoves) looksCached() bool {
	unscored := func(move *cycle.Move) bool { return move == nil || move.After == nil }
	if len(moves) < 2 || slices.ContainsFunc(moves, unscored) {
		return false
	}

	differs := func(move *cycle.Move) bool { return *move.After != *moves[0].After }

	return shouldVary(moves[0]) && !slices.ContainsFunc(moves, differs)
}

// shouldVary reports whether another run is unlikely to give the very same score.
func shouldVary(move *cycle.Move) bool {
	if move.Aggregate() {
		return false
	}

	score := *move.After
	spread := move.Interval
	if spread == nil {
		// A grader that scores in tenths often gives the same one.
		return score != math.Round(10*score)/10
	}

	passOrFail := score == math.Trunc(score) && spread.Min == spread.Max

	return spread.Samples > 1 && !passOrFail
}

// recentReds returns a function that says in how many earlier cycles a check was red.
func recentReds(recent *cycle.Recent) func(cycle.Check) string {
	if recent == nil {
		return func(cycle.Check) string { return "not known" }
	}
	if recent.Cycles == 0 {
		return func(cycle.Check) string { return "none on record" }
	}

	counts := map[cycle.CheckKey]int{}
	for _, red := range recent.Reds {
		counts[red.Key()] = red.Cycles
	}

	return func(c cycle.Check) string { return fmt.Sprintf("%d of the last %d", counts[c.Key()], recent.Cycles) }
}
