package triage

import (
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

var canaryMoved = cycle.Cause{
	Code: cycle.CauseCanary,
	Text: "A canary moved: the model behind the target is probably not the one that the baseline was made with.",
}

// run is a reading, indexed for asking how one check fared.
type run struct {
	cycle.Reading
	kinds     map[cycle.CheckKey]cycle.MoveKind
	asked     map[string]bool
	suspended map[string]bool
	errored   map[string]bool
	missing   int
}

func index(reading cycle.Reading) run {
	r := run{
		Reading: reading, asked: set(reading.Asked), suspended: set(reading.Suspended),
		kinds: map[cycle.CheckKey]cycle.MoveKind{}, errored: set(reading.Cases(cycle.Errored)),
	}
	casesErrored := len(r.errored) > 0
	for _, m := range reading.Moves {
		switch m.Kind {
		case cycle.Missing:
			r.missing++
		case cycle.Errored, cycle.Incomparable:
			// An aggregate that lost cases to errors has not been measured either.
			if m.Aggregate() && (m.Kind == cycle.Errored || casesErrored) {
				r.errored[aggregates] = true
			}
		case cycle.Regressed:
		default:
			continue
		}
		// A check declared twice is red if either copy is.
		if r.kinds[m.Key()] != cycle.Regressed {
			r.kinds[m.Key()] = m.Kind
		}
	}
	return r
}

func set(ids []string) map[string]bool {
	s := make(map[string]bool, len(ids))
	for _, id := range ids {
		s[id] = true
	}
	return s
}

func (r run) skipped(id string) bool { return len(r.asked) > 0 && !r.asked[id] }

func (r run) measured(id string) bool {
	return len(r.Unjudged) == 0 && !r.skipped(id) && !r.suspended[id] && !r.errored[id]
}

func (r run) result(check cycle.Check) cycle.Trail {
	switch kind := r.kinds[check.Key()]; {
	case kind == cycle.Regressed:
		return cycle.Trail(cycle.TrailRed)
	case r.skipped(check.Case):
		return cycle.Trail(cycle.TrailSkipped)
	case kind != "" || !r.measured(check.Case):
		return cycle.Trail(cycle.TrailError)
	}
	return cycle.Trail(cycle.TrailGreen)
}

// unjudged returns what makes the run a system error. owed are the cases that it had to measure.
func (t *Triage) unjudged(r run, owed map[string]bool) []cycle.Cause {
	causes := slices.Clone(r.Unjudged)
	switch n := len(r.Cases(cycle.Errored)); {
	case n > max(t.rule.TransientErrors, 1) && n >= t.rule.StructuralCases:
		// A code of its own, so that an incident about one case grows when the target goes down.
		causes = append(causes, cycle.Cause{Code: cycle.CauseMassErrors, Text: erroredCases(r.errored).Text})
	case n > t.rule.TransientErrors:
		causes = append(causes, erroredCases(r.errored))
	case n == 0 && r.errored[aggregates]:
		causes = append(causes, cycle.Cause{Code: cycle.CauseErrored, Text: "An aggregate errored."})
	}
	if r.missing > 0 {
		causes = append(causes, cycle.Cause{Code: cycle.CauseMissing, Text: fmt.Sprintf(
			"The run lacks %d of the baseline's checks. If the suite was edited on purpose, a new baseline needs approving.", r.missing)})
	}
	for id := range owed {
		if r.skipped(id) || r.suspended[id] {
			return append(causes, cycle.Cause{
				Code: cycle.CauseSuspectNotMeasured, Text: "A re-run left out a case that it had to measure, so that case is not cleared.",
			})
		}
	}
	return causes
}

func erroredCases(ids map[string]bool) cycle.Cause {
	return cycle.Cause{Code: cycle.CauseErrored, Text: cases(ids) + " errored and could not be judged."}
}

// cases counts the cases among ids, in words.
func cases(ids map[string]bool) string {
	n := len(ids)
	if ids[aggregates] {
		n--
	}
	switch n {
	case 0:
		return "an aggregate"
	case 1:
		return "1 case"
	}
	return fmt.Sprintf("%d cases", n)
}
