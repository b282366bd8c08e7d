package command

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/operator/operator/internal/cycle"
)

// Limits on a results file or a baseline.
const (
	maxBytes   = 512 << 20
	maxResults = 1_000_000
	maxID      = 500
)

// onlyCheck names a check that has no name.
const onlyCheck = "result"

// result is one check's outcome. With no check named, an error stands for the whole case.
type result struct {
	pass, errored bool
	score         *float64
}

// value is the score or, where there is none, 1 for a pass and 0 for a failure.
func (r result) value() *float64 {
	switch {
	case r.score != nil || r.errored:
		return r.score
	case r.pass:
		return new(1.0)
	}
	return new(0.0)
}

// Results is the outcome of every check in one file. It holds no payload.
type Results struct {
	checks map[cycle.CheckKey]result
	cases  map[string]bool
	usd    *float64
	// cached says that some answer came from a cache, so that nothing was measured.
	cached bool
}

// formats maps each format to its reader and to the extension that its tools expect.
var formats = map[string]struct {
	read      func(io.Reader, *Results) error
	extension string
}{
	"scores":    {readScores, ".jsonl"},
	"promptfoo": {readPromptfoo, ".json"},
	"junit":     {readJUnit, ".xml"},
}

// lineError is a fault at a known line. Its text never quotes the file.
type lineError struct {
	line int
	error
}

// load reads a file in UTF-8 or, with a byte order mark, UTF-16. Errors call it name.
func load(path, name, format string) (*Results, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, fmt.Errorf("%s is not a plain file within the limit of %d MiB", name, maxBytes>>20)
	}
	return parse(file, name, format)
}

func parse(file io.Reader, name, format string) (*Results, error) {
	r := &Results{checks: map[cycle.CheckKey]result{}, cases: map[string]bool{}}
	err := formats[format].read(bufio.NewReaderSize(transform.NewReader(file, xunicode.BOMOverride(transform.Nop)), 64<<10), r)
	if at, ok := errors.AsType[lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", name, at.line, at.error)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(r.checks) == 0 {
		return nil, fmt.Errorf("%s has no results, or only skipped ones", name)
	}
	return r, nil
}

func (r *Results) add(caseID, check string, outcome result) error {
	id := cycle.CheckKey{Case: strings.TrimSpace(caseID), Assertion: strings.TrimSpace(check)}
	if !outcome.errored {
		id.Assertion = cmp.Or(id.Assertion, onlyCheck)
	}
	switch _, taken := r.checks[id]; {
	case id.Case == "":
		return errors.New("a result has no case id")
	case len(id.Case) > maxID || len(id.Assertion) > maxID || strings.ContainsFunc(id.Case+id.Assertion, unicode.IsControl):
		return fmt.Errorf("a case id or a check's name must be one line of at most %d bytes", maxID)
	case taken:
		return fmt.Errorf("two results have the case id %q and the check %q; give each its own name", id.Case, id.Assertion)
	case len(r.checks) == maxResults:
		return fmt.Errorf("there are more results than the limit of %d", maxResults)
	}
	r.checks[id], r.cases[id.Case] = outcome, true
	return nil
}

// ids returns the checks in a fixed order.
func (r *Results) ids() []cycle.CheckKey {
	return slices.SortedFunc(maps.Keys(r.checks), func(a, b cycle.CheckKey) int {
		return cmp.Or(strings.Compare(a.Case, b.Case), strings.Compare(a.Assertion, b.Assertion))
	})
}

// Errors counts the results that are errors.
func (r *Results) Errors() (n int) {
	for _, outcome := range r.checks {
		if outcome.errored {
			n++
		}
	}
	return n
}

// opaque stands in for a name that is, or may be, payload.
func opaque(text string) string { return fmt.Sprintf("#%.5x", sha256.Sum256([]byte(text))) }
