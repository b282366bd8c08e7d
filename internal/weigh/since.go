package weigh

import "github.com/operator/operator/internal/cycle"

// since returns every run since approval, whether or not it is still evidence.
func (h history) since() cycle.Tally { return h.Quiet.Plus(h.OddByLately).Plus(h.Aside) }

// carriedOn returns the history for the next cycle, with each run that the evidence has let go of set aside.
func (g *gauge) carriedOn() history {
	all := g.before.Plus(g.today)
	held := g.Quiet.Plus(g.OddByLately)

	h := g.history
	h.Aside = cycle.Tally{Passes: all.Passes - held.Passes, Trials: all.Trials - held.Trials}

	return h
}
