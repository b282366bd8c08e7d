// Package tuning learns how noisy a suite is, predicts what a stopping rule
// would do on it, and proposes a better one.
package tuning

import (
	"cmp"
	"slices"
	"sort"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

// What a proposed rule aims at, in this order. The margins under the stated
// goals (0.5, 2.6 and 1.1) allow for a noise that is only estimated.
const (
	aimFalseWakes = 0.4
	aimNotice     = 2.5
	aimSuites     = 1.09

	// The shares of the false wakes given to mass reds and to errors, as chances a run.
	massRedShare = 0.002
	errorShare   = 0.0005

	// longestRule keeps a cycle with a suspect from taking all day.
	longestRule = 15
)

// TooNoisy is the number of false wakes in 100 cycles at which a rule is too tight for its suite.
const TooNoisy = 1.0

// Tuning compares the rule in force with the best within the budget.
type Tuning struct {
	Noise   Noise      `json:"noise"`
	Budget  int        `json:"max_target_calls"`
	Current Prediction `json:"current"`
	// Proposed is nil when the budget does not cover even one run.
	Proposed *Prediction `json:"proposed"`
}

// Tune predicts the rule in force and looks for a better one.
func Tune(n Noise, current cycle.Rule, budget int) Tuning {
	t := Tuning{
		Noise:    n,
		Budget:   budget,
		Current:  n.Predict(current),
		Proposed: n.Propose(budget, cycle.RerunSuspects, cycle.RerunSuite),
	}

	currentIsBest := t.Current.WorstCase <= budget && rank(t.Current, *t.Proposed) <= 0
	if currentIsBest {
		t.Proposed = &t.Current
	}

	return t
}

// Propose returns the best rule whose worst case fits the budget, among the
// given kinds of re-run. It returns nil if none fits.
func (n Noise) Propose(budget int, reruns ...cycle.Rerun) *Prediction {
	var candidates []Prediction
	for _, rule := range n.thresholds() {
		abort := n.abortChance(rule)

		for _, rerun := range reruns {
			rule.Rerun = rerun
			for _, candidate := range n.lengthsWithin(budget, rule) {
				candidates = append(candidates, n.predict(candidate, abort))
			}
		}
	}

	if len(candidates) == 0 {
		return nil
	}

	return new(slices.MinFunc(candidates, rank))
}

// thresholds returns the pairs of structural_flip_cases and transient_errors
// that are worth trying, as rules with nothing else set.
//
// They start from the lowest that noise seldom reaches. A whole-suite rule has
// more runs in which chance can strike, so a little more room is tried too.
func (n Noise) thresholds() []cycle.Rule {
	flips := 2 + least(n.Size.Cases, func(k int) bool { return n.massRed(2+k) <= massRedShare })
	errors := least(n.Size.Cases, func(k int) bool { return n.tooManyErrors(k) <= errorShare })

	var rules []cycle.Rule
	for _, room := range []int{0, 1, 2} {
		allowances := []int{0}
		if errors > 0 {
			allowances = slices.Compact([]int{0, errors, errors + room})
		}

		for _, allowed := range allowances {
			rules = append(rules, cycle.Rule{StructuralCases: flips + room, TransientErrors: allowed})
		}
	}

	return rules
}

// lengthsWithin returns the rule with every max_reruns and min_reds that the budget allows.
func (n Noise) lengthsWithin(budget int, rule cycle.Rule) []cycle.Rule {
	fewestReruns := 0
	if rule.TransientErrors > 0 {
		fewestReruns = 1 // an error can be measured again only if there is a re-run
	}

	var rules []cycle.Rule
	for reruns := fewestReruns; reruns <= longestRule; reruns++ {
		rule.MaxReruns = reruns

		for reds := 1; reds <= rule.Runs(); reds++ {
			rule.MinReds = reds
			if triage.WorstCase(rule, n.Size) > budget {
				break
			}
			rules = append(rules, rule)
		}
	}

	return rules
}

// least returns the least k up to most for which ok holds, given that it then
// goes on holding. It searches from the low end, because ok is slow for a large k.
func least(most int, ok func(int) bool) int {
	bound := 1
	for bound < most && !ok(bound) {
		bound *= 2
	}

	return sort.Search(min(bound, most), ok)
}

// rank orders predictions, the best first: by how far each misses the aims in
// turn, then by the tighter structural threshold, then by fewer false wakes.
func rank(a, b Prediction) int {
	return cmp.Or(
		stepsOver(a.FalseWakes, aimFalseWakes, 0.1)-stepsOver(b.FalseWakes, aimFalseWakes, 0.1),
		stepsOver(a.Half, aimNotice, 0.1)-stepsOver(b.Half, aimNotice, 0.1),
		stepsOver(a.Suites, aimSuites, 0.01)-stepsOver(b.Suites, aimSuites, 0.01),
		a.Rule.StructuralCases-b.Rule.StructuralCases,
		cmp.Compare(a.FalseWakes, b.FalseWakes),
		a.WorstCase-b.WorstCase,
	)
}

// stepsOver measures a miss in whole steps, rounded up, so that a difference too
// small to feel cannot outweigh the later aims. With an aim of 0.4 and steps of
// 0.1, both 0.1 and 0.4 are 0 steps over, and both 0.41 and 0.49 are 1.
func stepsOver(value, aim, step float64) int {
	miss := max(value, aim) - aim

	return int((miss + step*0.999) / step)
}
