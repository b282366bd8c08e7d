// Package policy decides whether a verdict wakes somebody, citing the clause
// that holds it or the floor that forbids a hold.
package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
)

var floorReasons = map[cycle.Floor]string{
	cycle.FloorCanary:      "A canary moved, and no clause can hold that.",
	cycle.FloorUnjudged:    "The suite was not judged in full, and no clause can hold that.",
	cycle.FloorPolicyMoved: "The policy on disk is not the one that this cycle ran under, so no clause was consulted.",
}

// Evaluator applies one policy to a journal's cycles, in order. Live decisions and
// backtests both go through it.
type Evaluator struct {
	policy  cycle.Policy
	journal *cycle.Journal
	quiet   func(time.Time) bool
	streaks []streak
	// next is the position in the journal of the cycle to be ruled on.
	next int
}

// NewEvaluator returns a evaluator that has seen the journal's first n entries.
func NewEvaluator(p cycle.Policy, j *cycle.Journal, n int) *Evaluator {
	s := &Evaluator{policy: p, journal: j, quiet: Window(p.QuietHours), streaks: make([]streak, len(p.Clauses))}
	for range n {
		s.Advance()
	}
	return s
}

// Evaluate decides the next cycle. Floors come first; then one clause must cover
// every check behind the verdict.
func (s *Evaluator) Evaluate(class cycle.Classification, at time.Time) cycle.Ruling {
	r := cycle.Ruling{Verdict: class.Verdict, VerdictEscalates: class.Verdict.Escalates(), InQuietHours: s.quiet(at)}
	r.Escalate = r.VerdictEscalates
	checks := cycle.DecisiveChecks(class.Reds)
	switch {
	case class.Verdict == cycle.Clean:
		r.Reason = "No check regressed."
	case class.Verdict == cycle.Draw:
		r.Reason = "The red did not repeat often enough to be drift."
	case class.Verdict == cycle.Refused:
		r.Floor, r.Reason = class.Floor, "The cycle was refused before it spent anything, so the suite is not being watched."
	case class.Floor != "":
		r.Floor, r.Reason = class.Floor, floorReasons[class.Floor]
	case !class.Verdict.Regression() || len(class.Causes) > 0 || len(checks) == 0:
		r.Reason = "The verdict rests on something other than a regressed check, which no clause covers."
	default:
		r.Clause, r.Reason = s.consult(class.Verdict, checks, at)
		r.Escalate = r.Clause == ""
	}
	return r
}

// consult returns the first clause that holds, or why none does.
func (s *Evaluator) consult(verdict cycle.Verdict, checks []cycle.Check, at time.Time) (cycle.Name, string) {
	var objections []string
	for i, c := range s.policy.Clauses {
		if !allows(c.Verdicts, string(verdict)) || slices.ContainsFunc(checks, func(k cycle.Check) bool { return !Covers(c, k) }) {
			continue
		}
		if objection := s.objection(i, at); objection != "" {
			objections = append(objections, fmt.Sprintf("Clause %q covers this but %s.", c.Name, objection))
			continue
		}
		limit := ""
		if c.MaxCycles > 0 {
			limit = fmt.Sprintf(" (cycle %d of at most %d)", s.streaks[i].cycles+1, c.MaxCycles)
		}
		return cycle.Name(c.Name), fmt.Sprintf("Clause %q holds this%s: %s.", c.Name, limit, strings.TrimRight(c.Because, ". \n"))
	}
	if len(s.policy.Clauses) == 0 {
		return "", "The policy has no clause to hold it."
	}
	if len(objections) == 0 {
		return "", "No clause covers every check behind the verdict."
	}
	return "", strings.Join(objections, " ")
}

// objection says what keeps clause i from holding, if anything does.
func (s *Evaluator) objection(i int, at time.Time) string {
	switch c := s.policy.Clauses[i]; {
	case Expired(c, at):
		return "expired on " + c.Expires
	case c.MaxCycles > 0 && s.streaks[i].cycles >= c.MaxCycles:
		return fmt.Sprintf("is used up: this is cycle %d in a row and max_cycles is %d", s.streaks[i].cycles+1, c.MaxCycles)
	case c.MaxCycles > 0 && s.holeIn(i) != nil:
		return "its streak is unknown, because part of the journal is missing"
	case c.QuietOnly && !s.quiet(at):
		return "holds only during quiet hours"
	}
	return ""
}
