package digline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// The output_version values that this release reads.
const oldestOutput, newestOutput = 3, 6

func understood(version int) *cycle.Cause {
	if version >= oldestOutput && version <= newestOutput {
		return nil
	}
	return &cycle.Cause{Code: cycle.CauseNotUnderstood, Text: fmt.Sprintf(
		"digline's output_version is %d, and this operator reads %d (digline 0.34) to %d. Upgrade whichever is older.",
		version, oldestOutput, newestOutput)}
}

// explanation is the output of digline explain --json.
type explanation struct {
	Version  int    `json:"output_version"`
	ExitCode *int   `json:"exit_code"`
	Scope    string `json:"scope"` // called reading from version 5
	Reading  string `json:"reading"`
	Facts    []fact `json:"facts"`
}

// fact is a fact about a check, a setting or the run.
type fact struct {
	About string `json:"about"`
	Kind  string `json:"kind"`
	// Before and After are numbers on a check and any scalar on a setting.
	Before any `json:"before"`
	After  any `json:"after"`

	Case             string          `json:"case_id"`
	Assertion        string          `json:"assertion"`
	AssertionID      string          `json:"assertion_id"`
	Threshold        *float64        `json:"threshold"`
	Interval         json.RawMessage `json:"before_interval"`
	DenominatorMoved bool            `json:"denominator_moved"`

	Name     string `json:"name"`
	Outcome  string `json:"outcome"`
	Withheld bool   `json:"withheld"`
	Added    int    `json:"added"`
	Removed  int    `json:"removed"`

	Count int  `json:"count"`
	State bool `json:"state"`
}

var (
	moveKinds = map[string]cycle.MoveKind{
		"regressed": cycle.Regressed, "improved": cycle.Improved, "unchanged": cycle.Unchanged, "within_noise": cycle.Unchanged,
		"new": cycle.New, "missing": cycle.Missing, "errored": cycle.Errored,
	}
	settingKinds = []string{"target", "judge", "artifact", "rule"}
	// idleTallies gate nothing, or gate only through errored checks that have facts of their own.
	idleTallies = []string{
		"checks", "unreconciled", "misnamed", "within_noise", "on_the_line", "denominator_moved", "reference_unreconciled",
		"rejudged", "echoed", "shape", "uncertain", "awaiting", "awaiting_unjudged", "agreement", "rubrics",
	}
	// unjudgedCauses words digline's unjudged_causes.
	unjudgedCauses = map[string]string{
		"unjudged":       "Some checks errored and could not be judged.",
		"scale_lost":     "A calibration case left its band, so the judge's scores cannot be trusted.",
		"nothing_judged": "No case was judged: all of them errored or are suspended.",
		"pinned_drifted": "A pinned file differs from the baseline's. If that is on purpose, a new baseline needs approving.",
		"pinned_lost":    "A pinned file is gone or no longer pinned. If that is on purpose, a new baseline needs approving.",
		"unpaired":       "A check was redefined under its old name. If that is on purpose, a new baseline needs approving.",
	}
	contradicted = cycle.Cause{Code: cycle.CauseContradicted, Text: "The judge contradicted an answer that a person had reviewed."}
)

// ReadExplain fills in a run's reading from digline's explain document.
// Whatever it does not understand leaves the run unjudged.
func ReadExplain(run *cycle.Run) {
	if run.Reading == nil {
		run.Reading = &cycle.Reading{Cost: runReport{Sentence: run.Spend}.cost()}
	}
	r := reader{Reading: run.Reading, causes: slices.Clone(run.UnjudgedCauses), tallies: map[string]int{}}
	var doc explanation
	err := json.Unmarshal(run.Explain, &doc)
	switch cause := understood(doc.Version); {
	case cause != nil && doc.Version != 0:
		r.Unjudged = append(r.Unjudged, *cause)
	case err != nil || cause != nil || doc.ExitCode == nil || doc.Facts == nil:
		r.Fail(cycle.CauseNotUnderstood, "The run has no explain document that this operator understands.")
	case run.ExitCode != nil && *run.ExitCode != *doc.ExitCode:
		r.Fail(cycle.CauseNotUnderstood, "digline exited %d, but its document says %d.", *run.ExitCode, *doc.ExitCode)
	case cmp.Or(doc.Reading, doc.Scope, "comparison") != "comparison":
		r.Fail(cycle.CauseBaseline, "digline found no baseline to compare the run with.")
	default:
		r.read(doc)
	}
}

// reader gathers one document into a reading.
type reader struct {
	*cycle.Reading
	causes  []string
	tallies map[string]int
	unknown []string
}

func (r *reader) read(doc explanation) {
	r.Compared = true
	for _, f := range doc.Facts {
		if !r.take(f) {
			r.unknown = append(r.unknown, fmt.Sprintf("%.40q about %.40q", f.Kind, f.About))
		}
	}
	if len(r.unknown) > 0 {
		r.Fail(cycle.CauseNotUnderstood, "digline reported a fact that this operator does not understand: %s. Upgrade the operator.", r.unknown[0])
	}
	r.dropExpectedAbsences()
	if len(r.Cases(cycle.Errored)) > 0 {
		// A check that errored has no samples, which digline reports as a changed rule.
		r.Changes = slices.DeleteFunc(r.Changes, func(c cycle.Change) bool {
			return c.Kind == "rule" && strings.HasSuffix(c.Name, ".samples") && strings.HasSuffix(c.Detail, "none")
		})
	}
	r.explainUnjudged()
	r.agreeWith(*doc.ExitCode)
}

// take reads one fact and reports whether it was understood.
func (r *reader) take(f fact) bool {
	switch {
	case f.About == "check":
		return r.takeCheck(f)
	case f.About == "run":
		return r.takeTally(f)
	case f.About == "setting" && slices.Contains(settingKinds, f.Kind):
		r.Changes = append(r.Changes, cycle.Change{Kind: f.Kind, Name: f.Name, Detail: f.change()})
		return true
	}
	return false
}

func (r *reader) takeCheck(f fact) bool {
	switch f.Kind {
	case "suspended":
		r.Suspended = append(r.Suspended, f.Case)
		return true
	case "contradicted":
		r.OtherRed = []cycle.Cause{contradicted}
		return true
	}
	m := cycle.Move{
		Check: cycle.Check{Case: f.Case, Assertion: f.Assertion, ID: f.AssertionID},
		Kind:  moveKinds[f.Kind], Before: number(f.Before), After: number(f.After), Threshold: f.Threshold,
	}
	switch {
	case m.Kind == "":
		return false
	case f.DenominatorMoved:
		m.Kind = cycle.Incomparable
	case m.Kind == cycle.New && f.After == nil:
		m.Kind = cycle.Errored // a new check with no score did not get one
	}
	if f.Interval != nil {
		m.Interval = &cycle.Interval{} // null leaves it with no samples
		if json.Unmarshal(f.Interval, m.Interval) != nil {
			return false
		}
	}
	r.Moves = append(r.Moves, m)
	return true
}

func (r *reader) takeTally(f fact) bool {
	switch f.Kind {
	case "cases", "suspended", "unjudged":
		r.tallies[f.Kind] = f.Count
	case "canary":
		r.CanaryMoved = true
	case "reviewed":
		r.OtherRed = []cycle.Cause{contradicted}
	case "calibration":
		r.causes = append(r.causes, "scale_lost")
	case "suite_config":
		if f.State {
			r.Changes = append(r.Changes, cycle.Change{Kind: "suite", Name: "checks or thresholds", Detail: "changed"})
		}
	case "comparability":
		r.Changes = append(r.Changes, cycle.Change{Kind: "judge", Name: "configuration", Detail: "changed, so scores are less comparable"})
	default:
		return slices.Contains(idleTallies, f.Kind)
	}
	return true
}

// dropExpectedAbsences forgets the checks that digline calls missing because
// their case is suspended or was not asked for.
func (r *reader) dropExpectedAbsences() {
	expected := map[string]bool{}
	for _, id := range r.Asked {
		expected[id] = true
	}
	for _, id := range r.Suspended {
		expected[id] = false
	}
	r.Moves = slices.DeleteFunc(r.Moves, func(m cycle.Move) bool {
		want, named := expected[m.Case]
		return m.Kind == cycle.Missing && !want && (named || len(r.Asked) > 0)
	})
	if len(r.Asked) > 0 {
		r.Changes, r.Compared = nil, false // dropping the aggregates shows as a change of rules
	}
}

func (r *reader) explainUnjudged() {
	// Errored cases that the facts name are the stopping rule's to weigh.
	errored := len(r.Cases(cycle.Errored))
	r.causes = slices.DeleteFunc(r.causes, func(cause string) bool {
		return errored > 0 && (cause == "unjudged" || cause == "nothing_judged" && len(r.Asked) > 0)
	})
	if r.tallies["unjudged"] > errored {
		r.causes = append(r.causes, "unjudged")
	}
	if cases, counted := r.tallies["cases"]; counted && cases == r.tallies["suspended"] {
		r.causes = append(r.causes, "nothing_judged")
	}
	slices.Sort(r.causes)
	for _, cause := range slices.Compact(r.causes) {
		r.Fail(cycle.CauseCode(cause), "%s", cmp.Or(unjudgedCauses[cause], fmt.Sprintf("digline could not judge the run, and names the cause %.40q.", cause)))
	}
}

// agreeWith makes sure that the reading is no quieter than digline's exit code, and no louder than a 0.
func (r *reader) agreeWith(exit int) {
	has := func(kind cycle.MoveKind) bool {
		return slices.ContainsFunc(r.Moves, func(m cycle.Move) bool { return m.Kind == kind })
	}
	red := has(cycle.Regressed) || r.CanaryMoved || len(r.OtherRed) > 0
	switch {
	case exit == 0 && has(cycle.Regressed):
		r.Fail(cycle.CauseNotUnderstood, "digline exited 0 and yet reported a regression.")
	case exit == 1 && !red:
		r.OtherRed = append(r.OtherRed, cycle.Cause{Code: cycle.CauseUnexplainedRed, Text: "digline called the run red, and no fact says why."})
	case exit == 2 && len(r.Unjudged) == 0 && !has(cycle.Errored), exit < 0, exit > 2:
		r.Fail(cycle.CauseUnjudged, "digline exited %d, which is no verdict, and no fact says why.", exit)
	}
}

func (f fact) change() string {
	switch {
	case f.Withheld:
		return f.Outcome + " (values withheld)"
	case f.Added+f.Removed > 0:
		return fmt.Sprintf("%s (+%d −%d lines)", f.Outcome, f.Added, f.Removed)
	case f.Before == nil && f.After == nil:
		return f.Outcome
	}
	return fmt.Sprintf("%v → %v", cmp.Or(f.Before, "none"), cmp.Or(f.After, "none"))
}

func number(v any) *float64 {
	if n, ok := v.(float64); ok {
		return &n
	}
	return nil
}
