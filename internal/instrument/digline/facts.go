package digline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
)

// fact is one item of an explain document. It is about a check, a setting or the run.
type fact struct {
	About string `json:"about"`
	Kind  string `json:"kind"`
	// Before and After are numbers on a check and any scalar on a setting.
	Before any `json:"before"`
	After  any `json:"after"`

	// A fact about a check has these.
	Case             string         `json:"case_id"`
	Assertion        string         `json:"assertion"`
	AssertionID      string         `json:"assertion_id"`
	Threshold        *float64       `json:"threshold"`
	Interval         jsontext.Value `json:"before_interval"`
	DenominatorMoved bool           `json:"denominator_moved"`

	// A fact about a setting has these.
	Name     string `json:"name"`
	Outcome  string `json:"outcome"`
	Withheld bool   `json:"withheld"`
	Added    int    `json:"added"`
	Removed  int    `json:"removed"`

	// A fact about the run has these.
	Count int  `json:"count"`
	State bool `json:"state"`
}

// moveKinds gives the operator's word for each of digline's.
var moveKinds = map[string]cycle.MoveKind{
	"regressed":    cycle.Regressed,
	"improved":     cycle.Improved,
	"unchanged":    cycle.Unchanged,
	"within_noise": cycle.Unchanged,
	"new":          cycle.New,
	"missing":      cycle.Missing,
	"errored":      cycle.Errored,
}

var settingKinds = []string{"target", "judge", "artifact", "rule"}

// idleTallies gate nothing, or gate only through errored checks that have facts of their own.
var idleTallies = []string{
	"checks", "unreconciled", "misnamed", "within_noise", "on_the_line", "denominator_moved",
	"reference_unreconciled", "rejudged", "echoed", "shape", "uncertain", "awaiting", "awaiting_unjudged",
	"agreement", "rubrics",
}

var (
	contradicted = cycle.Cause{
		Code: cycle.CauseContradicted,
		Text: "The judge contradicted an answer that a person had reviewed.",
	}
	suiteChanged  = cycle.Change{Kind: "suite", Name: "checks or thresholds", Detail: "changed"}
	graderChanged = cycle.Change{Kind: "judge", Name: "configuration", Detail: "changed, so scores are less comparable"}
)

// takeFacts reads every fact that it can. One that it cannot leaves the run unjudged.
func (r *reader) takeFacts(facts []fact) {
	var unknown []fact
	for _, f := range facts {
		known := r.take(f)
		if !known {
			unknown = append(unknown, f)
		}
	}

	if len(unknown) > 0 {
		r.Fail(cycle.CauseNotUnderstood,
			"digline reported a fact that this operator does not understand: %.40q about %.40q. Upgrade the operator.",
			unknown[0].Kind, unknown[0].About)
	}
}

// take reads one fact and reports whether it was understood.
func (r *reader) take(f fact) bool {
	switch f.About {
	case "check":
		return r.takeCheck(f)
	case "run":
		return r.takeTally(f)
	case "setting":
		return r.takeSetting(f)
	default:
		return false
	}
}

func (r *reader) takeCheck(f fact) bool {
	switch f.Kind {
	case "suspended":
		r.Suspended = append(r.Suspended, f.Case)
	case "contradicted":
		r.OtherRed = []cycle.Cause{contradicted}
	default:
		move, known := f.move()
		if !known {
			return false
		}
		r.Moves = append(r.Moves, move)
	}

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
		r.causes = append(r.causes, scaleLost)
	case "suite_config":
		if f.State {
			r.Changes = append(r.Changes, suiteChanged)
		}
	case "comparability":
		r.Changes = append(r.Changes, graderChanged)
	default:
		return slices.Contains(idleTallies, f.Kind)
	}

	return true
}

func (r *reader) takeSetting(f fact) bool {
	if !slices.Contains(settingKinds, f.Kind) {
		return false
	}

	r.Changes = append(r.Changes, cycle.Change{Kind: f.Kind, Name: f.Name, Detail: f.change()})

	return true
}

// move returns the move that a fact about a check tells of, and whether it was understood.
func (f fact) move() (cycle.Move, bool) {
	move := cycle.Move{
		Check:     cycle.Check{Case: f.Case, Assertion: f.Assertion, ID: f.AssertionID},
		Kind:      f.moveKind(),
		Before:    number(f.Before),
		After:     number(f.After),
		Threshold: f.Threshold,
	}

	// A null says that the baseline was not sampled, which is an interval with no samples.
	if f.Interval != nil {
		move.Interval = &cycle.Interval{}
		if err := jsonio.Unmarshal(f.Interval, move.Interval); err != nil {
			return move, false
		}
	}

	return move, move.Kind != ""
}

// moveKind returns "" for a kind that is not understood.
func (f fact) moveKind() cycle.MoveKind {
	kind, known := moveKinds[f.Kind]

	switch {
	case !known:
		return ""
	case f.DenominatorMoved:
		return cycle.Incomparable
	case kind == cycle.New && f.After == nil:
		// digline calls a check new even when it errored, and then it has no score.
		return cycle.Errored
	default:
		return kind
	}
}

// change words what happened to a setting.
func (f fact) change() string {
	switch {
	case f.Withheld:
		return f.Outcome + " (values withheld)"
	case f.Added+f.Removed > 0:
		return fmt.Sprintf("%s (+%d −%d lines)", f.Outcome, f.Added, f.Removed)
	case f.Before == nil && f.After == nil:
		return f.Outcome
	default:
		return fmt.Sprintf("%v → %v", cmp.Or(f.Before, "none"), cmp.Or(f.After, "none"))
	}
}

// number returns a JSON value if it is a number, or else nil.
func number(value any) *float64 {
	if n, ok := value.(float64); ok {
		return &n
	}

	return nil
}
