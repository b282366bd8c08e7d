// Package cycle is the operator's vocabulary and the records written in it:
// what a run showed, what a cycle concluded and what was decided.
//
// Everything here is an identifier, a number or a sentence of the operator's
// own, so any of it may leave the perimeter.
package cycle

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Check names one measurement: an assertion on a case or, with no case, an
// aggregate over the whole run.
type Check struct {
	Case      string `json:"case"`
	Assertion string `json:"assertion"`
	// ID tells apart assertions that share a name. It is empty where the name is unique.
	ID string `json:"assertion_id,omitempty"`
}

// Aggregate reports whether the check is scoped to the run.
func (c Check) Aggregate() bool { return c.Case == "" }

// Identity pairs a check with itself in another run, whatever it is called there.
type Identity struct{ Case, Assertion string }

// Identity returns the check's identity.
func (c Check) Identity() Identity { return Identity{c.Case, cmp.Or(c.ID, c.Assertion)} }

// Compare orders checks by case, then by assertion.
func (c Check) Compare(d Check) int {
	if order := strings.Compare(c.Case, d.Case); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(c.Assertion, d.Assertion), strings.Compare(c.ID, d.ID))
}

// Trail is a check's result in each run of a cycle, one letter a run.
type Trail string

// The letters of a Trail.
const (
	TrailRed     = 'R'
	TrailGreen   = 'G'
	TrailError   = 'E'
	TrailSkipped = '-' // a narrowed re-run did not ask for it
)

// Count returns the number of runs with the given result.
func (t Trail) Count(result rune) (n int) {
	for _, r := range t {
		if r == result {
			n++
		}
	}
	return n
}

// Suspect reports whether the first judged result was red.
func (t Trail) Suspect() bool {
	for _, r := range t {
		if r == TrailRed || r == TrailGreen {
			return r == TrailRed
		}
	}
	return false
}

// Red is a check that regressed in at least one run of a cycle.
type Red struct {
	Check
	Trail Trail `json:"trail,omitempty"`
	// Behind says that the verdict rests on this check.
	Behind bool `json:"behind,omitempty"`
	// Before is the baseline's score and After the score in the last red run.
	Before *float64 `json:"before,omitempty"`
	After  *float64 `json:"after,omitempty"`
}

// Behind returns the checks on which a verdict rests.
func Behind(reds []Red) []Check {
	var checks []Check
	for _, r := range reds {
		if r.Behind {
			checks = append(checks, r.Check)
		}
	}
	return checks
}

// Pair is a check as the reference's files name it: a case and an assertion.
type Pair [2]string

// Pairs returns the checks behind a verdict as pairs. It is never nil.
func Pairs(reds []Red) []Pair {
	pairs := []Pair{}
	for _, c := range Behind(reds) {
		pairs = append(pairs, Pair{c.Case, c.Assertion})
	}
	return pairs
}

// Name is a string that is written as null when it is empty.
type Name string

// MarshalJSON implements [json.Marshaler].
func (n Name) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}
