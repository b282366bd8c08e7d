// Package deliver takes incidents to where people are. It makes a receipt only
// after a sink has the message, because a duplicate is better than a miss.
//
// Each sink has a package below this one, which holds its wire format.
package deliver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver/issues"
	"github.com/operator/operator/internal/incident"
	"github.com/operator/operator/internal/web"
)

// maxAttempts is how often a message is tried while the outcome of sending it is not known.
const maxAttempts = 3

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

// owedFunc returns the notice that a sink is owed about one kind of incident, or nil.
type owedFunc func(sink Sink, kind cycle.IncidentKind, state incident.State) *incident.Notice

// Send brings every sink up to date, and returns the receipts. A sink that
// fails neither blocks another nor makes it repeat itself.
func (d Delivery) Send(ctx context.Context) ([]cycle.Record, error) {
	owed := func(sink Sink, kind cycle.IncidentKind, state incident.State) *incident.Notice {
		return incident.Next(kind, sink.Name(), state, d.Journal, d.Entry, d.ResolveAfter)
	}

	return d.toEverySink(ctx, cycle.IncidentKinds, owed)
}

// SendUnrecorded tells every sink that this cycle's record could not be stored.
func (d Delivery) SendUnrecorded(ctx context.Context) ([]cycle.Record, error) {
	owed := func(_ Sink, _ cycle.IncidentKind, state incident.State) *incident.Notice {
		return incident.Unrecorded(state, d.Entry)
	}

	return d.toEverySink(ctx, []cycle.IncidentKind{cycle.IncidentNotRecorded}, owed)
}

func (d Delivery) toEverySink(ctx context.Context, kinds []cycle.IncidentKind, owed owedFunc) ([]cycle.Record, error) {
	receipts := make([][]cycle.Record, len(d.Sinks))
	errs := make([]error, len(d.Sinks))

	var wg sync.WaitGroup
	for i, sink := range d.Sinks {
		wg.Go(func() {
			e := errand{delivery: d, sink: sink, owed: owed, pending: kinds}
			errs[i] = e.run(ctx)
			receipts[i] = e.receipts
		})
	}
	wg.Wait()

	return slices.Concat(receipts...), errors.Join(errs...)
}

// errand is a delivery to one sink.
type errand struct {
	delivery Delivery
	sink     Sink
	owed     owedFunc
	// pending lists the kinds of incident that the sink may not be up to date on.
	pending  []cycle.IncidentKind
	receipts []cycle.Record
}

// run sends what is pending. After a write whose outcome is not known it tries
// again, and since each attempt begins by asking the sink, nothing is sent twice.
func (e *errand) run(ctx context.Context) error {
	for attempt := 0; ; attempt++ {
		states, err := e.sink.States(ctx, e.delivery.Journal)
		if err != nil {
			return fmt.Errorf("delivering to %s: %w", e.sink.Name(), err)
		}

		err = e.sendPending(ctx, states)
		if !errors.Is(err, issues.ErrUnsure) || attempt+1 == maxAttempts {
			return err
		}

		inTime := e.delivery.Retry.Pause(ctx, attempt)
		if !inTime {
			return err
		}
	}
}

// sendPending sends each pending kind once, and leaves pending those that fail.
func (e *errand) sendPending(ctx context.Context, states map[cycle.IncidentKind]incident.State) error {
	var failed []cycle.IncidentKind
	var errs []error

	for _, kind := range e.pending {
		state, takes := states[kind]
		if !takes {
			continue
		}

		if err := e.send(ctx, kind, state); err != nil {
			failed = append(failed, kind)
			errs = append(errs, err)
		}
	}
	e.pending = failed

	return errors.Join(errs...)
}

// send sends the notice that is owed about one kind of incident, if any is, and keeps its receipt.
func (e *errand) send(ctx context.Context, kind cycle.IncidentKind, state incident.State) error {
	m := e.delivery.Message
	m.Notice = e.owed(e.sink, kind, state)
	if m.Notice == nil {
		return nil
	}

	ref, author, err := e.sink.Send(ctx, m)
	if err != nil {
		return fmt.Errorf("delivering the %s to %s: %w", kind, e.sink.Name(), err)
	}

	e.receipts = append(e.receipts, m.Receipt(e.sink.Name(), ref, author, e.delivery.Now()))

	return nil
}
