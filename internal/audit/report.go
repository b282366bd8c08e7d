package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator/operator/internal/display"
)

// Report is the outcome of an audit.
type Report struct {
	OK        bool     `json:"ok"`
	Artifacts []Result `json:"artifacts"`
	// Gone lists the journaled cycles whose artifact is not among those audited.
	Gone []string `json:"cycles_without_artifact"`
}

// Result is the audit of one artifact.
type Result struct {
	Source string   `json:"source"`
	Watch  string   `json:"watch"`
	Key    string   `json:"cycle_key,omitempty"`
	Faults []string `json:"faults"`
	Notes  []string `json:"notes,omitempty"`
}

func (r Result) failed() bool { return len(r.Faults) > 0 }

// addFault adds each line of err, which may be nil.
func (r *Result) addFault(err error) {
	if err != nil {
		r.Faults = append(r.Faults, strings.Split(err.Error(), "\n")...)
	}
}

// addNote adds a note unless it is empty.
func (r *Result) addNote(note string) {
	if note != "" {
		r.Notes = append(r.Notes, note)
	}
}

// String renders the report for a terminal.
func (r Report) String() string {
	var text strings.Builder
	passed := 0
	for _, result := range r.Artifacts {
		text.WriteString(result.String())
		if !result.failed() {
			passed++
		}
	}

	if len(r.Gone) > 0 {
		fmt.Fprintf(&text, "\nIn the journal, but with no artifact here (%d):\n", len(r.Gone))
	}
	for _, key := range r.Gone {
		fmt.Fprintf(&text, "  %s\n", display.Name(key))
	}

	fmt.Fprintf(&text, "\n%d of %s passed.\n", passed, display.Count(len(r.Artifacts), "artifact"))

	return text.String()
}

// String renders the result as a line, with its faults and notes under it.
func (r Result) String() string {
	state := "ok  "
	if r.failed() {
		state = "FAIL"
	}

	text := fmt.Sprintf("%s  %s  %s\n", state, display.Sentence(r.Source), display.Name(r.Key))
	for _, line := range slices.Concat(r.Faults, r.Notes) {
		text += "        " + display.Sentence(line) + "\n"
	}

	return text
}
