// Package incident is the life of an incident in any sink: open, grow, stay
// quiet or close. It works from the journal, so a message that failed is owed
// until it has a receipt.
package incident

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// State is where one incident stands in one sink.
type State struct {
	Open bool
	// Ref is the sink's name for the incident or, when none is open, for the last one.
	Ref string
	// Key and At give the last cycle that the sink was told of.
	Key       string
	At        time.Time
	Announced []string
	// Digest stands in for Announced where the receipts were lost and the sink kept it.
	Digest string
	// Only, if set, picks the escalations that the sink takes.
	Only func(*cycle.Entry) bool
}

// States reads a sink's receipts.
func States(j *cycle.Journal, sink string) map[cycle.IncidentKind]State {
	standings := map[cycle.IncidentKind]State{}
	for _, r := range j.Receipts {
		if r.Sink != sink {
			continue
		}
		s := standings[r.Incident]
		if r.Step == cycle.StepOpen || r.Ref != s.Ref {
			s.Announced = nil
		}
		standings[r.Incident] = State{
			Open: r.Step != cycle.StepClose, Ref: r.Ref, Key: r.Key, At: r.At, Announced: append(s.Announced, r.Announced...),
		}
	}
	return standings
}

// Notice is one message that a sink is owed.
type Notice struct {
	Kind cycle.IncidentKind
	Step cycle.Step
	// Ref is the incident to act on. For Open it is the one before, to link to.
	Ref string
	// Entry is the cycle that the message is about.
	Entry *cycle.Entry
	// Late lists earlier cycles whose escalation never reached the sink.
	Late []*cycle.Entry
	// Covers lists the other cycles whose escalation this message settles, late or repeated.
	Covers []string
	// News lists the causes that the receipts do not have yet.
	News []string
	// Digest identifies Entry's causes.
	Digest string
	// Told is the last cycle that the sink heard of, for a Close. It is nil if that record was lost.
	Told *cycle.Entry
	// Accepted says that a new baseline, not a recovery, ends the incident.
	Accepted bool
}

// Next returns what the sink is owed for one kind of incident now that the
// cycle now has been journaled, or nil.
func Next(kind cycle.IncidentKind, sink string, s State, j *cycle.Journal, now *cycle.Entry, resolveAfter int) *Notice {
	announced := map[string]bool{}
	if s.Open {
		for _, cause := range s.Announced {
			announced[cause] = true
		}
	}
	owed := s.owed(kind, sink, j, now)
	told, since := s.since(j, now, owed)
	n := &Notice{Kind: kind, Step: cycle.StepQuiet, Ref: s.Ref}
	news := map[string]bool{}
	recovered := 0
	for _, e := range since {
		causes := Causes(kind, e)
		if owed(e) {
			if n.Entry != nil {
				n.Covers = append(n.Covers, n.Entry.Key)
			}
			n.Entry, n.Digest = e, digest(strings.Join(causes, " "))
			causes = slices.DeleteFunc(causes, func(cause string) bool { return announced[cause] })
			for _, cause := range causes {
				announced[cause], news[cause] = true, true
			}
			if len(causes) > 0 && (!s.Open || n.Digest != s.Digest) {
				n.Step = cycle.StepGrow
				if e.Key != now.Key {
					n.Late = append(n.Late, e)
				}
			}
		} else if found := weigh(kind, e, announced); len(causes) > 0 || found == present {
			recovered = 0
		} else if found == absent {
			recovered++
		}
	}
	n.News = slices.Sorted(maps.Keys(news))

	switch {
	case n.Entry != nil && !s.Open:
		n.Step = cycle.StepOpen
	case n.Entry != nil:
	case s.Open && recovered >= resolveAfter && weigh(kind, now, announced) == absent:
		n.Step, n.Entry, n.Told = cycle.StepClose, now, told
		n.Accepted = kind == cycle.IncidentRegression && told != nil && told.BaselineKey != now.BaselineKey
	default:
		return nil
	}
	return n
}

// owed returns the test for an escalation that was meant for the sink and has no receipt.
func (s State) owed(kind cycle.IncidentKind, sink string, j *cycle.Journal, now *cycle.Entry) func(*cycle.Entry) bool {
	received := map[string]bool{}
	for _, r := range j.Receipts {
		if r.Sink == sink && r.Incident == kind {
			received[r.Key] = true
			for _, key := range r.Covers {
				received[key] = true
			}
		}
	}
	delete(received, now.Key)
	return func(e *cycle.Entry) bool {
		return !received[e.Key] && slices.Contains(e.Sinks, sink) && len(Causes(kind, e)) > 0 && (s.Only == nil || s.Only(e))
	}
}

// since splits the journal at the last cycle that the sink was told of, which is
// nil if its record was lost. It returns those after it up to now, and before
// them any that is still owed, as one that a gap or an overlap hid may be.
func (s State) since(j *cycle.Journal, now *cycle.Entry, owed func(*cycle.Entry) bool) (told *cycle.Entry, after []*cycle.Entry) {
	end := j.Index(now.Key) + 1
	start := j.Until(s.At)
	if i := j.Index(s.Key); i >= 0 {
		told, start = j.Entries[i], i+1
	}
	// The cycle in hand is always looked at: a clock set back must not silence it.
	start = min(start, end-1)
	for _, e := range j.Entries[:start] {
		if owed(e) {
			after = append(after, e)
		}
	}
	return told, append(after, j.Entries[start:end]...)
}

// Unrecorded returns the notice for a cycle whose record could not be stored.
// No later cycle will know of it, so it does not wait for the journal.
func Unrecorded(s State, now *cycle.Entry) *Notice {
	n := &Notice{Kind: cycle.IncidentNotRecorded, Step: cycle.StepOpen, Ref: s.Ref, Entry: now}
	if s.Open {
		n.Step = cycle.StepQuiet
	}
	return n
}

// Receipt returns the record that the sink has the notice, under the name ref.
func (n *Notice) Receipt(sink, ref, author string, at time.Time) cycle.Receipt {
	return cycle.Receipt{
		Head: cycle.NewHead(cycle.KindReceipt, strings.Join([]string{sink, string(n.Kind), string(n.Step), ref, n.Entry.Key, at.Format(time.RFC3339Nano)}, ":")),
		At:   at, Sink: sink, Incident: n.Kind, Step: n.Step, Key: n.Entry.Key, Ref: ref, Author: author, Announced: n.News, Covers: n.Covers,
	}
}
