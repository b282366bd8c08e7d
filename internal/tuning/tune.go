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
	t := Tuning{Noise: n, Budget: budget, Current: n.Predict(current), Proposed: n.Propose(budget, cycle.RerunSuspects, cycle.RerunSuite)}
	if t.Current.WorstCase <= budget && rank(t.Current, *t.Proposed) <= 0 {
		t.Proposed = &t.Current
	}
	return t
}

// Propose returns the best rule whose worst case fits the budget, among the given kinds of re-run.
func (n Noise) Propose(budget int, reruns ...cycle.Rerun) *Prediction {
	flips := 2 + least(n.Size.Cases, func(k int) bool { return n.massRed(2+k) <= massRedShare })
	errors := least(n.Size.Cases, func(k int) bool { return n.tooManyErrors(k) <= errorShare })

	var candidates []Prediction
	// A whole-suite rule has more runs in which chance can strike, so it may need more room.
	for _, room := range []int{0, 1, 2} {
		for _, transient := range slices.Compact([]int{0, errors, errors + room*one(errors > 0)}) {
			ends := 1 - (1-n.massRed(flips+room))*(1-n.tooManyErrors(transient))
			for _, rerun := range reruns {
				// An error can be measured again only if there is a re-run.
				for maxReruns := one(transient > 0); maxReruns <= longestRule; maxReruns++ {
					rule := cycle.Rule{MaxReruns: maxReruns, StructuralCases: flips + room, Rerun: rerun, TransientErrors: transient}
					for rule.MinReds = 1; rule.MinReds <= rule.Runs() && triage.WorstCase(rule, n.Size) <= budget; rule.MinReds++ {
						candidates = append(candidates, n.predict(rule, ends))
					}
				}
			}
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return new(slices.MinFunc(candidates, rank))
}

// least returns the least k up to most for which ok holds, given that it then goes on holding.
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
	// Differences too small to feel must not outweigh the later aims.
	miss := func(value, aim, step float64) int { return int((max(value, aim) - aim + step*0.999) / step) }
	return cmp.Or(
		miss(a.FalseWakes, aimFalseWakes, 0.1)-miss(b.FalseWakes, aimFalseWakes, 0.1),
		miss(a.Half, aimNotice, 0.1)-miss(b.Half, aimNotice, 0.1),
		miss(a.Suites, aimSuites, 0.01)-miss(b.Suites, aimSuites, 0.01),
		a.Rule.StructuralCases-b.Rule.StructuralCases,
		cmp.Compare(a.FalseWakes, b.FalseWakes),
		a.WorstCase-b.WorstCase,
	)
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
