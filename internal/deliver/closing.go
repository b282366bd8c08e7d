package deliver

import (
	"context"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/incident"
)

// Reached returns every sink that the cycle may write to: its own, and those that it may only tell of a refusal's end.
func (o *Outlets) Reached() []Sink { return slices.Concat(o.Sinks, o.closing) }

// closingSink is a sink in a dry run. A broken config's refusal is sent when
// nobody can tell that the watch is a dry run, and must not stay open once the
// mended config says so. A dry run's cycles owe a sink nothing, so it hears only the end.
type closingSink struct{ Sink }

func closingOnly(sinks []Sink) []Sink {
	closing := make([]Sink, len(sinks))
	for i, sink := range sinks {
		closing[i] = closingSink{sink}
	}

	return closing
}

// States asks the sink nothing unless its receipts show an open refusal.
func (s closingSink) States(ctx context.Context, j *cycle.Journal) (map[cycle.IncidentKind]incident.State, error) {
	states := map[cycle.IncidentKind]incident.State{}
	if !incident.StateOf(incident.Receipts(j, s.Name(), cycle.IncidentRefusal)).Open {
		return states, nil
	}

	all, err := s.Sink.States(ctx, j)
	if refusal := all[cycle.IncidentRefusal]; refusal.Open {
		states[cycle.IncidentRefusal] = refusal
	}

	return states, err
}
