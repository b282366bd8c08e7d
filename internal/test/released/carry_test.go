package released_test

import (
	"testing"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
)

// player plays a watch's next cycle: it is (*watch).run or (*watch).action.
type player func(w *watch, runs string) decision

// continuations are the ways to carry on from the watches that have the same four cycles. In each, refund's incident
// is open as issue 2, which has a person's answer on it. The last cycle held flaky, and found refund green.
var continuations = []struct {
	name  string
	watch string
	play  player
}{
	{name: "run", watch: "scores", play: (*watch).run},
	{name: "run with a name", watch: "named", play: (*watch).run},
	{name: "run on digline", watch: "digline", play: (*watch).run},
	{name: "run on the action's journal", watch: "action", play: (*watch).run},
	{name: "action", watch: "action", play: (*watch).action},
	{name: "action with a name", watch: "action-named", play: (*watch).action},
	{name: "action on digline", watch: "action-digline", play: (*watch).action},
}

// Issue 1 is a customer's, and issue 3 lists the holds.
var (
	incidentOpen   = []issueState{{Number: 1}, {Number: 2, Comments: 1}, {Number: 3}}
	incidentClosed = []issueState{{Number: 1}, {Number: 2, Comments: 2, Closed: true}, {Number: 3}}
)

// checkHeld fails the test unless the cycle was held at the given place in flaky's streak.
func checkHeld(t *testing.T, d decision, place string) {
	t.Helper()
	testbed.Equal(t, "escalate", d.Escalate, false)
	testbed.Equal(t, "the clause", d.Clause, "known-flaky")
	testbed.Contains(t, d.Reason, place)
}

// checkEscalated fails the test unless the cycle was a drift that no clause held.
func checkEscalated(t *testing.T, d decision) {
	t.Helper()
	testbed.Equal(t, "the verdict", d.Verdict, "drift")
	testbed.Equal(t, "escalate", d.Escalate, true)
}

func TestAStreakAndARecoveryCarryOn(t *testing.T) {
	t.Parallel()

	for _, tt := range continuations {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			w := restore(t, tt.watch)

			checkHeld(t, tt.play(w, flakyDrifts), "cycle 2 of at most 3")

			// That was also the second cycle in a row to find refund green.
			testbed.Same(t, "the issues", w.github.issues(), incidentClosed)
			testbed.Same(t, "the events", w.webhook.events(), []event{w.webhook.recovery()})
		})
	}
}

func TestAnOpenIncidentStaysQuietUntilItRecovers(t *testing.T) {
	t.Parallel()

	for _, tt := range continuations {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			w := restore(t, tt.watch)

			checkEscalated(t, tt.play(w, refundDrifts))
			testbed.Same(t, "the issues after the same drift", w.github.issues(), incidentOpen)
			testbed.Same(t, "the events after the same drift", w.webhook.events(), nil)

			tt.play(w, allGreen)
			testbed.Same(t, "the issues after one green cycle", w.github.issues(), incidentOpen)
			testbed.Same(t, "the events after one green cycle", w.webhook.events(), nil)

			tt.play(w, allGreen)
			testbed.Same(t, "the issues after two", w.github.issues(), incidentClosed)
			testbed.Same(t, "the events after two", w.webhook.events(), []event{w.webhook.recovery()})
		})
	}
}

// fiveCycles is fourCycles and a clean one.
var fiveCycles = scorecard{Cycles: 5, Escalated: 1, Held: 1, AnsweredWakes: 1, AnsweredQuiet: 1, Calls: 30}

func TestRunAddsToTheJournal(t *testing.T) {
	t.Parallel()
	w := restore(t, "scores")

	w.run(allGreen)

	testbed.Same(t, "the scorecard", w.history(), fiveCycles)
	w.checkRecordsKept()
}

func TestTheActionAddsToTheArtifacts(t *testing.T) {
	t.Parallel()
	w := restore(t, "action")

	w.action(allGreen)

	testbed.Same(t, "the scorecard", w.history("--repo", githubtest.Repository), fiveCycles)
	checkAudit(t, w.asPerson("audit", "--json", "--repo", githubtest.Repository), 6)
}
