package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/operator/operator/internal/cycle"
)

// Limits on the results in one file.
const (
	maxResults = 1_000_000
	maxID      = 500
)

const (
	// onlyCheck names a check that has no name.
	onlyCheck = "result"
	// wholeTest names the check that is a test as a whole.
	wholeTest = "test"
)

// Results is the outcome of every check in one file. It holds no payload.
type Results struct {
	observations []cycle.Observation
	cases        map[string]bool
	usd          *float64
	// cached says that some answer came from a cache, so that nothing was measured.
	cached bool
}

// Errors counts the results that are errors.
func (r *Results) Errors() int {
	count := 0
	for _, observation := range r.observations {
		if observation.Errored() {
			count++
		}
	}

	return count
}

// answered returns the observation of a check that passed or failed. score may be nil.
func answered(caseID, check string, pass bool, score *float64) cycle.Observation {
	return cycle.Observation{
		Check:   cycle.Check{Case: caseID, Assertion: check},
		Samples: []cycle.Sample{{Pass: pass, Score: score}},
	}
}

// errored returns the observation of a check that got no answer. With no check
// named, it stands for the whole case.
func errored(caseID, check string) cycle.Observation {
	return cycle.Observation{Check: cycle.Check{Case: caseID, Assertion: check}}
}

// collector gathers a file's results, and applies the rules that hold in every format.
type collector struct {
	*Results
	seen map[cycle.CheckKey]bool
}

func newCollector() *collector {
	return &collector{
		Results: &Results{cases: map[string]bool{}},
		seen:    map[cycle.CheckKey]bool{},
	}
}

// add takes in one result, with its names trimmed.
func (c *collector) add(result cycle.Observation) error {
	result.Case = strings.TrimSpace(result.Case)
	result.Assertion = strings.TrimSpace(result.Assertion)
	if !result.Errored() {
		result.Assertion = cmp.Or(result.Assertion, onlyCheck)
	}

	if err := c.admit(result.Check); err != nil {
		return err
	}

	c.observations = append(c.observations, result)
	c.seen[result.Key()] = true
	c.cases[result.Case] = true

	return nil
}

// admit says why a check cannot be added, or returns nil.
func (c *collector) admit(check cycle.Check) error {
	tooLong := len(check.Case) > maxID || len(check.Assertion) > maxID

	switch {
	case check.Case == "":
		return errors.New("a result has no case id")
	case tooLong, strings.ContainsFunc(check.Case+check.Assertion, unicode.IsControl):
		return fmt.Errorf("a case id or a check's name must be one line of at most %d bytes", maxID)
	case c.seen[check.Key()]:
		return fmt.Errorf("two results have the case id %q and the check %q; give each its own name",
			check.Case, check.Assertion)
	case len(c.observations) == maxResults:
		return fmt.Errorf("there are more results than the limit of %d", maxResults)
	}

	return nil
}
