package cycle

import "slices"

// Verdict is what a cycle concluded.
type Verdict string

// The verdicts.
const (
	Clean       Verdict = "clean"
	Draw        Verdict = "draw"
	Drift       Verdict = "drift"
	Structural  Verdict = "structural"
	SystemError Verdict = "system-error"
	Refused     Verdict = "refused"
)

// Verdicts lists every verdict, quietest first.
var Verdicts = []Verdict{Clean, Draw, Drift, Structural, SystemError, Refused}

// Known reports whether v is one of the verdicts.
func (v Verdict) Known() bool { return slices.Contains(Verdicts, v) }

// Louder reports whether v is a louder verdict than w.
func (v Verdict) Louder(w Verdict) bool { return slices.Index(Verdicts, v) > slices.Index(Verdicts, w) }

// Escalates reports whether the verdict wakes somebody unless a clause holds
// it. One that is not understood does.
func (v Verdict) Escalates() bool { return v != Clean && v != Draw }

// Judged reports whether the suite was measured to the end.
func (v Verdict) Judged() bool { return !v.Escalates() || v.Regression() }

// Regression reports whether the verdict says that the system got worse.
func (v Verdict) Regression() bool { return v == Drift || v == Structural }

// Floor is a reason to wake somebody that no clause can lower. It is empty where there is none.
type Floor string

// The floors.
const (
	FloorCanary   Floor = "canary"
	FloorUnjudged Floor = "unjudged"
	// FloorPolicyMoved means that the policy on disk is not the one the cycle ran under.
	FloorPolicyMoved Floor = "policy-moved"
)

// MarshalJSON writes no floor as null.
func (f Floor) MarshalJSON() ([]byte, error) { return Name(f).MarshalJSON() }

// Classification is a verdict with what it rests on.
type Classification struct {
	Verdict Verdict
	Floor   Floor
	Reds    []Red
	// Causes are the reasons that are not checks. No clause covers one.
	Causes []Cause

	// Weighed and Evidence are nil under the fixed rule.
	Weighed  *Weighed
	Evidence *Evidence
}
