// Package incident decides what a sink is told about an incident: that it has
// opened, that it has grown, that nothing is new, or that it is over.
//
// It works from the journal, so a message that failed is owed until it has a
// receipt. With resolve_after = 2, an incident may go like this:
//
//	cycle            step   why
//	drift on a       open   no incident was open
//	drift on a       quiet  a has been announced
//	drift on a, b    grow   b is news
//	clean            -      one recovered cycle is too few
//	system error     -      it tested neither a nor b, so it does not count
//	clean            close  this is the second recovered cycle
package incident

import (
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// Next returns what the sink is owed for one kind of incident now that the
// cycle now has been journaled, or nil. An open incident closes once
// resolveAfter cycles have found its trouble gone.
func Next(
	kind cycle.IncidentKind, sink string, s State, j *cycle.Journal, now *cycle.Entry, resolveAfter int,
) *Notice {
	unsent := newBacklog(kind, sink, s, j, now)
	r := newReview(kind, s, j, now)

	for _, e := range unsent.cycles() {
		if unsent.owes(e) {
			r.addEscalation(e)
		} else {
			r.countRecovery(e)
		}
	}

	switch {
	case len(r.owed) > 0:
		return r.escalation()
	case r.resolved(resolveAfter):
		return r.closure(unsent.lastTold())
	default:
		return nil
	}
}

// review goes through the cycles that a sink has not heard of, oldest first,
// and gathers what one message must say about them.
type review struct {
	kind      cycle.IncidentKind
	state     State
	now       *cycle.Entry
	announced *announcements

	// owed lists the cycles whose escalation has no receipt.
	owed []*cycle.Entry
	// late lists those of them, other than now, that bring news.
	late []*cycle.Entry
	// news lists the findings that no receipt has.
	news []string
	// grown says that some of the news would be new to the sink's readers too.
	grown bool
	// recovered counts the cycles that found the trouble gone since it was last seen.
	recovered int
}

func newReview(kind cycle.IncidentKind, s State, j *cycle.Journal, now *cycle.Entry) *review {
	return &review{kind: kind, state: s, now: now, announced: announcedIn(s, j)}
}

// addEscalation takes in a cycle whose escalation the sink is owed.
func (r *review) addEscalation(e *cycle.Entry) {
	findings := Causes(r.kind, e)
	news := r.announced.add(findings)

	r.owed = append(r.owed, e)
	r.news = append(r.news, news...)

	// When the receipts were lost every finding looks new, but the sink's own digest shows what it has.
	sinkHasThem := r.state.Open && r.state.Digest == digestOfAll(findings)
	if len(news) == 0 || sinkHasThem {
		return
	}

	r.grown = true
	if e.Key != r.now.Key {
		r.late = append(r.late, e)
	}
}

// countRecovery takes in any other cycle. One that did not test the trouble leaves the count as it is.
func (r *review) countRecovery(e *cycle.Entry) {
	found := weigh(r.kind, e, r.announced)

	switch {
	case found == present || escalates(r.kind, e):
		r.recovered = 0
	case found == absent:
		r.recovered++
	}
}

// resolved reports whether enough cycles, now among them, have found an open incident's trouble gone.
func (r *review) resolved(resolveAfter int) bool {
	return r.state.Open && r.recovered >= resolveAfter && weigh(r.kind, r.now, r.announced) == absent
}

// escalation returns one notice, about the latest owed cycle, that settles all of them.
func (r *review) escalation() *Notice {
	last := len(r.owed) - 1

	var covers []string
	for _, earlier := range r.owed[:last] {
		covers = append(covers, earlier.Key)
	}

	return &Notice{
		Kind:   r.kind,
		Step:   r.escalationStep(),
		Ref:    r.state.Ref,
		Entry:  r.owed[last],
		Late:   r.late,
		Covers: covers,
		News:   slices.Sorted(slices.Values(r.news)),
		Digest: digestOfAll(Causes(r.kind, r.owed[last])),
	}
}

func (r *review) escalationStep() cycle.Step {
	switch {
	case !r.state.Open:
		return cycle.StepOpen
	case r.grown:
		return cycle.StepGrow
	default:
		return cycle.StepQuiet
	}
}

// closure returns the notice that ends the incident. told may be nil.
func (r *review) closure(told *cycle.Entry) *Notice {
	baselineChanged := told != nil && told.BaselineKey != r.now.BaselineKey

	return &Notice{
		Kind:     r.kind,
		Step:     cycle.StepClose,
		Ref:      r.state.Ref,
		Entry:    r.now,
		Told:     told,
		Accepted: r.kind == cycle.IncidentRegression && baselineChanged,
	}
}

// digestOfAll identifies a sorted list of findings.
func digestOfAll(findings []string) string { return digest(strings.Join(findings, " ")) }
