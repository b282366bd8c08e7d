package policy

import (
	"slices"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// recentCycles is how many judged cycles the alert looks back over.
const recentCycles = 20

// Decide rules on a classified cycle under the policy on disk. Only the
// journal's entries that come before the cycle count.
func Decide(c *cycle.Cycle, class cycle.Classification, p cycle.Policy, j *cycle.Journal, at time.Time) cycle.Decision {
	if class.Floor == "" && class.Verdict.Escalates() && c.Policy.Digest != p.Digest {
		class.Floor = cycle.FloorPolicyMoved
	}
	before := j.Index(c.Key)
	if before < 0 {
		before = j.Until(at)
	}
	evaluator := NewEvaluator(p, j, before)
	d := cycle.Decision{
		Format: cycle.DecisionFormat, Key: c.Key, At: at.UTC(),
		Ruling: evaluator.Evaluate(class, at),
		Facts:  cycle.Pairs(class.Reds),
		Policy: cycle.Policy{Name: p.Name, Digest: p.Digest, QuietHours: p.QuietHours},
		Gap:    evaluator.gap(),
		Recent: recent(class.Reds, j.Entries[:before]),
	}
	for _, clause := range p.Clauses {
		if cycle.Name(clause.Name) == d.Clause && Expiring(clause, at) {
			d.Expires = clause.Expires
		}
	}
	return d
}

// recent counts the latest judged cycles in which each of these checks was red.
func recent(reds []cycle.Red, entries []*cycle.Entry) *cycle.Recent {
	counts := map[cycle.Check]int{}
	r := &cycle.Recent{}
	for _, e := range slices.Backward(entries) {
		if r.Cycles == recentCycles {
			break
		}
		if e.Verdict.Judged() {
			r.Cycles++
			for _, red := range e.Reds {
				counts[red.Check]++
			}
		}
	}
	for _, red := range reds {
		n := counts[red.Check]
		if red.ID != "" {
			n += counts[cycle.Check{Case: red.Case, Assertion: red.Assertion}] // the reference's lines have no ids
		}
		if n > 0 {
			r.Reds = append(r.Reds, cycle.RecentRed{Check: red.Check, Cycles: n})
		}
	}
	return r
}
