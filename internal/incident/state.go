package incident

import (
	"slices"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// State is where one incident stands in one sink.
type State struct {
	Open bool
	// Ref is the sink's name for the incident or, when none is open, for the last one.
	Ref string
	// Key and At give the last cycle that the sink was told of.
	Key string
	At  time.Time
	// Announced lists the findings that the sink has been told of under Ref.
	Announced []string
	// Digest stands in for Announced where the receipts were lost and the sink kept it.
	Digest string
	// Only, if set, picks the escalations that the sink takes.
	Only func(*cycle.Entry) bool
}

// States returns where each kind of incident stands in a sink, according to its receipts.
func States(j *cycle.Journal, sink string) map[cycle.IncidentKind]State {
	states := map[cycle.IncidentKind]State{}
	for _, receipt := range j.Receipts {
		if receipt.Sink == sink {
			states[receipt.Incident] = states[receipt.Incident].after(receipt)
		}
	}

	return states
}

// after returns the state that one more receipt leads to.
func (s State) after(receipt cycle.Receipt) State {
	newIncident := receipt.Step == cycle.StepOpen || receipt.Ref != s.Ref
	if newIncident {
		s.Announced = nil
	}

	return State{
		Open:      receipt.Step != cycle.StepClose,
		Ref:       receipt.Ref,
		Key:       receipt.Key,
		At:        receipt.At,
		Announced: append(s.Announced, receipt.Announced...),
	}
}

// backlog is the part of the journal that a sink has yet to hear of, for one kind of incident.
type backlog struct {
	kind    cycle.IncidentKind
	sink    string
	state   State
	journal *cycle.Journal
	now     *cycle.Entry
	// settled holds the keys of the cycles that have a receipt.
	settled map[string]bool
}

func newBacklog(kind cycle.IncidentKind, sink string, s State, j *cycle.Journal, now *cycle.Entry) backlog {
	settled := settledCycles(kind, sink, j)

	// The cycle in hand always gets a notice, even if that is a quiet one.
	delete(settled, now.Key)

	return backlog{kind: kind, sink: sink, state: s, journal: j, now: now, settled: settled}
}

func settledCycles(kind cycle.IncidentKind, sink string, j *cycle.Journal) map[string]bool {
	settled := map[string]bool{}
	for _, receipt := range j.Receipts {
		if receipt.Sink != sink || receipt.Incident != kind {
			continue
		}

		settled[receipt.Key] = true
		for _, key := range receipt.Covers {
			settled[key] = true
		}
	}

	return settled
}

// owes reports whether the cycle has an escalation that was meant for the sink and has no receipt.
func (b backlog) owes(e *cycle.Entry) bool {
	if b.settled[e.Key] || !slices.Contains(e.Sinks, b.sink) || !escalates(b.kind, e) {
		return false
	}

	return b.state.Only == nil || b.state.Only(e)
}

// lastTold returns the last cycle that the sink was told of, or nil if its record was lost.
func (b backlog) lastTold() *cycle.Entry {
	i := b.journal.Index(b.state.Key)
	if i < 0 {
		return nil
	}

	return b.journal.Entries[i]
}

// cycles returns the cycles after the last one told, up to now. Before them
// comes any earlier one that is still owed, because a gap or an overlapping job
// hid it at the time.
//
// If the sink was last told of cycle 4, cycle 2 is owed and now is 6, they are 2, 5 and 6.
func (b backlog) cycles() []*cycle.Entry {
	current := b.journal.Index(b.now.Key)

	// The cycle in hand is always looked at: a clock set back must not silence it.
	start := min(b.firstUntold(), current)

	var cycles []*cycle.Entry
	for _, e := range b.journal.Entries[:start] {
		if b.owes(e) {
			cycles = append(cycles, e)
		}
	}

	return append(cycles, b.journal.Entries[start:current+1]...)
}

// firstUntold returns the position after the last cycle told. It goes by the time if that record was lost.
func (b backlog) firstUntold() int {
	if i := b.journal.Index(b.state.Key); i >= 0 {
		return i + 1
	}

	return b.journal.Until(b.state.At)
}
