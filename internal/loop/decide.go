package loop

import (
	"cmp"
	"context"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/records"
	"github.com/operator/operator/internal/triage"
)

// question is a cycle that awaits its decision.
type question struct {
	cycle *cycle.Cycle
	class cycle.Classification
	at    time.Time
	// asJournaled says to decide a cycle that is in the journal already as of that time, and not of at.
	asJournaled bool

	// sinks and answersAt go into the entry.
	sinks     []string
	answersAt time.Time
}

// decided is a cycle's decision, and the journal that now holds it.
type decided struct {
	decision cycle.Decision
	entry    *cycle.Entry
	journal  *cycle.Journal
	// earlier is the cycle's entry if it had been decided before. That one stands.
	earlier *cycle.Entry
}

// decide applies the policy and journals the decision, under one lock. If the
// journal fails, it still returns a decision, taken as if the past were unknown.
func (o *Operator) decide(keeper *records.Keeper, q question) (decided, error) {
	var d decided
	journal, err := keeper.Decide(q.at, func(j *cycle.Journal) *cycle.Entry {
		d = o.applyPolicy(j, q)
		return d.entry
	})
	d.journal = journal

	return d, err
}

func (o *Operator) applyPolicy(j *cycle.Journal, q question) decided {
	var d decided
	if i := j.Index(q.cycle.Key); i >= 0 {
		d.earlier = j.Entries[i]
	}
	if d.earlier != nil && q.asJournaled {
		q.at = d.earlier.At
	}

	d.decision = policy.Decide(q.cycle, q.class, o.Watch.Config.Policy, j, q.at)
	d.decision.Missed = o.missedCycles(j, cmp.Or(q.cycle.StartedAt, q.at), q.at)

	d.entry = cycle.NewEntry(q.cycle, q.class, d.decision)
	d.entry.Sinks = q.sinks
	d.entry.AnswersAt = q.answersAt

	return d
}

// missedCycles counts the scheduled cycles between the last one on record and this one.
func (o *Operator) missedCycles(j *cycle.Journal, started, decidedAt time.Time) int {
	before := j.Until(decidedAt.Add(-time.Nanosecond))
	if before == 0 {
		return 0
	}

	return o.Watch.Config.Cadence.Missed(j.Entries[before-1].At, started)
}

// Decide decides a recorded cycle and journals it once. A cycle that is in the
// journal already is decided as of that time, unless the clock was fixed.
func (o *Operator) Decide(ctx context.Context, c *cycle.Cycle, clockFixed bool) (cycle.Decision, *cycle.Entry, error) {
	q := question{cycle: c, class: triage.Classify(c), at: o.Now(), asJournaled: !clockFixed}
	keeper := records.Open(ctx, o.Watch.Journal(c.Tenant), o.Records, q.at)

	d, err := o.decide(keeper, q)
	if d.earlier != nil {
		o.logf("this cycle was journaled at %s, with escalate = %t, and that record stands",
			d.earlier.At.Format(time.RFC3339), d.earlier.Escalate)
	}

	return d.decision, d.entry, err
}
