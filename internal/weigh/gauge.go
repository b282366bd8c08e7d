package weigh

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

var (
	// surprising is the evidence that makes a red worth a re-run.
	surprising = math.Log(3)
	// stillFallen and mended are the evidence, from fresh runs, that keeps a conviction and that ends it.
	stillFallen = math.Log(20)
	mended      = -math.Log(1000)
	// rareAfterGap is how rare longRun reds in a row must be for a check to be a suspect after a gap.
	rareAfterGap = math.Log(0.002)
)

const (
	longRun = 16
	// redsUnweighed is how many reds with no green convict a suspect that cannot be weighed.
	redsUnweighed = 3
	// greensToRelease is how many greens in a row release an accused check.
	greensToRelease = 2
	// greensToStartAfresh is how many greens in a row show that a check which seldom passed has been fixed.
	greensToStartAfresh = 10
)

// history is what is carried from cycle to cycle about a check's passes, or about its scores.
type history struct {
	// Quiet has the runs since approval that looked ordinary. With the approved ones, they say how it has been lately.
	Quiet cycle.Tally `json:"quiet,omitzero"`
	// Fixed says that it failed until the runs in Quiet, so that the approved ones say nothing about lately.
	Fixed bool `json:"fixed,omitzero"`

	// These two have the runs since they last looked ordinary: by the approved runs, and by how it has been lately.
	OddByApproved cycle.Tally `json:"odd_by_approved,omitzero"`
	OddByLately   cycle.Tally `json:"odd_by_lately,omitzero"`

	// Reds counts the reds since the last green. Greens counts the other way, as far as anything asks.
	Reds   int `json:"reds,omitzero"`
	Greens int `json:"greens,omitzero"`
	// Gap says that cycles may be missing since its last green.
	Gap bool `json:"gap,omitzero"`

	// Status is Accused, Convicted or empty.
	Status    cycle.Status `json:"status,omitempty"`
	Unweighed bool         `json:"unweighed,omitzero"`
	// Fallen has the runs that convicted it or have kept it so, and Fresh those since.
	Fallen cycle.Tally `json:"fallen,omitzero"`
	Fresh  cycle.Tally `json:"fresh,omitzero"`

	// Aside has the runs since approval that are in neither Quiet nor OddByLately. It is only for people to read.
	Aside cycle.Tally `json:"aside,omitzero"`
}

// gauge weighs one check's passes, or its scores, through one cycle.
type gauge struct {
	history
	// prior and approved give the calibration's belief.
	prior    Belief
	approved cycle.Tally
	// beyondDoubt is the evidence that convicts.
	beyondDoubt float64

	// before has its runs between approval and today.
	before, today cycle.Tally
	// cameConvicted and cameWithReds say how it came into the cycle.
	cameConvicted, cameWithReds bool
	// firstRed says that its first result of the cycle was red, and suspect that this was surprising.
	firstRed, suspect bool
	// proven says that today's runs have brought the evidence beyond doubt, or have kept a conviction.
	proven bool
}

func newGauge(carried history, prior Belief, approved cycle.Tally, beyondDoubt float64) gauge {
	return gauge{
		history:     carried,
		prior:       prior,
		approved:    approved,
		beyondDoubt: beyondDoubt,
		before:      carried.since(),

		cameConvicted: carried.Status == cycle.Convicted,
		cameWithReds:  carried.OddByLately.Fails() > 0 || carried.OddByApproved.Fails() > 0,
	}
}

func (g *gauge) asApproved() Belief { return g.prior.After(g.approved) }

func (g *gauge) lately() Belief {
	if g.Fixed {
		return g.prior.After(g.Quiet)
	}

	return g.asApproved().After(g.Quiet)
}

// watched reports whether the check has ever passed, and so can fall.
func (g *gauge) watched() bool { return g.approved.Passes > 0 || g.Quiet.Passes > 0 }

// see takes in one result.
func (g *gauge) see(green bool) {
	first := g.today.Trials == 0
	g.today = g.today.With(green)
	g.count(green)

	if g.Status == cycle.Convicted {
		g.retry(green)
		return
	}

	g.OddByApproved = g.OddByApproved.With(green)
	g.OddByLately = g.OddByLately.With(green)
	if green || !g.watched() {
		return
	}

	g.proven = g.proven || g.evidence() >= g.beyondDoubt
	if first {
		g.firstRed = true
		g.suspect = g.proven || g.surprises()
	}
}

// count keeps the runs of reds and of greens.
func (g *gauge) count(green bool) {
	if !green {
		g.Reds++
		g.Greens = 0

		return
	}

	g.Reds = 0
	g.Greens = min(g.Greens+1, greensToStartAfresh)
	g.Gap = false
}

// evidence returns the strongest case for a fall. Today's runs against the
// approved ones are a case by themselves, so no history can excuse them.
func (g *gauge) evidence() float64 {
	strongest := g.lately().evidence(g.OddByLately)
	if g.approved.Passes > 0 {
		strongest = max(strongest, g.asApproved().evidence(g.OddByApproved), g.asApproved().evidence(g.today))
	}

	return strongest
}

// surprises reports whether its reds are still more than it is apt to have.
func (g *gauge) surprises() bool {
	if g.lately().evidence(g.OddByLately) >= surprising {
		return true
	}

	// However flaky it has been lately, reds with no green are pursued as the approved runs would have it.
	allRed := g.today.Passes == 0 && g.approved.Passes > 0

	return allRed && (g.unweighable() && g.plausible() || g.asApproved().evidence(g.today) >= surprising)
}

// unweighable reports whether the evidence may be too thin or too broken ever to convict.
func (g *gauge) unweighable() bool {
	return g.Gap || g.approved.Trials > 0 && g.approved.Trials < cycle.WeighableRuns
}

// plausible reports whether reds in a row would mean something: it is not known to have them anyway.
func (g *gauge) plausible() bool {
	return g.approved.Trials < cycle.WeighableRuns || g.asApproved().logChance(cycle.Tally{Trials: longRun}) < rareAfterGap
}

// retry weighs a convicted check on its fresh runs alone: is it as it has been since it fell, or as it was before?
func (g *gauge) retry(green bool) {
	g.Fresh = g.Fresh.With(green)

	before := g.asApproved()
	if g.lately().Rate() > before.Rate() || g.approved.Passes == 0 {
		before = g.lately()
	}
	asFallen := before.logChanceFallen(g.Fallen.Plus(g.Fresh)) - before.logChanceFallen(g.Fallen)
	evidence := asFallen - before.logChance(g.Fresh)

	switch {
	case evidence >= stillFallen:
		g.Fallen = g.Fallen.Plus(g.Fresh)
		g.Fresh = cycle.Tally{}
		g.proven = true
	case evidence <= mended:
		g.forget()
		g.proven = false
	}
}

// forget drops all that speaks against the check.
func (g *gauge) forget() {
	g.history = history{Quiet: g.Quiet, Fixed: g.Fixed, Reds: g.Reds, Greens: g.Greens, Gap: g.Gap}
}

// open reports whether another run of the check is worth making.
func (g *gauge) open() bool {
	if g.Status == cycle.Convicted {
		return g.today.Trials == 1 || g.today.Trials > 1 && !g.proven
	}

	return g.suspect && !g.proven && g.surprises()
}

// close ends the cycle, and returns where the check stands in it, or "" if it is neither red nor convicted.
func (g *gauge) close(shift shiftKind) cycle.Status {
	if g.today.Trials == 0 {
		return ""
	}

	status := g.status(shift)
	switch status {
	case cycle.Convicted:
		g.convict()
	case cycle.Accused:
		g.forget()
		g.Status = cycle.Accused
	default:
		g.settle(status, shift)
	}

	return status
}

// status says where the check stands. What falls during a shift is only
// accused, so that when the shift ends a green is enough, with no re-runs.
func (g *gauge) status(shift shiftKind) cycle.Status {
	wasAccused := g.Status == cycle.Accused
	spared := shift.stopsReruns() || wasAccused && shift != noShift

	switch {
	case g.Status == cycle.Convicted:
		return cycle.Convicted
	case spared && (g.proven || wasAccused && g.firstRed || g.suspect && shift == newShift):
		return cycle.Accused
	case g.proven, !spared && g.allRedUnweighed():
		return cycle.Convicted
	case !g.suspect:
		return ""
	case !g.surprises():
		return cycle.Cleared
	case wasAccused:
		return cycle.Accused
	default:
		return cycle.Undecided
	}
}

func (g *gauge) allRedUnweighed() bool {
	return g.suspect && g.unweighable() && g.today.Passes == 0 && g.Reds >= redsUnweighed
}

func (g *gauge) convict() {
	if g.Status == cycle.Convicted {
		return
	}

	g.Status = cycle.Convicted
	g.Unweighed = !g.proven
	g.Fallen = g.OddByLately
}

// settle ends the cycle of a check that the verdict does not rest on. Runs that
// no longer speak for a fall stop counting against it, and in a quiet cycle it learns from them.
func (g *gauge) settle(status cycle.Status, shift shiftKind) {
	released := status == cycle.Cleared || g.Greens >= greensToRelease
	if g.Status == cycle.Accused && released {
		g.Status = ""
	}

	if g.approved.Passes == 0 || g.asApproved().evidence(g.OddByApproved) < 0 {
		g.OddByApproved = cycle.Tally{}
	}

	if !g.watched() || g.lately().evidence(g.OddByLately) < 0 {
		if shift == noShift {
			g.learn(g.OddByLately)
		}
		g.OddByLately = cycle.Tally{}
	}
}

func (g *gauge) learn(ordinary cycle.Tally) {
	g.Quiet = g.Quiet.Plus(ordinary)

	const seldom = 0.2
	if g.Greens == greensToStartAfresh && g.lately().Rate() < seldom {
		g.Quiet = cycle.Tally{Passes: g.Greens, Trials: g.Greens}
		g.Fixed = true
	}
}
