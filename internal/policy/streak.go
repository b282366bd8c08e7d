package policy

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// streak counts the consecutive cycles whose verdict rested on a check that a
// clause covers. It goes by checks, so renaming the clause resets nothing.
type streak struct {
	cycles int
	// from is the position in the journal just after the cycle that ended the last streak.
	from int
	// cases are those that it rests on.
	cases map[string]bool
	// watch is the one that last added to it. Another's green says nothing about that one's drift.
	watch string
}

// Advance moves past the next entry of the journal.
func (s *Evaluator) Advance() {
	e := s.journal.Entries[s.next]
	s.next++
	if !e.Verdict.Judged() {
		return
	}
	for i, c := range s.policy.Clauses {
		if e.Unknown.AssertionIDs {
			c.AssertionIDs = nil // not recorded, so it may have been any
		}
		covered := func(r cycle.Red) bool { return Covers(c, r.Check) }
		if !s.streaks[i].extend(e, covered) && s.clears(i, e, covered) {
			s.streaks[i] = streak{from: s.next}
		}
	}
}

// clears reports whether a cycle that did not add to clause i's streak is evidence that its drift has gone.
func (s *Evaluator) clears(i int, e *cycle.Entry, covered func(cycle.Red) bool) bool {
	current := s.streaks[i]
	otherWatch := current.watch != e.Watch && current.watch != "" && e.Watch != ""
	stillRed := slices.ContainsFunc(e.Reds, covered) || e.Verdict == cycle.Draw && len(e.Reds) == 0
	unmeasured := e.Floor == cycle.FloorUnjudged || slices.ContainsFunc(e.Suspended, func(id string) bool {
		return current.cases[id] || slices.Contains(s.policy.Clauses[i].Cases, id) && s.holeIn(i) != nil
	})
	return !e.RepeatsOldJob && !otherWatch && !stillRed && !unmeasured
}

// extend counts a cycle if its verdict rested on a covered check, and reports whether it did.
func (s *streak) extend(e *cycle.Entry, covered func(cycle.Red) bool) (rested bool) {
	for _, red := range e.Reds {
		if red.Decisive && covered(red) {
			if s.cases == nil {
				s.cases = map[string]bool{}
			}
			s.cases[red.Case], rested = true, true
		}
	}
	if rested {
		s.cycles, s.watch = s.cycles+1, e.Watch
	}
	return rested
}

// holeIn returns the gap that clause i's streak reaches back to, if it does.
func (s *Evaluator) holeIn(i int) *cycle.Gap {
	return s.holeSince(s.streaks[i].from)
}

func (s *Evaluator) holeSince(from int) *cycle.Gap {
	for k := len(s.journal.Gaps) - 1; k >= 0 && s.journal.Gaps[k].After >= from; k-- {
		if hole := &s.journal.Gaps[k]; hole.Hides(s.next) {
			return hole
		}
	}
	return nil
}

// gap says why records are missing, when that is news or still bears on a streak.
func (s *Evaluator) gap() string {
	from := s.next
	for i, c := range s.policy.Clauses {
		if c.MaxCycles > 0 {
			from = min(from, s.streaks[i].from)
		}
	}
	if hole := s.holeSince(from); hole != nil {
		return hole.Why
	}
	return ""
}
