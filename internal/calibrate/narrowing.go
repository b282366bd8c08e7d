package calibrate

import (
	"slices"

	"github.com/operator/operator/internal/proposal"
)

// wantsProbe reports whether to ask for a single case now. That comes right after the
// first run, so that a command that runs every case all the same has made the second.
func (m *measuring) wantsProbe() bool {
	untried := m.request.whole() && m.narrowing == proposal.Untried && !m.probed
	if !untried || len(m.runs) != 1 || m.size.Cases < 2 {
		return false
	}

	return m.affords(max(m.size.Calls(), m.stillNeeds()+m.size.CallsPerCase))
}

// ranWhole learns from a narrowed run whether the suite narrows, and reports whether it ran every case all the same.
func (m *measuring) ranWhole(r run, found proposal.Inventory) bool {
	lacksOne := slices.ContainsFunc(r.Asked, func(id string) bool { return found[id] == nil })

	switch {
	case m.subject.digline != nil:
	case r.Overran && len(found.Cases()) >= m.size.Cases:
		m.cannotNarrow("The command ignores OPERATOR_CASES")

		return true
	case lacksOne:
		m.cannotNarrow("The command left out a case that OPERATOR_CASES named")
	case m.narrowing == proposal.Untried:
		m.narrowing = proposal.Narrows
	}

	return false
}

func (m *measuring) cannotNarrow(why string) {
	m.narrowing = proposal.CannotNarrow
	m.whyWhole = why
	m.survey.CannotNarrow()
}
