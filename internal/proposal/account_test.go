package proposal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/proposal"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/weigh"
)

func line(id string, passes, trials int) cycle.Line {
	return cycle.Line{
		Check: cycle.Check{Case: id, Assertion: "rubric"},
		Tally: cycle.Tally{Passes: passes, Trials: trials},
	}
}

func scored(id, assertion string, mean, spread float64) cycle.Line {
	l := line(id, 5, 5)
	l.Assertion = assertion
	l.Mean = mean
	l.Spread = spread
	l.Scored = 5

	return l
}

// many returns so many lines like one, each of a case of its own.
func many(count int, like cycle.Line) []cycle.Line {
	lines := slices.Repeat([]cycle.Line{like}, count)
	for i := range lines {
		lines[i].Case += fmt.Sprint("-", i)
	}

	return lines
}

func review(approved, proposed []cycle.Line, canaries ...string) proposal.Account {
	calibration := cycle.Calibration{Lines: proposed, Terms: map[string]cycle.ScoreTerms{
		"latency": {LowerIsBetter: true, Tolerance: 100},
	}}

	return proposal.Review(approved, calibration, weigh.DefaultRule, canaries)
}

func TestWhatCountsAsAFall(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name          string
		approved, now cycle.Line
		fell          bool
	}{
		{name: "a sure check breaks", approved: line("a", 5, 5), now: line("a", 0, 5), fell: true},
		{name: "a sure check halves", approved: line("a", 5, 5), now: line("a", 10, 20), fell: true},
		{name: "a rare pass goes", approved: line("a", 2, 20), now: line("a", 0, 5), fell: true},
		{name: "a flaky check wavers", approved: line("a", 14, 20), now: line("a", 11, 20)},
		{name: "one lucky run", approved: line("a", 1, 1), now: line("a", 15, 20)},
		{name: "a check is mended", approved: line("a", 0, 5), now: line("a", 5, 5)},
		{name: "a score falls", approved: scored("a", "x", 0.9, 0.02), now: scored("a", "x", 0.7, 0.02), fell: true},
		{name: "a score jitters", approved: scored("a", "x", 0.9, 0.04), now: scored("a", "x", 0.87, 0.04)},
		{name: "slower", approved: scored("a", "latency", 300, 5), now: scored("a", "latency", 500, 5), fell: true},
		{name: "a little slower", approved: scored("a", "latency", 300, 5), now: scored("a", "latency", 390, 5)},
		{name: "faster", approved: scored("a", "latency", 500, 5), now: scored("a", "latency", 300, 5)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			account := review([]cycle.Line{test.approved}, []cycle.Line{test.now})
			testbed.Equal(t, "fell", len(account.Fell) == 1, test.fell)
		})
	}
}

func TestASmallFallOfEveryCheckIsAShift(t *testing.T) {
	t.Parallel()

	scores := review(many(30, scored("a", "x", 0.9, 0.04)), many(30, scored("a", "x", 0.85, 0.04)))
	passes := review(many(30, line("a", 16, 20)), many(30, line("a", 13, 20)))

	testbed.Equal(t, "single falls", len(scores.Fell)+len(passes.Fell), 0)
	testbed.Contains(t, proposal.Report{Account: scores}.String(), "mean:x  0.9 when approved; 0.85 now")
	testbed.Contains(t, proposal.Report{Account: passes}.String(), "pass-rate  80.0% when approved; 65.0% now")
}

func TestTheAccountHasTheWorstFirst(t *testing.T) {
	t.Parallel()

	steady := many(40, line("sure", 5, 5))
	approved := append([]cycle.Line{line("halved", 5, 5), line("broke", 5, 5), line("removed", 5, 5)}, steady...)
	proposed := append([]cycle.Line{
		line("halved", 10, 20), line("broke", 0, 5), line("rare", 1, 20), line("canary", 19, 20),
	}, steady...)

	report := proposal.Report{Account: review(approved, proposed, "canary", "sure-1"), Unanswered: []string{"down"}}

	rest := report.String()
	for _, next := range []string{
		"Errored", "down",
		"Fell since they were approved (2)", "broke", "halved",
		"Dropped, and no longer watched (1)", "removed",
		"Added (2)", "canary", "rare",
		"Always fail, which wakes nobody (1)", "broke",
		"Too flaky", "rare",
		"Canaries that varied (1)", "canary / rubric  passed 19 of 20",
	} {
		testbed.Contains(t, rest, next)
		_, rest, _ = strings.Cut(rest, next)
	}
}

func TestATerminalIsShownEveryLossAndSomeOfTheRest(t *testing.T) {
	t.Parallel()

	text := proposal.Report{Account: review(many(30, line("a", 5, 5)), many(30, line("a", 0, 5)))}.String()

	testbed.Equal(t, "falls shown", strings.Count(text, "passed 5 of 5 when approved"), 30)
	testbed.Contains(t, text, "Always fail, which wakes nobody (30)", "and 10 more")
}

func TestANameCannotActInTheReport(t *testing.T) {
	t.Parallel()

	report := proposal.Report{Account: review(nil, []cycle.Line{line("@octocat\x1b[2J", 0, 5)})}

	testbed.Lacks(t, report.String()+report.Markdown(), "\x1b")
	testbed.Contains(t, report.Markdown(), "`@octocat")
}

func observed(id string, pass bool) cycle.Observation {
	return cycle.Observation{Check: line(id, 0, 0).Check, Samples: []cycle.Sample{{Pass: pass}}}
}

func TestMerge(t *testing.T) {
	t.Parallel()

	approved := []cycle.Line{line("down", 5, 5), line("edited", 5, 5), line("kept", 3, 20), line("removed", 5, 5)}
	edited := scored("edited", "tone", 1, 0)
	suite := proposal.InventoryOfRun([]cycle.Observation{
		{Check: cycle.Check{Case: "down"}}, {Check: edited.Check}, observed("kept", false), observed("new", true),
	})

	testbed.Same(t, "changed", suite.ChangedSince(proposal.InventoryOfLines(approved)), []string{"edited", "new"})
	testbed.Same(t, "lines", proposal.Merge(approved, []cycle.Line{line("new", 5, 5), edited}, suite),
		[]cycle.Line{line("down", 5, 5), edited, line("kept", 3, 20), line("new", 5, 5)})
}

func TestTheTypicalRunIsNotTheGreenest(t *testing.T) {
	t.Parallel()

	lines := []cycle.Line{line("a", 18, 20), line("b", 3, 20)}
	usual := []cycle.Observation{observed("a", true), observed("b", false)}
	unfit := []cycle.Measurement{
		{Observations: usual, Asked: []string{"a", "b"}},
		{Observations: []cycle.Observation{observed("a", true), {Check: lines[1].Check}}},
	}
	whole := []cycle.Measurement{
		{Observations: []cycle.Observation{observed("a", true), observed("b", true)}},
		{Observations: usual},
		{Observations: []cycle.Observation{observed("a", false), observed("b", false)}},
	}

	testbed.Equal(t, "among narrowed and errored runs", proposal.Typical(unfit, lines), -1)
	testbed.Equal(t, "among all", proposal.Typical(slices.Concat(unfit, whole), lines), 3)
}
