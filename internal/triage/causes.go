package triage

import (
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

var (
	canaryMoved = cycle.Cause{
		Code: cycle.CauseCanary,
		Text: "A canary moved: the model behind the target is probably not the one that the baseline was made with.",
	}
	suspectNotMeasured = cycle.Cause{
		Code: cycle.CauseSuspectNotMeasured,
		Text: "A re-run left out a case that it had to measure, so that case is not cleared.",
	}
)

// unjudged returns what makes the run a system error. owed are the cases that it had to measure.
func (t *Triage) unjudged(r run, owed map[string]bool) []cycle.Cause {
	causes := slices.Concat(r.Unjudged, t.excessErrors(r))

	if r.missing > 0 {
		causes = append(causes, cycle.NewCause(cycle.CauseMissing, "The run lacks %d of the baseline's checks. "+
			"If the suite was edited on purpose, a new baseline needs approving.", r.missing))
	}

	if r.leftOut(owed) {
		causes = append(causes, suspectNotMeasured)
	}

	return causes
}

// excessErrors returns a cause if the run has errors that the rule does not take for transient.
func (t *Triage) excessErrors(r run) []cycle.Cause {
	errored := len(r.Cases(cycle.Errored))

	switch {
	case errored > max(t.rule.TransientErrors, 1) && errored >= t.rule.StructuralCases:
		// This has a code of its own, so that an incident about one case grows when the target goes down.
		return []cycle.Cause{erroredCases(cycle.CauseMassErrors, r.errored)}
	case errored > t.rule.TransientErrors:
		return []cycle.Cause{erroredCases(cycle.CauseErrored, r.errored)}
	case errored == 0 && r.errored[aggregates]:
		return []cycle.Cause{cycle.NewCause(cycle.CauseErrored, "An aggregate errored.")}
	default:
		return nil
	}
}

func erroredCases(code cycle.CauseCode, ids map[string]bool) cycle.Cause {
	return cycle.NewCause(code, "%s errored and could not be judged.", countCases(ids))
}

func rerunsRanOut(unsettled map[string]bool) cycle.Cause {
	return cycle.NewCause(cycle.CauseErrored,
		"Errors left %s unsettled when the re-runs ran out.", countCases(unsettled))
}

// countCases counts the cases among ids, in words.
func countCases(ids map[string]bool) string {
	count := len(ids)
	if ids[aggregates] {
		count--
	}

	switch count {
	case 0:
		return "an aggregate"
	case 1:
		return "1 case"
	default:
		return fmt.Sprintf("%d cases", count)
	}
}
