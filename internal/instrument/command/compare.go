package command

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// rounding keeps a fall of exactly the tolerance, such as 0.9 to 0.85, inside it.
const rounding = 1e-9

// compare fills in a reading from a run's results.
func (s *Suite) compare(now *Results, r *cycle.Reading) {
	asked, canaries := set(r.Asked), set(s.Canaries)
	move := func(id cycle.CheckKey, kind cycle.MoveKind, before, after *float64) {
		r.Moves = append(r.Moves, cycle.Move{Check: cycle.Check{Case: id.Case, Assertion: id.Assertion}, Kind: kind, Before: before, After: after})
		r.CanaryMoved = r.CanaryMoved || canaries[id.Case] && (kind == cycle.Regressed || kind == cycle.Improved)
	}
	for id, before := range s.baseline.checks {
		if len(asked) > 0 && !asked[id.Case] {
			continue
		}
		switch after, found := now.checks[id]; {
		case now.checks[cycle.CheckKey{Case: id.Case}].errored, after.errored:
			move(id, cycle.Errored, before.value(), nil)
		case !found:
			move(id, cycle.Missing, before.value(), nil)
		default:
			if kind := s.judge(before, after); kind != "" {
				move(id, kind, before.value(), after.value())
			}
		}
	}
	for id, after := range now.checks {
		if _, known := s.baseline.checks[id]; known || id.Assertion == "" && s.baseline.cases[id.Case] {
			continue
		}
		if after.errored {
			move(id, cycle.Errored, nil, nil)
		} else {
			move(id, cycle.New, nil, after.value())
		}
	}
	slices.SortFunc(r.Moves, func(a, b cycle.Move) int { return a.Compare(b.Check) })
}

// judge says how a check moved, or returns "" if it did not.
func (s *Suite) judge(before, after result) cycle.MoveKind {
	var rise float64
	if before.score != nil && after.score != nil {
		rise = *after.score - *before.score
	}
	switch {
	case before.pass && !after.pass, -rise > s.Tolerance+rounding:
		return cycle.Regressed
	case before.score != nil && after.score == nil:
		return cycle.Missing // a fall would go unseen
	case after.pass && !before.pass, rise > s.Tolerance+rounding:
		return cycle.Improved
	case rise != 0:
		return cycle.Unchanged
	}
	return ""
}

func set(ids []string) map[string]bool {
	s := make(map[string]bool, len(ids))
	for _, id := range ids {
		s[id] = true
	}
	return s
}
