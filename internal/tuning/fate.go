package tuning

import "github.com/operator/operator/internal/cycle"

// fate is how a suspect, which is a case that was red in the first run, fares under a rule.
type fate struct {
	// drifts is its chance of reaching min_reds.
	drifts float64
	// needsRerun[i] is the chance that it is still unsettled before re-run i+1.
	needsRerun []float64
	// runsAtStake is the mean number of its runs in which an error would leave it unsettled.
	runsAtStake float64
}

// follow works out a suspect's fate exactly, over every trail of reds and greens.
//
// With two re-runs and min_reds = 2, a case that is red half of the time has these trails:
//
//	RR   drift    1/2
//	RGR  drift    1/4
//	RGG  cleared  1/4
//
// So drifts is 3/4, and needsRerun is 1 and then 1/2.
func (n Noise) follow(g group, rule cycle.Rule) fate {
	if rule.RedsForDrift() == 1 {
		return fate{drifts: 1}
	}

	w := walk{group: g, rule: rule, carry: n.Carry, runs: 1}
	w.unsettled = make([]trails, rule.RedsForDrift())
	w.unsettled[1].endingRed = 1

	f := fate{needsRerun: make([]float64, rule.MaxReruns)}
	for i := range f.needsRerun {
		f.needsRerun[i] = w.chanceUnsettled()
		w.rerun()
	}

	f.drifts = w.drifts
	if rule.MaxReruns > 0 {
		// A suspect that needs the last re-run had none to spare for an error.
		f.runsAtStake = f.needsRerun[rule.MaxReruns-1] * float64(rule.MaxReruns)
	}

	return f
}

// trails holds the chance of the trails that have some number of reds, by their last result.
type trails struct {
	endingGreen float64
	endingRed   float64
}

// walk carries the chances of a suspect's trails from one run to the next.
type walk struct {
	group group
	rule  cycle.Rule
	carry float64

	// runs counts the runs so far.
	runs int
	// unsettled is indexed by the number of reds so far.
	unsettled []trails
	// drifts is the chance that min_reds has been reached.
	drifts float64
}

func (w *walk) chanceUnsettled() float64 {
	chance := 0.0
	for _, t := range w.unsettled {
		chance += t.endingGreen
		chance += t.endingRed
	}

	return chance
}

// rerun adds one run to every unsettled trail.
func (w *walk) rerun() {
	before := w.unsettled
	w.unsettled = make([]trails, len(before))

	for reds, t := range before {
		w.branch(reds, t.endingGreen, w.chanceOfRed(reds, 0))
		w.branch(reds, t.endingRed, w.chanceOfRed(reds, w.carry))
	}

	w.runs++
}

// chanceOfRed returns the chance that the next run is red: either the last red
// carries over, or the case is red afresh, at the rate that its reds so far suggest.
func (w *walk) chanceOfRed(reds int, carry float64) float64 {
	redWeight := w.group.red + float64(reds)
	allWeight := w.group.red + w.group.green + float64(w.runs)

	return carry + (1-carry)*redWeight/allWeight
}

// branch splits the chance of some trails between a red and a green in the next run.
func (w *walk) branch(reds int, chance, red float64) {
	needed := len(w.unsettled)
	if reds+1 == needed {
		w.drifts += chance * red
	} else {
		w.unsettled[reds+1].endingRed += chance * red
	}

	// After one green too many the suspect is cleared, and its trail ends.
	greens := w.runs - reds
	if greens < w.rule.Runs()-needed {
		w.unsettled[reds].endingGreen += chance * (1 - red)
	}
}
