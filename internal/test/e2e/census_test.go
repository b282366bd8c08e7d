package e2e_test

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestDiglinesRunsHaveACensus(t *testing.T) {
	t.Parallel()

	// The baseline is approved with case-1 and case-2 failing.
	p := scripted(t, threeOfThree+rerunSuspects, 12, "RUNS=GRRG")
	Contains(t, p.operator("check", pythonOnPath), "2 of 4 passing, 2 failing and unwatched, 0 with no score")

	o := p.with("RUNS=RRGG G").cycle(pythonOnPath).is(cycle.Draw, 2)

	Same(t, "the whole run", o.Runs[0].Reading.Census, &cycle.Census{Checks: 4, Passing: 2, Unwatched: 1})
	Equal(t, "the narrowed run", o.Runs[1].Reading.Census, nil)
	Contains(t, o.journal, `"census":{"checks":4,"passing":2,"failing_unwatched":1}`)
}

func TestDiglineJudgesTheRestBesideARemovedCase(t *testing.T) {
	t.Parallel()

	p := scripted(t, threeOfThree+rerunSuspects, 12)

	o := p.with("CASES=3", "RUNS=R").cycle(pythonOnPath).is(cycle.SystemError, 3)

	o.says("lacks 1 of the baseline's checks", "| `case-3` | missing |", "3 of 3")
	Same(t, "facts", o.decision.Facts, []cycle.Pair{{"case-0", "llm_rubric"}})
}
