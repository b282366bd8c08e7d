package cycle

import (
	"fmt"
	"math"
	"slices"
)

// Reading is one run against the baseline, in words that belong to no
// instrument. A check that was asked for and has no Move is green.
type Reading struct {
	// Asked lists the cases of a narrowed re-run. It is empty for the whole suite.
	Asked []string `json:"asked,omitempty"`
	Moves []Move   `json:"moves,omitempty"`
	// Steady counts the checks that moved within tolerance and are left out of Moves.
	Steady    int      `json:"steady,omitempty"`
	Suspended []string `json:"suspended,omitempty"`
	// Unjudged lists what kept the run from a verdict, other than errored and missing checks.
	Unjudged []Cause `json:"unjudged,omitempty"`
	// OtherRed lists the reasons for being red that are not a regressed check.
	OtherRed    []Cause  `json:"other_red,omitempty"`
	CanaryMoved bool     `json:"canary_moved,omitempty"`
	Changes     []Change `json:"changes,omitempty"`
	// Compared says that the instrument looked for Changes, so that none means none.
	Compared bool `json:"compared,omitempty"`
	Cost     Cost `json:"cost"`
}

// Fail adds a reason why the run gives no verdict.
func (r *Reading) Fail(code, format string, args ...any) {
	r.Unjudged = append(r.Unjudged, Cause{Code: code, Text: fmt.Sprintf(format, args...)})
}

// MoveKind says how a check differs from the baseline.
type MoveKind string

// The kinds of move.
const (
	Regressed MoveKind = "regressed"
	Improved  MoveKind = "improved"
	Unchanged MoveKind = "unchanged" // moved, within tolerance
	New       MoveKind = "new"
	Errored   MoveKind = "errored"
	Missing   MoveKind = "missing"
	// Incomparable is an aggregate taken over other cases than the baseline's.
	Incomparable MoveKind = "incomparable"
)

// Move is a check that differs from the baseline.
type Move struct {
	Check
	Kind      MoveKind `json:"kind"`
	Before    *float64 `json:"before,omitempty"`
	After     *float64 `json:"after,omitempty"`
	Threshold *float64 `json:"threshold,omitempty"`
	// Interval is nil when the instrument does not report one, and has no
	// samples when it reports that the baseline was not sampled.
	Interval *Interval `json:"interval,omitempty"`
}

// Interval is the spread of the baseline's own samples.
type Interval struct {
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Samples int     `json:"samples"`
}

// Change is something under the suite that differs from the baseline's: a
// model, a prompt file or a threshold.
type Change struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// Cause is a reason for a verdict that is not a regressed check.
type Cause struct {
	// Code is the same for the same trouble, so that an incident knows it again.
	Code string `json:"code"`
	// Text says what happened and what to do. It never quotes a suite or a model.
	Text string `json:"text"`
}

// NotUnderstood is the code of a cause that the operator cannot interpret.
// It makes a system error even before anything is spent.
const NotUnderstood = "not-understood"

// Error lets a Cause travel as an error whose text is safe to publish.
func (c Cause) Error() string { return c.Text }

// Cost is what was spent. A nil field is not known.
type Cost struct {
	Calls int `json:"calls"`
	// Assumed says that Calls is the plan's figure, because a run did not report its own.
	Assumed    bool     `json:"assumed,omitempty"`
	JudgeCalls *int     `json:"judge_calls,omitempty"`
	USD        *float64 `json:"usd,omitempty"`
	// Partial says that USD is a lower bound.
	Partial bool `json:"partial,omitempty"`
}

// Total adds costs up. Money that only some of them know makes a lower bound.
func Total(costs []Cost) (sum Cost) {
	for _, c := range costs {
		sum.Calls += c.Calls
		sum.Assumed = sum.Assumed || c.Assumed
		sum.JudgeCalls = add(sum.JudgeCalls, c.JudgeCalls)
		sum.USD = add(sum.USD, c.USD)
		sum.Partial = sum.Partial || c.Partial || c.USD == nil
	}
	if sum.Partial = sum.Partial && sum.USD != nil; sum.USD != nil {
		sum.USD = new(math.Round(*sum.USD*1e9) / 1e9) // or 0.0048 is recorded as 0.0048000000000000004
	}
	return sum
}

func add[N int | float64](a, b *N) *N {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(*a + *b)
}

// Cases returns the distinct cases with a move of the given kind, sorted.
// An aggregate is not a case.
func (r Reading) Cases(kind MoveKind) []string {
	var cases []string
	for _, m := range r.Moves {
		if m.Kind == kind && !m.Aggregate() {
			cases = append(cases, m.Case)
		}
	}
	slices.Sort(cases)
	return slices.Compact(cases)
}

// Condense counts the moves within tolerance and drops them, but for those of
// the given checks. A noisy suite has one for nearly every check.
func (r *Reading) Condense(keep []Red) {
	kept := make(map[Identity]bool, len(keep))
	for _, red := range keep {
		kept[red.Identity()] = true
	}
	before := len(r.Moves)
	r.Moves = slices.DeleteFunc(r.Moves, func(m Move) bool { return m.Kind == Unchanged && !kept[m.Identity()] })
	r.Steady += before - len(r.Moves)
}
