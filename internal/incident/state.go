package incident

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// State is where one incident stands in one sink.
type State struct {
	Open bool
	// Ref is the sink's name for the incident or, when none is open, what it
	// needs in order to open one: the last issue's number, or the next webhook event's id.
	Ref string
	// Receipts are those of the open incident. It has none if they were lost.
	Receipts []cycle.Receipt
	// Duplicates are the sink's other names for it, made by cycles that did not see each other.
	Duplicates []string
	// Guesses are names under which a cycle that has no receipt may have opened it too.
	Guesses []string

	// Loss is nil unless the sink may have been told something that has no receipt.
	Loss *Loss
	// Only, if set, picks the escalations that the sink takes.
	Only func(*cycle.Entry) bool
}

// Loss is a place in the journal where cycles that may have written to a sink are missing.
type Loss struct {
	// After is the number of entries that come before it.
	After int
	// Digest identifies the findings that the sink was last told of, where it keeps that.
	Digest string
	// MayHaveOpened says that no incident is known to be open, and that a missing cycle may have opened one as Ref.
	MayHaveOpened bool
}

// Receipts returns a sink's receipts for one kind of incident.
func Receipts(j *cycle.Journal, sink string, kind cycle.IncidentKind) []cycle.Receipt {
	var receipts []cycle.Receipt
	for _, receipt := range j.Receipts {
		if receipt.Sink == sink && receipt.Incident == kind {
			receipts = append(receipts, receipt)
		}
	}

	return receipts
}

// StateOf returns the state that some receipts, of one sink and kind, add up to.
func StateOf(receipts []cycle.Receipt) State {
	if len(receipts) == 0 {
		return State{}
	}

	// open has the refs that are not closed, the one most lately written to last.
	var open []string
	for _, receipt := range receipts {
		open = slices.DeleteFunc(open, func(ref string) bool { return ref == receipt.Ref })
		if receipt.Step != cycle.StepClose {
			open = append(open, receipt.Ref)
		}
	}

	if len(open) == 0 {
		return State{Ref: receipts[len(receipts)-1].Ref}
	}

	last := len(open) - 1
	state := OpenAs(open[last], receipts)
	state.Duplicates = open[:last]

	return state
}

// OpenAs returns the state of an incident that is known to be open under a name.
func OpenAs(ref string, receipts []cycle.Receipt) State {
	state := State{Open: true, Ref: ref}
	for _, receipt := range receipts {
		switch {
		case receipt.Ref != ref:
		case receipt.Step == cycle.StepClose:
			state.Receipts = nil
		default:
			state.Receipts = append(state.Receipts, receipt)
		}
	}

	return state
}
