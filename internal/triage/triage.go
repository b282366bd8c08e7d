// Package triage is the stopping rule: how a run differs from the baseline, what
// a cycle can cost at worst, whether to run again, and the verdict.
package triage

import (
	"maps"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Triage follows one cycle, run by run.
type Triage struct {
	rule cycle.Rule
	runs []run
	reds []cycle.Red
	// places gives each check's position in reds.
	places map[cycle.CheckKey]int
	// unmeasured holds the cases that have errored in every run so far.
	unmeasured map[string]bool
	// missing is the most checks of the baseline that any run has lacked.
	missing int
	// lost holds the red checks that were missing from the last run that asked for them.
	lost map[cycle.CheckKey]bool

	// These three leave missing checks aside, so that the rest of the suite is still judged.
	verdict cycle.Verdict
	floor   cycle.Floor
	causes  []cycle.Cause
}

// New returns the triage of a cycle that has not run yet.
func New(rule cycle.Rule) *Triage {
	return &Triage{rule: rule, places: map[cycle.CheckKey]int{}, lost: map[cycle.CheckKey]bool{}}
}

// Settled reports whether the cycle has its verdict.
func (t *Triage) Settled() bool { return t.verdict != "" }

// Next returns the cases that the next run must measure, or nil for the whole suite.
func (t *Triage) Next() []string {
	unsettled := t.unsettled()
	if !t.rule.Narrowed() || unsettled[aggregates] {
		return nil
	}

	return slices.Sorted(maps.Keys(unsettled))
}

// Observe takes in the next run and applies the first row of the
// classification table that fits it. When none fits, another run is needed.
func (t *Triage) Observe(reading cycle.Reading) {
	r := index(reading)
	unjudged := t.unjudged(r, t.unsettled())
	t.track(r)

	switch {
	case len(unjudged) > 0:
		t.settle(cycle.SystemError, cycle.FloorUnjudged, unjudged...)
		if r.CanaryMoved {
			t.causes = append(t.causes, canaryMoved)
		}

	case r.CanaryMoved:
		t.settle(cycle.Structural, cycle.FloorCanary, canaryMoved)

	case len(r.OtherRed) > 0:
		t.settle(cycle.Structural, "", r.OtherRed...)

	case t.manyCasesFell(r):
		t.settle(cycle.Structural, "")
		if len(t.unmeasured) > 0 {
			t.floor = cycle.FloorUnjudged
			t.causes = []cycle.Cause{erroredCases(cycle.CauseErrored, t.unmeasured)}
		}

	case len(t.unsettled()) == 0:
		t.settle(t.settledVerdict(), "")

	case len(t.runs) >= t.rule.Runs():
		t.settle(cycle.SystemError, cycle.FloorUnjudged, rerunsRanOut(t.unsettled()))
	}
}

// Stop ends a cycle that could not go on to its verdict.
func (t *Triage) Stop(why cycle.Cause) { t.settle(cycle.SystemError, cycle.FloorUnjudged, why) }

// Classification returns the verdict with what it rests on.
func (t *Triage) Classification() cycle.Classification {
	reds := slices.Clone(t.reds)
	for i, red := range reds {
		reds[i].Decisive = t.decisive(red)
	}
	slices.SortFunc(reds, func(a, b cycle.Red) int { return a.Compare(b.Check) })

	class := cycle.Classification{Verdict: t.verdict, Floor: t.floor, Causes: t.causes, Reds: reds}
	if t.missing > 0 {
		return lacking(class, t.missing)
	}

	return class
}

// lacking returns the classification of a cycle that lacked some of the
// baseline's checks. It is a system error, and still rests on what the other
// checks showed. With m missing from every run:
//
//	a is red in every run          rests on m and a
//	a is red, and then green       rests on m alone
//	a is red, and then missing     rests on m and a, which nothing has cleared
//	a mass failure                 rests on m and all that fell
func lacking(class cycle.Classification, missing int) cycle.Classification {
	cause := []cycle.Cause{missingChecks(missing)}

	// What ended the runs comes first, since it may be why the checks are missing.
	if class.Verdict == cycle.SystemError {
		class.Causes = slices.Concat(class.Causes, cause)
	} else {
		class.Causes = slices.Concat(cause, class.Causes)
	}

	class.Verdict = cycle.SystemError
	class.Floor = cycle.FloorUnjudged

	return class
}

// settle sets the verdict. A recorded cycle may have runs past its verdict, and they can only make it louder.
func (t *Triage) settle(verdict cycle.Verdict, floor cycle.Floor, causes ...cycle.Cause) {
	if verdict.Louder(t.verdict) {
		t.verdict = verdict
	}

	if t.floor != cycle.FloorUnjudged && floor != "" {
		t.floor = floor
	}

	for _, cause := range causes {
		if !slices.Contains(t.causes, cause) {
			t.causes = append(t.causes, cause)
		}
	}
}

// manyCasesFell reports whether enough cases are red for a structural verdict:
// in this run, or in their first judged results, which errors can spread over runs.
func (t *Triage) manyCasesFell(r run) bool {
	return len(r.Cases(cycle.Regressed)) >= t.rule.StructuralCases || t.suspectCases() >= t.rule.StructuralCases
}

// settledVerdict returns the verdict of a cycle in which no case needs another run.
func (t *Triage) settledVerdict() cycle.Verdict {
	switch {
	case slices.ContainsFunc(t.reds, func(red cycle.Red) bool { return t.drifted(red.Trail) }):
		return cycle.Drift
	case len(t.reds) > 0:
		return cycle.Draw
	default:
		return cycle.Clean
	}
}
