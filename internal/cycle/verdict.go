package cycle

import (
	"iter"
	"slices"
)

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

// The floors: reasons to wake somebody that no clause can lower.
const (
	FloorCanary   Name = "canary"
	FloorUnjudged Name = "unjudged"
	// FloorPolicyMoved means that the policy on disk is not the one the cycle ran under.
	FloorPolicyMoved Name = "policy-moved"
)

// Classification is a verdict with what it rests on.
type Classification struct {
	Verdict Verdict
	Floor   Name
	Reds    []Red
	// Causes are the reasons that are not checks. No clause covers one.
	Causes []Cause
}

// Rerun says what a re-run measures.
type Rerun string

// The kinds of re-run.
const (
	RerunSuite    Rerun = "suite"
	RerunSuspects Rerun = "suspects"
)

// Rule is the stopping rule, declared before anything runs.
type Rule struct {
	MaxReruns       int   `json:"max_reruns"`
	StructuralCases int   `json:"structural_flip_cases"`
	MinReds         int   `json:"min_reds,omitempty"`
	Rerun           Rerun `json:"rerun,omitempty"`
	TransientErrors int   `json:"transient_errors,omitempty"`
}

// Runs returns the most runs that a cycle may make.
func (r Rule) Runs() int { return 1 + r.MaxReruns }

// RedsForDrift returns min_reds, which by default is every run.
func (r Rule) RedsForDrift() int {
	if r.MinReds == 0 {
		return r.Runs()
	}
	return r.MinReds
}

// Narrowed reports whether re-runs measure only the unsettled cases.
func (r Rule) Narrowed() bool { return r.Rerun == RerunSuspects }

// Same reports whether two rules do the same, defaults spelled out or not.
func (r Rule) Same(o Rule) bool {
	return r.MaxReruns == o.MaxReruns && r.StructuralCases == o.StructuralCases && r.TransientErrors == o.TransientErrors &&
		r.RedsForDrift() == o.RedsForDrift() && r.Narrowed() == o.Narrowed()
}

// Size is how large a suite is, as far as cost and noise go.
type Size struct {
	// Cases counts the cases that call the target.
	Cases        int `json:"cases"`
	CallsPerCase int `json:"calls_per_case"`
	// Aggregates says that some check needs every case.
	Aggregates bool `json:"aggregates,omitempty"`
}

// Calls returns the target calls of one whole run.
func (s Size) Calls() int { return s.Cases * s.CallsPerCase }

// Plan is what an instrument learns about a suite without spending.
type Plan struct {
	Size
	Tenant      string
	Instrument  string // its name and version
	BaselineKey string
	Canaries    int
	// Dropped counts the baseline's checks that the suite is known to lack.
	Dropped int
	// Reproduce is the command with which a person makes one run.
	Reproduce string
	// Checks yields what the suite measures.
	Checks iter.Seq[Check]
}
