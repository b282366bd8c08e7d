package simulate

import (
	"math/rand/v2"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
)

// The keys are shaped like digline's: a time, and then a digest. Some digits of
// the layout's digest stand for parts of the time, so it varies between cycles.
const (
	keyLayout   = "2006-01-02T15-04-05-000000-00-00-1feb16e3091a4c7c"
	baselineKey = "2017-01-01T00-00-00-000000-00-00-1feb16e3091a4c7c"
)

// approvedAt is when every made-up baseline was approved. The first cycle is an hour later.
var approvedAt = time.Date(2017, time.January, 1, 0, 0, 0, 0, time.UTC)

// Journal plays hourly cycles and decides each under the policy.
func (s Suite) Journal(rule cycle.Rule, p cycle.Policy, cycles int, seed uint64) *cycle.Journal {
	random := rand.New(rand.NewPCG(seed, 2))
	journal := &cycle.Journal{}
	evaluator := policy.NewEvaluator(p, journal, 0)

	at := approvedAt
	for range cycles {
		at = at.Add(time.Hour)

		c, class := s.Cycle(rule, random)
		c.Key = at.Format(keyLayout)
		c.BaselineKey = baselineKey
		c.Probe = &cycle.Probe{Wall: cycle.Intact}

		decision := cycle.Decision{
			Ruling: evaluator.Evaluate(class, at),
			At:     at,
			Policy: p,
			Facts:  cycle.Pairs(class.Reds),
		}
		journal.Entries = append(journal.Entries, cycle.NewEntry(c, class, decision))
		evaluator.Advance()
	}

	return journal
}
