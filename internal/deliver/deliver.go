// Package deliver takes incidents to where people are. It makes a receipt only
// after a sink has the message, because a duplicate is better than a miss.
//
// Each sink has a package below this one, which holds its wire format.
package deliver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/incident"
	"github.com/operator/operator/internal/web"
)

// Sink is somewhere that incidents go.
type Sink interface {
	// Name keys the sink's receipts.
	Name() string
	// States corrects what the receipts say with what the sink itself knows.
	// It has a key for each kind of incident that the sink takes.
	States(ctx context.Context, j *cycle.Journal) (map[cycle.IncidentKind]incident.State, error)
	// Send acts on a message. It returns the sink's names for the incident and for its author.
	Send(ctx context.Context, m alert.Message) (ref, author string, err error)
}

// Delivery is one cycle's news, and the sinks that are owed it.
type Delivery struct {
	Sinks   []Sink
	Journal *cycle.Journal
	Entry   *cycle.Entry
	// Message has all but the notice.
	Message      alert.Message
	ResolveAfter int
	Retry        web.RetryPolicy
	Now          func() time.Time
}

// Result is what a delivery did.
type Result struct {
	Receipts []cycle.Receipt
	// Standings has each incident that is open, or that was closed just now, in each sink.
	Standings []cycle.Standing
}

func (r *Result) add(more Result) {
	r.Receipts = append(r.Receipts, more.Receipts...)
	r.Standings = append(r.Standings, more.Standings...)
}

// owedFunc returns the notice that a sink is owed, or nil, and how far the incident is from closing.
type owedFunc func(incident.Question) (*incident.Notice, incident.Progress)

// Send brings every sink up to date. A sink that fails neither blocks another nor makes it repeat itself.
func (d Delivery) Send(ctx context.Context) (Result, error) {
	result, err := d.toEverySink(ctx, cycle.IncidentKinds, incident.Next)
	if err != nil {
		return result, err
	}

	// One sink's closing can be the only trace of an incident that a lost cycle opened in another too.
	after := *d.Journal
	after.Receipts = slices.Concat(after.Receipts, result.Receipts)
	d.Journal = &after

	for _, sink := range d.Sinks {
		e := errand{delivery: d, sink: sink, owed: onlyClosing, pending: closedElsewhere(sink, result.Receipts)}
		if len(e.pending) > 0 {
			err = errors.Join(err, e.run(ctx))
			result.Receipts = append(result.Receipts, e.result.Receipts...)
		}
	}

	return result, err
}

// closedElsewhere returns the kinds of incident that the receipts close, in some other sink and not in this one.
func closedElsewhere(sink Sink, receipts []cycle.Receipt) []cycle.IncidentKind {
	var kinds []cycle.IncidentKind
	for _, closing := range receipts {
		heardHere := func(r cycle.Receipt) bool { return r.Sink == sink.Name() && r.Incident == closing.Incident }
		if closing.Step == cycle.StepClose && !slices.ContainsFunc(receipts, heardHere) {
			kinds = append(kinds, closing.Incident)
		}
	}

	return slices.Compact(kinds)
}

func onlyClosing(q incident.Question) (*incident.Notice, incident.Progress) {
	notice, progress := incident.Next(q)
	if notice != nil && notice.Step != cycle.StepClose {
		return nil, progress
	}

	return notice, progress
}

// SendEscalations sends the escalations that are owed, and closes nothing.
func (d Delivery) SendEscalations(ctx context.Context) (Result, error) {
	return d.toEverySink(ctx, cycle.IncidentKinds, neverClosing)
}

func neverClosing(q incident.Question) (*incident.Notice, incident.Progress) {
	notice, progress := incident.Next(q)
	if notice != nil && notice.Step == cycle.StepClose {
		return nil, progress
	}

	return notice, progress
}

// SendUnrecorded tells every sink that this cycle's record could not be stored.
func (d Delivery) SendUnrecorded(ctx context.Context) (Result, error) {
	return d.toEverySink(ctx, []cycle.IncidentKind{cycle.IncidentNotRecorded}, incident.Unrecorded)
}

func (d Delivery) toEverySink(ctx context.Context, kinds []cycle.IncidentKind, owed owedFunc) (Result, error) {
	errands := make([]errand, len(d.Sinks))
	errs := make([]error, len(d.Sinks))

	var wg sync.WaitGroup
	for i, sink := range d.Sinks {
		errands[i] = errand{delivery: d, sink: sink, owed: owed, pending: kinds}
		wg.Go(func() { errs[i] = errands[i].run(ctx) })
	}
	wg.Wait()

	var result Result
	for i, e := range errands {
		result.add(e.result)
		if errs[i] != nil {
			result.Standings = append(result.Standings, cycle.Standing{Sink: KindOf(e.sink), Failed: true})
		}
	}

	return result, errors.Join(errs...)
}

// KindOf returns a sink's name less its watch's, such as "issues".
func KindOf(sink Sink) string {
	kind, _, _ := strings.Cut(sink.Name(), ":")

	return kind
}
