package command

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/cycle"
)

const maxScoreLine = 16 << 20

// scoreLine is a line of the scores format. Other keys are ignored and never kept.
type scoreLine struct {
	Case  string   `json:"case"`
	Check string   `json:"check,omitempty"`
	Pass  *bool    `json:"pass,omitempty"`
	Score *float64 `json:"score,omitempty"`
	// Error is true, or a message, which is payload.
	Error   any  `json:"error,omitempty"`
	Skipped bool `json:"skipped,omitzero"`
}

// scoreOptions allow half a surrogate pair, which an answer may hold. They
// refuse a repeated key, since a line that has "pass" twice says nothing sure.
// A baseline's key is a digest of what is written with them.
var scoreOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true))

func readScores(file io.Reader, c *collector) error {
	return eachLine(file, func(text []byte) error {
		var line scoreLine
		if err := json.Unmarshal(text, &line, scoreOptions); err != nil {
			return malformedScoreLine(err)
		}

		return line.addTo(c)
	})
}

// eachLine hands read each line that is not blank, and stops at the first error.
func eachLine(file io.Reader, read func(text []byte) error) error {
	scanner := bufio.NewScanner(filling{file})
	scanner.Buffer(nil, maxScoreLine)

	number := 1
	for ; scanner.Scan(); number++ {
		// Files joined with cat keep each one's byte order mark.
		text := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")))
		if len(text) == 0 {
			continue
		}

		if err := read(text); err != nil {
			return lineError{number, err}
		}
	}

	if err := scanner.Err(); err != nil {
		return lineError{number, fmt.Errorf("%w; a line may be up to %d MiB", err, maxScoreLine>>20)}
	}

	return nil
}

// addTo gives a collector the line's result. Several lines for one check are its samples.
func (l scoreLine) addTo(c *collector) error {
	switch {
	case l.errored():
		return c.addSample(errored(l.Case, l.Check))
	case l.Skipped:
		return nil
	case l.Pass == nil:
		return errors.New(`the line needs "pass": true or false, or "error": true`)
	default:
		return c.addSample(answered(l.Case, l.Check, *l.Pass, l.Score))
	}
}

func (l scoreLine) errored() bool { return l.Error != nil && l.Error != false && l.Error != "" }

// malformedScoreLine rewords the decoder's error, which may quote the line.
func malformedScoreLine(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return fmt.Errorf(`%q has the wrong type: `+
			`"case" and "check" are text, "pass" is true or false, and "score" is a number`,
			wrong.JSONPointer.LastToken())
	}

	return errors.New(`not a whole JSON object on one line, such as {"case": "a", "check": "rubric", "pass": true}`)
}

// Write sorts the results, so that two baselines diff well, and writes them in the scores format.
func (r *Results) Write(w io.Writer) error {
	r.sort()

	out := bufio.NewWriter(w)
	encoder := jsontext.NewEncoder(out, scoreOptions)
	for _, observation := range r.observations {
		if err := json.MarshalEncode(encoder, newScoreLine(observation)); err != nil {
			return err
		}
	}

	return out.Flush()
}

func newScoreLine(o cycle.Observation) scoreLine {
	if o.Errored() {
		return scoreLine{Case: o.Case, Check: o.Assertion, Error: true}
	}

	return scoreLine{Case: o.Case, Check: o.Assertion, Pass: new(o.Passed()), Score: o.Score()}
}
