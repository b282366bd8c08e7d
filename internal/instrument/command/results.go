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

// cases returns the set of the results' cases.
func (r *Results) cases() map[string]bool {
	cases := map[string]bool{}
	for _, observation := range r.observations {
		cases[observation.Case] = true
	}

	return cases
}

// result is one check's outcome as a file has it.
type result struct {
	// key has the case and the check. An error with no check named stands for the whole case.
	key cycle.CheckKey
	outcome
}

type outcome struct {
	score         *float64
	pass, errored bool
	// place counts the results that came before this one in the file.
	place int32
}

// answered returns the result of a check that passed or failed. score may be nil.
func answered(caseID, check string, pass bool, score *float64) result {
	return result{key: cycle.CheckKey{Case: caseID, Assertion: check}, outcome: outcome{pass: pass, score: score}}
}

// errored returns the result of a check that got no answer.
func errored(caseID, check string) result {
	return result{key: cycle.CheckKey{Case: caseID, Assertion: check}, outcome: outcome{errored: true}}
}

// collector gathers a file's results, and applies the rules that hold in every
// format. It makes the observations last, when their number is known, since a
// list that grows leaves a copy of itself behind at each step.
type collector struct {
	outcomes map[cycle.CheckKey]outcome
	// repeats has the answers that came after a check's first result.
	repeats map[cycle.CheckKey][]cycle.Sample
	// count is the number of results, with the repeats.
	count int

	usd    *float64
	cached bool
	// parents returns the cases around a case. It is nil in a format whose cases do not nest.
	parents func(id string) []string
}

func newCollector() *collector {
	return &collector{outcomes: map[cycle.CheckKey]outcome{}, repeats: map[cycle.CheckKey][]cycle.Sample{}}
}

// results returns what has been collected, in the order of the file.
func (c *collector) results() *Results {
	observations := make([]cycle.Observation, len(c.outcomes))
	for key, found := range c.outcomes {
		observation := &observations[found.place]
		observation.Check = cycle.Check{Case: key.Case, Assertion: key.Assertion}

		if !found.errored {
			observation.Samples = []cycle.Sample{{Pass: found.pass, Score: found.score}}
		}
		observation.Samples = append(observation.Samples, c.repeats[key]...)

		if c.parents != nil {
			observation.Parents = c.parents(key.Case)
		}
	}

	return &Results{observations: withoutLostRepeats(observations), usd: c.usd, cached: c.cached}
}

// add takes in the only result of a check.
func (c *collector) add(r result) error {
	key := r.trimmedKey()
	if _, taken := c.outcomes[key]; taken {
		return fmt.Errorf("two results have the case id %q and the check %q; give each its own name",
			key.Case, key.Assertion)
	}

	return c.addSample(r)
}

// addSample takes in one result of a check that may have several. An error among answers is left out.
func (c *collector) addSample(r result) error {
	key := r.trimmedKey()
	if err := admit(key, c.count); err != nil {
		return err
	}
	c.count++

	_, repeated := c.outcomes[key]

	switch {
	case !repeated:
		r.place = int32(len(c.outcomes))
		c.outcomes[key] = r.outcome
	case !r.errored:
		c.repeats[key] = append(c.repeats[key], cycle.Sample{Pass: r.pass, Score: r.score})
	}

	return nil
}

// trimmedKey returns the result's names as they are kept.
func (r result) trimmedKey() cycle.CheckKey {
	key := cycle.CheckKey{Case: strings.TrimSpace(r.key.Case), Assertion: strings.TrimSpace(r.key.Assertion)}
	if !r.errored {
		key.Assertion = cmp.Or(key.Assertion, onlyCheck)
	}

	return key
}

// admit says why a check cannot be added to a file that has so many results, or returns nil.
func admit(check cycle.CheckKey, count int) error {
	tooLong := len(check.Case) > maxID || len(check.Assertion) > maxID

	switch {
	case check.Case == "":
		return errors.New("a result has no case id")
	case tooLong, strings.ContainsFunc(check.Case+check.Assertion, unicode.IsControl):
		return fmt.Errorf("a case id or a check's name must be one line of at most %d bytes", maxID)
	case count == maxResults:
		return fmt.Errorf("there are more results than the limit of %d", maxResults)
	}

	return nil
}
