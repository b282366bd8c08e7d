// Package triage is the stopping rule: what a cycle can cost at worst, whether
// to run again, and the verdict.
package triage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// aggregates stands among case ids for all the run-scoped checks.
const aggregates = ""

// Triage follows one cycle, run by run.
type Triage struct {
	rule cycle.Rule
	runs []run
	reds []cycle.Red
	// places gives each check's position in reds.
	places map[cycle.CheckKey]int
	// unmeasured holds the cases that have errored in every run so far.
	unmeasured map[string]bool

	verdict cycle.Verdict
	floor   cycle.Floor
	causes  []cycle.Cause
}

// New returns the triage of a cycle that has not run yet.
func New(rule cycle.Rule) *Triage {
	return &Triage{rule: rule, places: map[cycle.CheckKey]int{}}
}

// Settled reports whether the cycle has its verdict.
func (t *Triage) Settled() bool { return t.verdict != "" }

// Next returns the cases that the next run must measure, or nil for the whole suite.
func (t *Triage) Next() []string {
	open := t.unsettled()
	if !t.rule.Narrowed() || open[aggregates] {
		return nil
	}
	return slices.Sorted(maps.Keys(open))
}

// Observe takes in the next run and applies the first row of the
// classification table that fits it.
func (t *Triage) Observe(reading cycle.Reading) {
	r := index(reading)
	owed := t.unsettled()
	t.track(r)

	switch unjudged := t.unjudged(r, owed); {
	case len(unjudged) > 0:
		t.settle(cycle.SystemError, cycle.FloorUnjudged, unjudged...)
		if r.CanaryMoved {
			t.causes = append(t.causes, canaryMoved)
		}
	case r.CanaryMoved:
		t.settle(cycle.Structural, cycle.FloorCanary, canaryMoved)
	case len(r.OtherRed) > 0:
		t.settle(cycle.Structural, "", r.OtherRed...)
	case len(r.Cases(cycle.Regressed)) >= t.rule.StructuralCases, t.suspectCases() >= t.rule.StructuralCases:
		t.settle(cycle.Structural, "")
		if len(t.unmeasured) > 0 {
			t.floor, t.causes = cycle.FloorUnjudged, []cycle.Cause{erroredCases(t.unmeasured)}
		}
	case len(t.unsettled()) == 0:
		t.settle(t.settledVerdict(), "")
	case len(t.runs) >= t.rule.Runs():
		t.settle(cycle.SystemError, cycle.FloorUnjudged, cycle.Cause{
			Code: cycle.CauseErrored,
			Text: fmt.Sprintf("Errors left %s unsettled when the re-runs ran out.", cases(t.unsettled())),
		})
	}
}

// Stop ends a cycle that could not go on to its verdict.
func (t *Triage) Stop(why cycle.Cause) { t.settle(cycle.SystemError, cycle.FloorUnjudged, why) }

// Classification returns the verdict with what it rests on.
func (t *Triage) Classification() cycle.Classification {
	class := cycle.Classification{Verdict: t.verdict, Floor: t.floor, Causes: t.causes, Reds: slices.Clone(t.reds)}
	for i, red := range class.Reds {
		class.Reds[i].Decisive = t.behind(red.Trail)
	}
	slices.SortFunc(class.Reds, func(a, b cycle.Red) int { return a.Compare(b.Check) })
	return class
}

// settle sets the verdict. Runs that go on past it, as the reference's may,
// can only make it louder.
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

// track extends every red check's trail by one run.
func (t *Triage) track(r run) {
	for _, m := range r.Moves {
		if m.Kind != cycle.Regressed {
			continue
		}
		i, tracked := t.places[m.Key()]
		if !tracked {
			red := cycle.Red{Check: m.Check}
			for _, earlier := range t.runs {
				red.Trail += earlier.result(m.Check)
			}
			i, t.reds = len(t.reds), append(t.reds, red)
			t.places[m.Key()] = i
		}
		t.reds[i].Before, t.reds[i].After = m.Before, m.After
	}
	for i, red := range t.reds {
		t.reds[i].Trail += r.result(red.Check)
	}
	if len(t.runs) == 0 {
		t.unmeasured = maps.Clone(r.errored)
	}
	maps.DeleteFunc(t.unmeasured, func(id string, _ bool) bool { return r.measured(id) })
	t.runs = append(t.runs, r)
}

func (t *Triage) drifted(trail cycle.Trail) bool {
	return trail.Suspect() && trail.Count(cycle.TrailRed) >= t.rule.RedsForDrift()
}

// open reports whether a suspect may yet go either way. Only greens clear it:
// a run lost to an error could have been red.
func (t *Triage) open(trail cycle.Trail) bool {
	return trail.Suspect() && !t.drifted(trail) && trail.Count(cycle.TrailGreen) <= t.rule.Runs()-t.rule.RedsForDrift()
}

func (t *Triage) behind(trail cycle.Trail) bool {
	switch t.verdict {
	case cycle.Drift:
		return t.drifted(trail)
	case cycle.Structural:
		return t.drifted(trail) || t.open(trail) || strings.HasSuffix(string(trail), string(cycle.TrailRed))
	default:
		return t.verdict.Escalates()
	}
}

// unsettled returns the cases that need another run.
func (t *Triage) unsettled() map[string]bool {
	open := map[string]bool{}
	maps.Copy(open, t.unmeasured)
	for _, red := range t.reds {
		if t.open(red.Trail) {
			open[red.Case] = true
		}
	}
	return open
}

// suspectCases counts the cases whose first judged result was red, which errors can spread over runs.
func (t *Triage) suspectCases() int {
	suspects := map[string]bool{}
	for _, red := range t.reds {
		if red.Trail.Suspect() && !red.Aggregate() {
			suspects[red.Case] = true
		}
	}
	return len(suspects)
}

func (t *Triage) settledVerdict() cycle.Verdict {
	verdict := cycle.Clean
	for _, red := range t.reds {
		if t.drifted(red.Trail) {
			return cycle.Drift
		}
		verdict = cycle.Draw
	}
	return verdict
}
