package loop

import (
	"context"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

// Decide decides a recorded cycle and journals it once. A cycle that is in the
// journal already is decided as of that time, unless the clock was fixed.
func (o *Operator) Decide(ctx context.Context, c *cycle.Cycle, clockFixed bool) (cycle.Decision, error) {
	now := o.Now()
	at := func(earlier *cycle.Entry) time.Time {
		if earlier != nil && !clockFixed {
			return earlier.At
		}
		return now
	}
	d, err := o.decide(o.remember(ctx, c.Tenant, nil, now), c, triage.Classify(c), at, func(*cycle.Entry) {})
	if d.earlier != nil {
		o.logf("this cycle was journaled at %s, with escalate = %t, and that record stands", d.earlier.At.Format(time.RFC3339), d.earlier.Escalate)
	}
	return d.decision, err
}
