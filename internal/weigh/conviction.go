package weigh

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

// basis is what a conviction rests on. It says what the check must get back to.
type basis string

const (
	// byApproved is its odd runs against the approved ones.
	byApproved basis = "approved"
	// byLately is its odd runs against how it has been lately.
	byLately basis = "lately"
	// byToday is one cycle's runs against the approved ones, which its other runs have not borne out. A green ends it.
	byToday basis = "today"
	// byReds is reds with no green, in a check that cannot be weighed.
	byReds basis = "reds"
)

const (
	// fewestReds is the least that any conviction takes.
	fewestReds = 3

	// A check with few runs behind it may have been flaky all along, and then its conviction
	// would last. With wellKnown runs that is unlikely, so it takes so much less evidence.
	wellKnown       = 15
	lessIfWellKnown = 1.75
	// lessIfAllRed is for a cycle with no green, whose conviction one green undoes.
	lessIfAllRed = 2.3
)

// The evidence, from fresh runs, that keeps a conviction and that ends it. The second
// is so strong because a check that is red half of the time must stay one incident.
var (
	stillFallen = math.Log(20)
	mended      = -math.Log(10_000)
)

// bar returns the evidence that convicts against a belief that rests on so many runs.
func (g *gauge) bar(runs int) float64 {
	if runs >= wellKnown {
		return g.beyondDoubt - lessIfWellKnown
	}

	return g.beyondDoubt
}

func (g *gauge) latelyBar() float64 { return g.bar(g.approved.Trials + g.Quiet.Trials) }

// proof returns what puts a fall beyond doubt as of the last result, or "".
func (g *gauge) proof() basis {
	switch {
	case max(g.OddByLately.Fails(), g.OddByApproved.Fails()) < fewestReds:
		return ""
	case g.odds.approved >= g.beyondDoubt:
		return byApproved
	case g.odds.lately >= g.latelyBar():
		return byLately
	case g.odds.today >= g.bar(g.approved.Trials):
		return byToday
	default:
		return ""
	}
}

// lastProof returns what convicts a check whose runs have ended with no green, or "".
func (g *gauge) lastProof() basis {
	switch {
	case g.today.Passes > 0 || g.Reds < fewestReds:
		return ""
	case g.suspect && g.unweighable():
		return byReds
	case g.odds.today >= g.beyondDoubt-lessIfAllRed:
		return byToday
	default:
		return ""
	}
}

func (g *gauge) convict(on basis) {
	g.Status = cycle.Convicted
	g.Basis = on
	g.Fallen = g.OddByLately
}

// retry weighs a convicted check on its fresh runs alone: is it as it has been since it fell, or as it was before?
func (g *gauge) retry(green bool) {
	if green && g.Basis == byToday {
		g.learn(g.OddByLately)
		g.forget()

		return
	}
	g.Fresh = g.Fresh.With(green)

	before := g.asApproved()
	if g.Basis == byLately || g.lately().Rate() > before.Rate() {
		before = g.lately()
	}
	asFallen := before.logChanceFallen(g.Fallen.Plus(g.Fresh)) - before.logChanceFallen(g.Fallen)
	evidence := asFallen - before.logChance(g.Fresh)

	switch {
	case evidence >= stillFallen:
		g.uphold()
	case evidence <= mended:
		g.forget()
	}
}

// uphold keeps a conviction through this cycle. One that rested on a single cycle may now rest on more.
func (g *gauge) uphold() {
	g.Fallen = g.Fallen.Plus(g.Fresh)
	g.Fresh = cycle.Tally{}
	g.upheld = true

	if g.Basis == byToday && g.lately().evidence(g.Fallen) >= g.latelyBar() {
		g.Basis = byLately
	}
}
