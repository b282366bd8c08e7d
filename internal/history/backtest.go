package history

import (
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
)

// Backtest is a journal replayed under another policy. Its own Mistakes are the candidate's.
type Backtest struct {
	Cycles int `json:"cycles"`
	// Changed lists the keys of the cycles whose escalate flips.
	Changed []string `json:"changed"`
	Mistakes
	Escalated       int      `json:"escalated"`
	EscalatedBefore int      `json:"escalated_before"`
	Before          Mistakes `json:"before"`
	Changes         []Change `json:"changes"`
	// NotReplayed says what the candidate changes that the journal cannot answer for.
	NotReplayed []string `json:"not_replayed"`
}

// Change is one decision that the candidate makes differently.
type Change struct {
	Entry *cycle.Entry `json:"-"`
	Key   string       `json:"cycle_key"`
	cycle.Ruling
	Wanted cycle.Wanted `json:"wanted,omitempty"`
}

// Replay decides every journaled cycle again under the candidate. rule is the
// candidate's stopping rule, or zero if it has none.
func Replay(j *cycle.Journal, candidate cycle.Policy, rule cycle.Rule) Backtest {
	b := Backtest{Cycles: len(j.Entries), Changed: []string{}, Changes: []Change{}, NotReplayed: []string{}}
	byID := slices.ContainsFunc(candidate.Clauses, func(c cycle.Clause) bool { return len(c.AssertionIDs) > 0 })
	evaluator, wanted := policy.NewEvaluator(candidate, j, 0), j.Wanted()
	otherRule, idless := 0, 0
	for _, e := range j.Entries {
		ruling := evaluator.Evaluate(cycle.Classification{Verdict: e.Verdict, Floor: e.Floor, Reds: e.Reds, Causes: e.Causes}, e.At)
		evaluator.Advance()
		if byID && e.Unknown.AssertionIDs && e.Verdict.Regression() && ruling.Escalate {
			ruling, idless = e.Ruling, idless+1
		}
		otherRule += one(rule != cycle.Rule{} && e.Runs > 0 && !rule.Same(e.Rule))

		b.Escalated, b.EscalatedBefore = b.Escalated+one(ruling.Escalate), b.EscalatedBefore+one(e.Escalate)
		b.add(ruling.Escalate || e.Wall.Wakes(), wanted[e.Key])
		b.Before.add(e.Wakes(), wanted[e.Key])
		if ruling.Escalate != e.Escalate {
			b.Changed = append(b.Changed, e.Key)
			b.Changes = append(b.Changes, Change{Entry: e, Key: e.Key, Ruling: ruling, Wanted: wanted[e.Key]})
		}
	}
	if otherRule > 0 {
		b.NotReplayed = append(b.NotReplayed, fmt.Sprintf(
			"The candidate's stopping rule differs from that of %d of %d cycles. A rule decides which runs are made, so it cannot be replayed: the verdicts are as recorded. operator tune predicts what a rule would do.",
			otherRule, b.Cycles))
	}
	if idless > 0 {
		b.NotReplayed = append(b.NotReplayed, fmt.Sprintf(
			"The candidate selects by assertion_id, which %d of %d cycles did not record. Their decisions are kept as they were.", idless, b.Cycles))
	}
	return b
}
