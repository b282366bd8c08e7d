package incident

import (
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// Notice is one message that a sink is owed.
type Notice struct {
	Kind cycle.IncidentKind
	Step cycle.Step
	// Ref is the incident to act on. When one is being opened it is the one before, to link to.
	Ref string
	// Entry is the cycle that the message is about.
	Entry *cycle.Entry
	// Late lists earlier cycles whose escalation never reached the sink.
	Late []*cycle.Entry
	// Covers lists the other cycles whose escalation this message settles, late or repeated.
	Covers []string
	// News lists the findings that the receipts do not have yet.
	News []string
	// Digest identifies Entry's findings.
	Digest string
	// Told is the last cycle that the sink heard of, when the incident closes. It is nil if that record was lost.
	Told *cycle.Entry
	// Accepted says that a new baseline, not a recovery, ends the incident.
	Accepted bool
}

// Unrecorded returns the notice for a cycle whose record could not be stored.
// No later cycle will know of it, so it does not wait for the journal.
func Unrecorded(s State, now *cycle.Entry) *Notice {
	step := cycle.StepOpen
	if s.Open {
		step = cycle.StepQuiet
	}

	return &Notice{Kind: cycle.IncidentNotRecorded, Step: step, Ref: s.Ref, Entry: now}
}

// Receipt returns the record that the sink has the notice, under the name ref.
func (n *Notice) Receipt(sink, ref, author string, at time.Time) cycle.Receipt {
	name := []string{sink, string(n.Kind), string(n.Step), ref, n.Entry.Key, at.Format(time.RFC3339Nano)}

	return cycle.Receipt{
		Head:      cycle.NewHead(cycle.KindReceipt, strings.Join(name, ":")),
		At:        at,
		Sink:      sink,
		Incident:  n.Kind,
		Step:      n.Step,
		Key:       n.Entry.Key,
		Covers:    n.Covers,
		Ref:       ref,
		Author:    author,
		Announced: n.News,
	}
}
