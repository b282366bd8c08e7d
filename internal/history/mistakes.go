package history

import "github.com/operator/operator/internal/cycle"

// Mistakes counts the decisions that a person disagreed with, each beside the
// number of its kind that were answered yes or no.
//
//	decision  wanted to be woken?  counts as
//	woke      yes                  an answered wake
//	woke      no                   an answered wake, and a false one
//	quiet     no                   an answered quiet
//	quiet     yes                  an answered quiet, and a missed wake
//	either    unsure, or unasked   nothing
type Mistakes struct {
	FalseWakes    int `json:"false_wakes"`
	AnsweredWakes int `json:"answered_wakes"`
	MissedWakes   int `json:"missed_wakes"`
	AnsweredQuiet int `json:"answered_quiet"`
}

func (m *Mistakes) add(woke bool, wanted cycle.Wanted) {
	switch {
	case woke && wanted == cycle.Yes:
		m.AnsweredWakes++
	case woke && wanted == cycle.No:
		m.AnsweredWakes++
		m.FalseWakes++
	case wanted == cycle.No:
		m.AnsweredQuiet++
	case wanted == cycle.Yes:
		m.AnsweredQuiet++
		m.MissedWakes++
	}
}
