package loop

import (
	"cmp"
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
	plan := o.plan(ctx, probes.startPromote)

	heading := o.heading(plan, started)
	unwritable := o.markUnfinished(heading)
	recalled := inBackground(func() past { return o.recall(ctx, plan, started) })

	measured := o.measure(ctx, plan, probes)
	walls := o.inspectWalls(ctx, plan, probes, unwritable == nil)

	heading.Commit = commit()
	past := recalled()
	c, class := o.conclude(heading, measured, walls, past)

	outcome, err := o.finish(ctx, c, class, plan, past)
	if ctx.Err() != nil {
		err = errors.Join(errors.New("interrupted"), err)
	}

	return outcome, err
}

// finish takes a cycle from its verdict to people. The order is that of the
// writes: the journal, the sinks, their receipts, the files, the heartbeat. No
// failure of one keeps the others from being tried.
func (o *Operator) finish(
	ctx context.Context, c *cycle.Cycle, class cycle.Classification, plan plan, past past,
) (Outcome, error) {
	decided, unjournaled := o.decide(past.keeper, question{
		cycle:     c,
		class:     class,
		at:        o.Now(),
		sinks:     sinkNames(plan.outlets),
		answersAt: past.answersAt,
	})

	shown := alert.New(c, decided.decision, decided.entry)
	c.Judgment = o.askModel(ctx, decided.entry, shown)

	notifier := o.newNotifier(plan.outlets, past.keeper, decided, shown)
	undelivered := notifier.notify(ctx)

	storing, cancel := afterSignal(ctx, lastUpload)
	defer cancel()
	published := o.publishCycle(storing, past.keeper, c, decided, shown)

	// A journal that failed keeps the files from being stored too, and is the better explanation.
	unrecorded := cmp.Or(unjournaled, published.unstored)
	if unrecorded != nil {
		undelivered = errors.Join(undelivered, notifier.notifyUnrecorded(storing))
	}

	err := errors.Join(unrecorded, published.unwritten, undelivered)
	if err == nil && c.Verdict != cycle.Refused {
		o.heartbeat(ctx, plan.outlets)
	}

	return Outcome{
		Decision:   decided.decision,
		Entry:      decided.entry,
		Alert:      shown,
		IssueURL:   notifier.issueURL(),
		ArtifactID: published.id,
	}, err
}
