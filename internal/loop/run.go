package loop

import (
	"context"
	"errors"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
)

// Outcome is a finished cycle.
type Outcome struct {
	Decision cycle.Decision
	Entry    *cycle.Entry
	Alert    *alert.Alert
	// IssueURL and ArtifactID are empty where there is none.
	IssueURL, ArtifactID string
}

// Run is one whole cycle. It always has an outcome; the error says what could
// not be recorded or delivered, or that the cycle was interrupted.
func (o *Operator) Run(ctx context.Context) (Outcome, error) {
	started := o.Now()
	commit := inBackground(func() string { return o.commit(ctx) })

	// The MCP server's start is the longest wait that the operator adds, so it overlaps with planning.
	probes := o.newProbes(ctx)
	defer probes.cancel()
	plan := o.plan(ctx, commit, probes.startPromote)

	heading := o.heading(plan, started)
	unwritable := o.markUnfinished(heading)
	recalled := inBackground(func() past { return o.recall(ctx, plan, started) })

	measured := o.measure(ctx, plan, probes)
	walls := o.inspectWalls(ctx, plan, probes, unwritable == nil)

	heading.Commit = commit()
	past := recalled()
	c, class := o.conclude(heading, measured, walls, past)

	outcome, err := o.finish(ctx, concluded{cycle: c, class: class, observed: measured.first}, plan, past)
	if ctx.Err() != nil {
		err = errors.Join(errors.New("interrupted"), err)
	}

	return outcome, err
}
