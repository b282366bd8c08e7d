package webhook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/incident"
)

// States returns where each incident that the webhook takes stands. A webhook
// cannot be asked, so the journal is all there is.
func (w *Webhook) States(_ context.Context, j *cycle.Journal) (map[cycle.IncidentKind]incident.State, error) {
	states := map[cycle.IncidentKind]incident.State{}
	for _, kind := range cycle.IncidentKinds {
		only, takes := w.filter(kind)
		if !takes {
			continue
		}

		state := w.state(kind, j)
		state.Only = only
		states[kind] = state
	}

	return states, nil
}

// Takes reports whether the webhook is told of a cycle that wakes somebody.
func (w *Webhook) Takes(e *cycle.Entry) bool {
	return slices.ContainsFunc(incident.Kinds(e), func(kind cycle.IncidentKind) bool {
		only, takes := w.filter(kind)

		return takes && (only == nil || only(e))
	})
}

// filter reports whether the webhook takes a kind of incident. If it takes only some cycles of it, only picks them.
func (w *Webhook) filter(kind cycle.IncidentKind) (only func(*cycle.Entry) bool, takes bool) {
	if len(w.Kinds) == 0 || slices.Contains(w.Kinds, kind) {
		return nil, true
	}

	// An errored case must not hide a regression from those who asked for regressions.
	hasRegression := func(e *cycle.Entry) bool { return len(e.Facts) > 0 }

	return hasRegression, kind == cycle.IncidentSystemError && slices.Contains(w.Kinds, cycle.IncidentRegression)
}

// state returns where one incident stands. With none open, its Ref is the id that the next will have.
func (w *Webhook) state(kind cycle.IncidentKind, j *cycle.Journal) incident.State {
	receipts := incident.Receipts(j, w.Name(), kind)
	state := incident.StateOf(receipts)
	if !state.Open {
		state.Ref = w.nextID(kind, receipts, j)
		state.Loss = w.lostOpening(kind, receipts, j)

		return state
	}

	// A second closing costs a program nothing, but Slack's readers would see it.
	if !w.Slack {
		state.Guesses = w.guesses(kind, state, receipts, j)
	}

	// A gap since the opening may hide a recovery, after which all that was announced is news again.
	if gaps := gapsSince(state.Receipts[0].After, j); len(gaps) > 0 {
		state.Loss = &incident.Loss{After: gaps[len(gaps)-1].After}
	}

	return state
}

// guesses returns the other ids under which the open incident may have been opened:
// by a cycle whose record is lost, or one that could not restore the journal and so knew of no earlier incident.
func (w *Webhook) guesses(
	kind cycle.IncidentKind, state incident.State, receipts []cycle.Receipt, j *cycle.Journal,
) []string {
	opening := slices.IndexFunc(receipts, func(r cycle.Receipt) bool { return r.ID == state.Receipts[0].ID })
	earlier := slices.DeleteFunc(slices.Clone(receipts[:opening]), func(r cycle.Receipt) bool {
		return r.Step != cycle.StepClose
	})

	closedAfter := 0
	if len(earlier) > 0 {
		closedAfter = earlier[len(earlier)-1].After
	}
	inDoubt := func(gap cycle.Gap) bool { return gap.After >= closedAfter && (gap.CycleLost || gap.HealedAfter > 0) }
	if !slices.ContainsFunc(j.Gaps, inDoubt) {
		return nil
	}

	ids := slices.Compact([]string{w.nextID(kind, nil, j), w.nextID(kind, earlier, j)})
	known := func(id string) bool { return id == state.Ref || slices.Contains(state.Duplicates, id) }

	return slices.DeleteFunc(ids, known)
}

// nextID names an incident after the cycle that closed the one before, or else
// after the watch. So cycles that start from the same journal agree on the id,
// and one whose receipt is lost can be worked out again.
//
// A cycle that is not recorded cannot count on any journal, so that incident always has the same id.
func (w *Webhook) nextID(kind cycle.IncidentKind, receipts []cycle.Receipt, j *cycle.Journal) string {
	if len(receipts) > 0 && kind != cycle.IncidentNotRecorded {
		return fmt.Sprintf("%s:after-%s", kind, receipts[len(receipts)-1].Key)
	}

	// Watches of one name may post to one address from different places.
	place := w.Repository
	if place == "" && len(j.Entries) > 0 {
		place = j.Entries[0].Key
	}

	return fmt.Sprintf("%s:first-%.6x", kind, sha256.Sum256([]byte(place+"\n"+w.Watch)))
}

// lostOpening returns the place of a lost cycle that may have opened an incident, or nil.
//
// Where another sink can be asked, that is taken to be so only if it has such
// an incident. Otherwise it is a guess, which these are told:
//
//	a program, with no other sink   the end of every kind of incident
//	a program, beside issues        the end of not-recorded
//	Slack, with no other sink       the end of not-recorded
func (w *Webhook) lostOpening(kind cycle.IncidentKind, receipts []cycle.Receipt, j *cycle.Journal) *incident.Loss {
	closedAfter := 0
	if len(receipts) > 0 {
		closedAfter = receipts[len(receipts)-1].After
	}

	// A job may store its cycle and be told that it did not, which leaves no gap.
	if kind == cycle.IncidentNotRecorded && w.openedElsewhere(kind, closedAfter, j) {
		return &incident.Loss{After: closedAfter, MayHaveOpened: true}
	}

	alone := len(j.Entries) > 0 && len(j.Entries[len(j.Entries)-1].Sinks) == 1
	guesses := alone && !w.Slack || kind == cycle.IncidentNotRecorded && (alone || !w.Slack)

	for _, gap := range slices.Backward(gapsSince(closedAfter, j)) {
		if gap.State == cycle.GapPermanent && (guesses && gap.CycleLost || w.openedElsewhere(kind, gap.After, j)) {
			return &incident.Loss{After: gap.After, MayHaveOpened: true}
		}
	}

	return nil
}

// openedElsewhere reports whether, after so many entries, another sink has dealt with an incident whose
// opening has no receipt.
func (w *Webhook) openedElsewhere(kind cycle.IncidentKind, after int, j *cycle.Journal) bool {
	received := map[string]bool{}
	for _, receipt := range j.Receipts {
		if receipt.Incident != kind || receipt.Sink == w.Name() || received[receipt.Ref] {
			continue
		}

		if receipt.Step != cycle.StepOpen && receipt.After > after {
			return true
		}
		received[receipt.Ref] = true
	}

	return false
}

// gapsSince returns the gaps that have not healed, from the one after so many entries on.
func gapsSince(entries int, j *cycle.Journal) []cycle.Gap {
	return slices.DeleteFunc(j.Unhealed(), func(gap cycle.Gap) bool { return gap.After < entries })
}
