package cycle

import "slices"

// Result is the answer to "did this cycle test that check, and what did it
// find?". Streaks, incidents and the scorecard all ask it here, so that they cannot disagree.
type Result int

// The results, from the least that can be said against a check to the most.
const (
	// NotTested says that the cycle is no evidence either way.
	NotTested Result = iota
	// Green says that the check was measured and was red in no run.
	Green
	// Wobbled says that the check was red in some run, and that the verdict does not rest on it.
	Wobbled
	// Fell says that the verdict rests on the check.
	Fell
)

// Red reports whether the check was red in any run.
func (r Result) Red() bool { return r >= Wobbled }

// Result returns what a cycle found of a check that was red in it.
func (r Red) Result() Result {
	if r.Decisive {
		return Fell
	}

	return Wobbled
}

// Tested reports whether the cycle's silence about a check means that it was
// green. It does not when the suite was not judged in full, when the cycle
// measured old code, or when it was a draw and does not say on which check.
func (e *Entry) Tested() bool {
	unnamedDraw := e.Verdict == Draw && len(e.Reds) == 0

	return e.Verdict.Judged() && e.Floor != FloorUnjudged && !e.RepeatsOldJob && !unnamedDraw
}

// TestedInPart reports whether the cycle is as good as Tested for every case but its UnjudgedCases.
func (e *Entry) TestedInPart() bool { return len(e.UnjudgedCases) > 0 && !e.RepeatsOldJob }

func (e *Entry) testedCase(id string) bool {
	if slices.Contains(e.Suspended, id) {
		return false
	}

	// An aggregate, which has no case, needs every one.
	_, unjudged := slices.BinarySearch(e.UnjudgedCases, id)

	return e.Tested() || e.TestedInPart() && !unjudged && id != ""
}

// Results answers for one cycle, about any number of checks.
type Results struct {
	entry *Entry
	reds  map[CheckKey]Result
}

// Results indexes the entry's checks.
func (e *Entry) Results() Results {
	if len(e.Reds) == 0 {
		return Results{entry: e}
	}

	reds := make(map[CheckKey]Result, len(e.Reds))
	for _, red := range e.Reds {
		reds[red.Key()] = max(reds[red.Key()], red.Result())
	}

	return Results{entry: e, reds: reds}
}

// Of returns what the cycle found of a check.
func (r Results) Of(check Check) Result {
	if result, red := r.reds[check.Key()]; red {
		return result
	}

	if r.entry.Unknown.AssertionIDs {
		check.ID = ""
		if result, red := r.reds[check.Key()]; red {
			return result
		}
	}

	if !r.entry.testedCase(check.Case) {
		return NotTested
	}

	return Green
}

// StillDown reports whether a check that fell earlier is as it was. Under the fixed rule any red says so. The
// calibrated rule keeps a check convicted for as long as it is in doubt, so there a mere suspect is not.
func (r Results) StillDown(check Check) bool {
	if r.entry.Weighed != nil {
		return r.Of(check) == Fell
	}

	return r.Of(check).Red()
}

// unjudgedCases returns the cases that a run left unjudged, if it judged some others.
func (r *Reading) unjudgedCases(size Size) []string {
	cases := slices.Concat(r.Cases(Errored), r.Cases(Missing))
	slices.Sort(cases)
	cases = slices.Compact(cases)

	if len(r.Unjudged) > 0 || len(cases) >= size.Cases {
		return nil
	}

	return cases
}
