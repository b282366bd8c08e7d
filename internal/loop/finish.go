package loop

import (
	"context"
	"errors"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/deliver/issues"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/page"
)

// What is left of the 7 seconds after a signal, once a child has had its grace.
// The record gets the longer share: the next cycle can deliver from it.
const (
	lastDelivery = 2 * time.Second
	lastUpload   = 2500 * time.Millisecond
)

// afterSignal returns a context that outlasts ctx by d.
func afterSignal(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(d, cancel) })
	return lasting, func() { stop(); cancel() }
}

// finish decides, journals, renders, delivers and stores a measured cycle. No
// failure of one step keeps the others from being tried.
func (o *Operator) finish(ctx context.Context, c *cycle.Cycle, class cycle.Classification, p preflight, m memory) (Outcome, error) {
	d, unrecorded := o.decide(m, c, class, func(*cycle.Entry) time.Time { return o.Now() }, func(e *cycle.Entry) {
		e.AnswersAt = m.answersAt
		for _, sink := range p.outlets.Sinks {
			e.Sinks = append(e.Sinks, sink.Name())
		}
	})
	outcome := Outcome{Decision: d.decision, Entry: d.entry, Alert: alert.New(c, d.decision, d.entry)}
	c.Judgment = o.judge(ctx, c, d.entry, outcome.Alert)

	delivery := deliver.Delivery{
		Sinks: p.outlets.Sinks, Journal: d.journal, Entry: d.entry, ResolveAfter: o.Escalation.ResolveAfter,
		Message: alert.Message{Watch: o.ID, Alert: outcome.Alert, JobURL: o.Job.URL}, Retry: o.Delivery.Retry, Now: o.Now,
	}
	receipts, undelivered := o.deliver(ctx, delivery, p.outlets.Issues)
	if unrecorded == nil {
		unrecorded = m.file.Append(receipts...)
	}

	storing, cancel := afterSignal(ctx, lastUpload)
	defer cancel()
	files, err := o.render(c, d, outcome.Alert)
	m.err = errors.Join(unrecorded, err) // a journal that lacks this cycle must not pass for the newest
	var unwritten error
	if outcome.ArtifactID, unwritten, unrecorded = o.store(storing, files, m); unrecorded != nil {
		receipts, err := delivery.SendUnrecorded(storing)
		undelivered = errors.Join(undelivered, err)
		_ = m.file.Append(receipts...) // worth trying on a lasting disk; its failure is reported already
	}
	if p.outlets.Issues != nil {
		outcome.IssueURL = p.outlets.Issues.URL
	}

	err = errors.Join(unrecorded, unwritten, undelivered)
	if err == nil && ctx.Err() == nil && c.Verdict != cycle.Refused && p.outlets.Heartbeat != "" {
		// A ping that is lost raises the alarm by itself.
		if err := deliver.Heartbeat(ctx, p.outlets.Heartbeat, o.Delivery.Retry); err != nil {
			o.logf("%v", err)
		}
	}
	return outcome, err
}

func (o *Operator) deliver(ctx context.Context, d deliver.Delivery, issues *issues.Issues) ([]cycle.Record, error) {
	ctx, cancel := afterSignal(ctx, lastDelivery)
	defer cancel()
	receipts, err := d.Send(ctx)
	if issues == nil {
		return receipts, err
	}
	listed, unlisted := issues.ListHolds(ctx, d.Journal, o.Now())
	return append(receipts, listed...), errors.Join(err, unlisted)
}

func (o *Operator) render(c *cycle.Cycle, d decided, alert *alert.Alert) (artifact.Files, error) {
	cycleJSON, cycleErr := jsonio.Document(c)
	decisionJSON, decisionErr := jsonio.Document(d.decision)
	html, pageErr := page.History(o.ID, d.journal, history.Score(d.journal, o.Policy, d.decision.At))
	return artifact.Files{
		artifact.CycleFile: cycleJSON, artifact.DecisionFile: decisionJSON,
		artifact.AlertFile:   []byte(alert.Markdown(markdown.SummaryLimit)),
		artifact.HistoryFile: html,
	}, errors.Join(cycleErr, decisionErr, pageErr)
}

// store adds the journal and the manifest to files, writes them to the out
// folder and archives them. A full disk does not keep them from the archive.
func (o *Operator) store(ctx context.Context, files artifact.Files, m memory) (id string, unwritten, unstored error) {
	if unstored = m.err; unstored == nil {
		files[artifact.JournalFile], unstored = m.file.Bytes()
	}
	manifest := o.Job.Manifest
	manifest.Watch, manifest.CreatedAt = o.ID, o.Now()
	unstored = errors.Join(unstored, files.Seal(manifest))
	unwritten = files.Write(o.Out)
	if o.Archive != nil && unstored == nil {
		id, unstored = o.Archive.Store(ctx, files, manifest.CreatedAt)
	}
	return id, unwritten, unstored
}
