package triage

import (
	"fmt"

	"github.com/operator/operator/internal/cycle"
)

// rerunCalls returns the most that one re-run can cost.
func rerunCalls(rule cycle.Rule, size cycle.Size) int {
	// Any aggregate may become a suspect, and it needs every case.
	if !rule.Narrowed() || size.Aggregates {
		return size.Calls()
	}
	return min(size.Cases, rule.StructuralCases-1+rule.TransientErrors) * size.CallsPerCase
}

// WorstCase returns the most target calls that a cycle can make.
func WorstCase(rule cycle.Rule, size cycle.Size) int {
	return size.Calls() + rule.MaxReruns*rerunCalls(rule, size)
}

// Arithmetic shows how WorstCase comes about.
func Arithmetic(rule cycle.Rule, size cycle.Size) string {
	return fmt.Sprintf("%d for the first run + %d × %d for re-runs = %d calls",
		size.Calls(), rule.MaxReruns, rerunCalls(rule, size), WorstCase(rule, size))
}

// Afford refuses a cycle whose worst case is over the budget.
func Afford(rule cycle.Rule, size cycle.Size, budget int) error {
	if worst := WorstCase(rule, size); worst > budget {
		return cycle.Cause{Code: cycle.CauseBudget, Text: fmt.Sprintf(
			"The worst case is over the budget: %s, and max_target_calls is %d. Raise it to %d, or lower max_reruns.",
			Arithmetic(rule, size), budget, worst)}
	}
	return nil
}

// AffordNext says why the next run does not fit what is left of the budget,
// going by what the last run really cost. It returns nil when it fits.
func (t *Triage) AffordNext(size cycle.Size, budget int) *cycle.Cause {
	spent := 0
	for _, r := range t.runs {
		spent += r.Cost.Calls
	}
	width := func(asked []string) int {
		if len(asked) == 0 {
			return max(size.Cases, 1)
		}
		return len(asked)
	}
	last, cases := t.runs[len(t.runs)-1], width(t.Next())
	next := max(cases*size.CallsPerCase, last.Cost.Calls*cases/width(last.Asked))
	if spent+next <= budget {
		return nil
	}
	return &cycle.Cause{Code: cycle.CauseBudget, Text: fmt.Sprintf(
		"The budget stopped the re-runs: %d calls spent + %d for the next run is over max_target_calls, %d. A run cost more than its plan said.",
		spent, next, budget)}
}
