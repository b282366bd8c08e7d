// Package deliver takes incidents to where people are, and records a receipt
// only after a sink has the message: a duplicate is better than a miss.
package deliver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/dossier"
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
	Send(ctx context.Context, m dossier.Message) (ref, author string, err error)
}

// errUnsure marks a write that may or may not have happened. Looking again tells which.
var errUnsure = errors.New("the outcome is not known")

// looks is how often a sink is looked at again after an unsure write.
const looks = 3

// Delivery is one cycle's news, and the sinks that are owed it.
type Delivery struct {
	Sinks   []Sink
	Journal *cycle.Journal
	Entry   *cycle.Entry
	// Message has all but the notice.
	Message      dossier.Message
	ResolveAfter int
	Retry        web.RetryPolicy
	Now          func() time.Time
}

// Send brings every sink up to date. One that fails neither blocks nor repeats another.
func (d Delivery) Send(ctx context.Context) ([]cycle.Record, error) {
	return d.each(ctx, cycle.IncidentKinds, func(sink Sink, kind cycle.IncidentKind, s incident.State) *incident.Notice {
		return incident.Next(kind, sink.Name(), s, d.Journal, d.Entry, d.ResolveAfter)
	})
}

// SendUnrecorded tells every sink that this cycle's record could not be stored.
func (d Delivery) SendUnrecorded(ctx context.Context) ([]cycle.Record, error) {
	return d.each(ctx, []cycle.IncidentKind{cycle.IncidentNotRecorded}, func(_ Sink, _ cycle.IncidentKind, s incident.State) *incident.Notice {
		return incident.Unrecorded(s, d.Entry)
	})
}

type owed func(sink Sink, kind cycle.IncidentKind, s incident.State) *incident.Notice

func (d Delivery) each(ctx context.Context, kinds []cycle.IncidentKind, next owed) ([]cycle.Record, error) {
	receipts, errs := make([][]cycle.Record, len(d.Sinks)), make([]error, len(d.Sinks))
	var wg sync.WaitGroup
	for i, sink := range d.Sinks {
		wg.Go(func() { receipts[i], errs[i] = d.reconcile(ctx, sink, kinds, next) })
	}
	wg.Wait()
	return slices.Concat(receipts...), errors.Join(errs...)
}

func (d Delivery) reconcile(ctx context.Context, sink Sink, kinds []cycle.IncidentKind, next owed) (receipts []cycle.Record, err error) {
	for look := 0; ; look++ {
		standings, err := sink.States(ctx, d.Journal)
		if err != nil {
			return receipts, fmt.Errorf("delivering to %s: %w", sink.Name(), err)
		}
		var failed []cycle.IncidentKind
		for _, kind := range kinds {
			standing, takes := standings[kind]
			m := d.Message
			if m.Notice = next(sink, kind, standing); !takes || m.Notice == nil {
				continue
			}
			if ref, author, failure := sink.Send(ctx, m); failure != nil {
				failed, err = append(failed, kind), errors.Join(err, fmt.Errorf("delivering the %s to %s: %w", kind, sink.Name(), failure))
			} else {
				receipts = append(receipts, m.Receipt(sink.Name(), ref, author, d.Now()))
			}
		}
		if kinds = failed; !errors.Is(err, errUnsure) || look+1 == looks || !d.Retry.Pause(ctx, look) {
			return receipts, err
		}
	}
}
