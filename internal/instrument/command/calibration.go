package command

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/operator/operator/internal/cycle"
)

// ReadCalibration reads a calibration, and returns its lines in order. A line of
// plain results is one run. Its errors call the file name, and give the line and the fix.
func ReadCalibration(name string, data []byte) ([]cycle.Line, error) {
	file, err := parseCalibration(name, data, dialect{assertionIDs: true})
	if err != nil {
		return nil, err
	}
	if file.Errors() > 0 {
		return nil, fmt.Errorf("%s holds errors, which nothing can be compared with; remove those lines", name)
	}

	return file.lines(), nil
}

// dialect says what the lines of a calibration may have.
type dialect struct {
	// assertionIDs says that "assertion_id" names a check. A command's results have none to match it.
	assertionIDs bool
	// strayKeys says that a line that lacks "passes" or "trials" is a plain result, whatever else it has.
	// The fixed rule's baseline may be a command's own output, with keys of its own.
	strayKeys bool
}

// calibration is a baseline file, some of whose lines may stand for many runs.
type calibration struct {
	// Results has an observation for every check, in order: how most of its runs went, and its mean score.
	*Results
	// counted has the lines that say more than that.
	counted map[cycle.CheckKey]cycle.Line
}

// lines returns a line for every check, in order.
func (c *calibration) lines() []cycle.Line {
	lines := make([]cycle.Line, len(c.observations))
	for i, observation := range c.observations {
		line, found := c.counted[observation.Key()]
		if !found {
			line = cycle.LineOf(observation)
		}
		lines[i] = line
	}

	return lines
}

// linesIfCounted returns the lines, or nil if all are of one run.
func (c *calibration) linesIfCounted() []cycle.Line {
	if len(c.counted) == 0 {
		return nil
	}

	return c.lines()
}

// key digests what a baseline says, whatever the order and spacing of its lines.
func (c *calibration) key() (string, error) {
	digest := sha256.New()
	if err := c.Write(digest); err != nil {
		return "", err
	}
	if err := writeLines(digest, c.linesIfCounted()); err != nil {
		return "", err
	}

	return fmt.Sprintf("%.8x", digest.Sum(nil)), nil
}

// calibrationReader takes a calibration line by line.
type calibrationReader struct {
	dialect
	// plain collects the lines of one run, as it would a run's results.
	plain   *collector
	counted map[cycle.CheckKey]cycle.Line
	// typical has an observation for each of the counted lines.
	typical []cycle.Observation
}

func parseCalibration(name string, data []byte, d dialect) (*calibration, error) {
	r := calibrationReader{dialect: d, plain: newCollector(), counted: map[cycle.CheckKey]cycle.Line{}}
	if err := eachLine(decoded(bytes.NewReader(data)), r.read); err != nil {
		return nil, inFile(name, err)
	}

	results := r.plain.results()
	results.observations = append(results.observations, r.typical...)
	if len(results.observations) == 0 {
		return nil, noResults(name)
	}
	results.sort()

	return &calibration{Results: results, counted: r.counted}, nil
}

func (r *calibrationReader) read(text []byte) error {
	var written writtenLine
	if err := json.Unmarshal(text, &written, scoreOptions); err != nil {
		return malformedScoreLine(err)
	}

	written = written.in(r.dialect)
	if written.errored() || written.Skipped || written.plain() {
		return r.addPlain(written.scoreLine)
	}

	line, err := written.line()
	if err != nil {
		return err
	}

	// A tie may go either way, so what the file says comes first.
	written.Pass = cmp.Or(written.Pass, new(mostPassed(line.Tally)))
	if line.Trials == 1 && line.ID == "" {
		return r.addPlain(written.scoreLine)
	}

	return r.addCounted(line, cycle.Sample{Pass: *written.Pass, Score: written.Score})
}

func (r *calibrationReader) addPlain(line scoreLine) error {
	if _, taken := r.counted[line.key()]; taken {
		return secondLine(line.key())
	}

	return line.addTo(r.plain)
}

func (r *calibrationReader) addCounted(line cycle.Line, typical cycle.Sample) error {
	// The names beside an id are the tool's own, and an aggregate's case is empty.
	if line.ID == "" {
		if err := admit(line.Key(), len(r.counted)); err != nil {
			return err
		}
	}

	_, isPlain := r.plain.outcomes[line.Key()]
	if _, isCounted := r.counted[line.Key()]; isPlain || isCounted {
		return secondLine(line.Key())
	}

	r.counted[line.Key()] = line
	r.typical = append(r.typical, cycle.Observation{Check: line.Check, Samples: []cycle.Sample{typical}})

	return nil
}

func secondLine(check cycle.CheckKey) error {
	return fmt.Errorf("the case %q and the check %q have a line already; keep one of the two",
		check.Case, check.Assertion)
}

// sort puts the results in the order of their checks.
func (r *Results) sort() {
	slices.SortFunc(r.observations, func(a, b cycle.Observation) int { return a.Compare(b.Check) })
}
