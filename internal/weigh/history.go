package weigh

import "github.com/operator/operator/internal/cycle"

const (
	// longOdd is how many odd runs, with no conviction, show that this is how a check is now.
	longOdd = 56
	// greensToStartAfresh is how many greens in a row show that a check which seldom passed has been fixed.
	greensToStartAfresh = 10
	seldom              = 0.2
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
	Status cycle.Status `json:"status,omitempty"`
	// Basis is what convicted it. Fallen has the runs that did so or have kept it so, and Fresh those since.
	Basis  basis       `json:"basis,omitempty"`
	Fallen cycle.Tally `json:"fallen,omitzero"`
	Fresh  cycle.Tally `json:"fresh,omitzero"`

	// Aside has the runs since approval that are in neither Quiet nor OddByLately. It is only for people to read.
	Aside cycle.Tally `json:"aside,omitzero"`
}

// since returns every run since approval, whether or not it is still evidence.
func (h *history) since() cycle.Tally { return h.Quiet.Plus(h.OddByLately).Plus(h.Aside) }

// count keeps the runs of reds and of greens.
func (h *history) count(green bool) {
	if !green {
		h.Reds++
		h.Greens = 0

		return
	}

	h.Reds = 0
	h.Greens = min(h.Greens+1, greensToStartAfresh)
	h.Gap = false
}

// forget drops all that speaks against the check.
func (h *history) forget() {
	*h = history{Quiet: h.Quiet, Fixed: h.Fixed, Reds: h.Reds, Greens: h.Greens, Gap: h.Gap}
}

// letGo stops holding against the check the runs that no longer speak for a fall. In a quiet cycle it learns from them.
func (g *gauge) letGo(quiet bool) {
	if g.odds.approved < 0 {
		g.OddByApproved = cycle.Tally{}
	}

	if g.odds.lately >= 0 && g.OddByLately.Trials < longOdd {
		return
	}
	if quiet {
		g.learn(g.OddByLately)
	}
	g.OddByLately = cycle.Tally{}
}

func (g *gauge) learn(ordinary cycle.Tally) {
	g.Quiet = g.Quiet.Plus(ordinary)

	if g.Greens == greensToStartAfresh && g.lately().Rate() < seldom {
		g.Quiet = cycle.Tally{Passes: g.Greens, Trials: g.Greens}
		g.Fixed = true
	}
}

// carriedOn returns the history for the next cycle, with each run that the evidence has let go of set aside.
func (g *gauge) carriedOn() history {
	all := g.before.Plus(g.today)
	held := g.Quiet.Plus(g.OddByLately)

	h := g.history
	h.Aside = cycle.Tally{Passes: all.Passes - held.Passes, Trials: all.Trials - held.Trials}

	return h
}
