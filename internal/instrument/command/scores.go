package command

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

// lenient reads JSON as other tools do: answers may hold half a surrogate pair.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true))

func readScores(file io.Reader, r *Results) error {
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, maxScoreLine)
	number := 1
	for ; scanner.Scan(); number++ {
		// Files joined with cat keep each one's byte order mark.
		if line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			if err := r.addLine(line); err != nil {
				return lineError{number, err}
			}
		}
	}
	if err := scanner.Err(); err != nil {
		return lineError{number, fmt.Errorf("%w; a line may be up to %d MiB", err, maxScoreLine>>20)}
	}
	return nil
}

func (r *Results) addLine(data []byte) error {
	var line scoreLine
	err := json.Unmarshal(data, &line, lenient)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return fmt.Errorf(`%q has the wrong type: "case" and "check" are text, "pass" is true or false, and "score" is a number`, wrong.JSONPointer.LastToken())
	}
	switch errored := line.Error != nil && line.Error != false && line.Error != ""; {
	case err != nil:
		return errors.New(`not a whole JSON object on one line, such as {"case": "a", "check": "rubric", "pass": true}`)
	case errored:
		return r.add(line.Case, line.Check, result{errored: true})
	case line.Skipped:
		return nil
	case line.Pass == nil:
		return errors.New(`the line needs "pass": true or false, or "error": true`)
	}
	return r.add(line.Case, line.Check, result{pass: *line.Pass, score: line.Score})
}

// Write writes the results in the scores format, sorted, so that two baselines diff well.
func (r *Results) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := jsontext.NewEncoder(out, lenient)
	for _, id := range r.ids() {
		outcome := r.checks[id]
		line := scoreLine{Case: id.Case, Check: id.Assertion, Pass: &outcome.pass, Score: outcome.score}
		if outcome.errored {
			line.Pass, line.Error = nil, true
		}
		if err := json.MarshalEncode(encoder, line); err != nil {
			return err
		}
	}
	return out.Flush()
}
