package loop

import (
	"context"
	"errors"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/records"
)

// askModel gets the judgment. It comes after the decision has been journaled, so it can change nothing.
func (o *Operator) askModel(ctx context.Context, e *cycle.Entry, shown *alert.Alert) *cycle.Judgment {
	switch {
	case e.Verdict == cycle.Clean && !e.Wakes():
		return &cycle.Judgment{Absent: "A clean cycle asks no model."}
	case e.Verdict == cycle.Refused:
		return &cycle.Judgment{Absent: "A refused cycle spends nothing."}
	case ctx.Err() != nil:
		return &cycle.Judgment{Absent: "The cycle was interrupted."}
	default:
		return o.Model.Ask(ctx, shown.Evidence)
	}
}

func sinkNames(outlets deliver.Outlets) []string {
	var names []string
	for _, sink := range outlets.Sinks {
		names = append(names, sink.Name())
	}

	return names
}

// notifier tells the sinks of one cycle, and journals their receipts.
type notifier struct {
	outlets  deliver.Outlets
	delivery deliver.Delivery
	keeper   *records.Keeper
}

func (o *Operator) newNotifier(
	outlets deliver.Outlets, keeper *records.Keeper, d decided, shown *alert.Alert,
) notifier {
	delivery := deliver.Delivery{
		Sinks:        outlets.Reached(),
		Journal:      d.journal,
		Entry:        d.entry,
		Message:      alert.Message{Watch: o.Watch.ID, Alert: shown, JobURL: o.Job.URL},
		ResolveAfter: o.Watch.Config.Escalation.ResolveAfter,
		Retry:        o.Delivery.Retry,
		Now:          o.Now,
	}

	return notifier{outlets: outlets, delivery: delivery, keeper: keeper}
}

// notify brings each sink up to date, and then the list of unanswered holds. It returns where the incidents stand.
func (n notifier) notify(ctx context.Context) ([]cycle.Standing, error) {
	ctx, cancel := afterSignal(ctx, lastDelivery)
	defer cancel()

	sent, undelivered := n.delivery.Send(ctx)
	keep(n.keeper, sent.Receipts)
	if n.outlets.Issues == nil {
		return sent.Standings, undelivered
	}

	listed, unlisted := n.outlets.Issues.ListHolds(ctx, n.delivery.Journal, n.delivery.Now())
	keep(n.keeper, listed)

	return sent.Standings, errors.Join(undelivered, unlisted)
}

// notifyUnrecorded tells each sink that this cycle's record could not be stored.
func (n notifier) notifyUnrecorded(ctx context.Context) error {
	sent, err := n.delivery.SendUnrecorded(ctx)
	keep(n.keeper, sent.Receipts)

	return err
}

// deadCycle is a cycle that left no record, as a later one has journaled it.
type deadCycle struct {
	cycle *cycle.Cycle
	decided
}

// notifyDead sends the escalations that are owed up to a dead cycle, while the suite runs. Their
// receipts keep this cycle's own delivery from repeating them, and it tries again those that fail.
func (o *Operator) notifyDead(ctx context.Context, keeper *records.Keeper, outlets deliver.Outlets, dead deadCycle) {
	endTurn := takeTurn(ctx, keeper)
	defer endTurn()

	// The cycle whose turn it was may have sent them.
	journal, err := keeper.Journal()
	if err != nil {
		return
	}
	dead.journal = journal

	ctx, cancel := afterSignal(ctx, time.Second)
	defer cancel()

	n := o.newNotifier(outlets, keeper, dead.decided, alert.New(dead.cycle, dead.decision, dead.entry))
	sent, err := n.delivery.SendEscalations(ctx)
	keep(keeper, sent.Receipts)
	if err != nil {
		o.logf("telling of the unfinished cycle, which is tried again when this one ends: %v", err)
	}

	// The issue that this cycle names in its outcome must be that of its own escalation.
	if outlets.Issues != nil {
		outlets.Issues.URL = ""
	}
}

// keep journals receipts. The keeper reports a failure when the journal is to be stored.
func keep[R cycle.Record](keeper *records.Keeper, receipts []R) {
	lines := make([]cycle.Record, len(receipts))
	for i, receipt := range receipts {
		lines[i] = receipt
	}

	if len(lines) > 0 {
		_ = keeper.Append(lines...)
	}
}

// issueURL returns the address of the issue that the cycle escalated to, or "".
func (n notifier) issueURL() string {
	if n.outlets.Issues == nil {
		return ""
	}

	return n.outlets.Issues.URL
}

// heartbeat says that a cycle was recorded and delivered. A ping that is lost raises the alarm by itself.
func (o *Operator) heartbeat(ctx context.Context, outlets deliver.Outlets) {
	if outlets.Heartbeat == "" || ctx.Err() != nil {
		return
	}

	if err := deliver.Heartbeat(ctx, outlets.Heartbeat, o.Delivery.Retry); err != nil {
		o.logf("%v", err)
	}
}
