package tuning

import (
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/weigh"
)

// The least and the most false wakes that are tried.
const (
	fewestFalseWakes = 0.05
	mostFalseWakes   = 5
)

// mostReruns is the most that a config may declare.
const mostReruns = 100

// alternatives returns the settings that are one decision away from the one in force.
func alternatives(inForce Setting, size cycle.Size) []Setting {
	stricter := inForce
	stricter.Rule.FalseWakes = min(max(inForce.Rule.FalseWakes/4, fewestFalseWakes), inForce.Rule.FalseWakes)

	looser := inForce
	looser.Rule.FalseWakes = max(min(inForce.Rule.FalseWakes*4, mostFalseWakes), inForce.Rule.FalseWakes)

	otherReruns := inForce
	otherReruns.Rule.Rerun = cycle.RerunSuspects
	if inForce.Rule.Narrowed() {
		otherReruns.Rule.Rerun = cycle.RerunSuite
	}

	all := []Setting{stricter, looser, otherReruns, roomier(inForce, size)}

	return slices.DeleteFunc(all, func(s Setting) bool { return s == inForce })
}

// roomier returns a setting with more re-runs and the budget for them, since either is little use without the other.
func roomier(s Setting, size cycle.Size) Setting {
	s.Rule.MaxReruns = min(max(2*s.Rule.MaxReruns, weigh.DefaultRule.MaxReruns), mostReruns)

	s.Budget = max(s.Budget, weigh.FitBudget(size))
	if !s.Rule.Narrowed() {
		s.Budget = max(s.Budget, min(2*s.Budget, s.Rule.Runs()*size.Calls()))
	}

	return s
}

// best returns the alternative that is clearly better in the most ways, or nil if none is.
func best(current Prediction, alternatives []Prediction) *Prediction {
	var chosen *Prediction
	most := 0

	for i, p := range alternatives {
		if count := gains(p, current); count > most && acceptable(p, current) {
			chosen = &alternatives[i]
			most = count
		}
	}

	return chosen
}

// gains counts the ways in which p is clearly better than the current prediction.
func gains(p, current Prediction) int {
	const cheaper = 0.9

	count := 0
	if current.TooNoisy() && p.High < current.Low {
		count++
	}
	if p.Suites < cheaper*current.Suites {
		count++
	}
	for i, notice := range p.Notices {
		if notice.sooner(current.Notices[i]) {
			count++
		}
	}

	return count
}

// acceptable reports whether p can see, and is clearly worse in no way. How often to be
// woken for nothing is a person's choice, so a rule that allows more of that never is.
func acceptable(p, current Prediction) bool {
	const dearer = 1.25

	noisier := p.Rule.FalseWakes > current.Rule.FalseWakes || p.Low > max(current.High, p.Rule.FalseWakes)
	if p.blind() || noisier || p.Suites > dearer*current.Suites {
		return false
	}

	for i, notice := range p.Notices {
		if current.Notices[i].sooner(notice) {
			return false
		}
	}

	return true
}

// blind reports whether it often misses the plainest fault that was played, which is the first.
func (p Prediction) blind() bool {
	return len(p.Notices) == 0 || 10*p.Notices[0].Missed > p.Notices[0].Trials
}

// sooner reports whether n is sooner than other by more than chance explains, and by enough to matter.
func (n Notice) sooner(other Notice) bool {
	saved := other.Cycles - n.Cycles

	return saved > max(3*math.Hypot(n.Doubt, other.Doubt), other.Cycles/5, 0.5)
}
