package cycle

// Rerun says what a re-run measures.
type Rerun string

// The kinds of re-run.
const (
	RerunSuite    Rerun = "suite"
	RerunSuspects Rerun = "suspects"
)

// Rule is the stopping rule, declared before anything runs.
type Rule struct {
	// FalseWakes, in 100 healthy cycles, selects the calibrated rule. It is 0 in the fixed rule.
	FalseWakes float64 `json:"false_wakes,omitzero"`
	MaxReruns  int     `json:"max_reruns"`
	// StructuralCases may be 0 in the calibrated rule, which then goes by shifts alone.
	StructuralCases int   `json:"structural_flip_cases"`
	MinReds         int   `json:"min_reds,omitzero"`
	Rerun           Rerun `json:"rerun,omitempty"`
	TransientErrors int   `json:"transient_errors,omitzero"`
}

// Calibrated reports whether each check is weighed against its own measured behaviour.
func (r Rule) Calibrated() bool { return r.FalseWakes > 0 }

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

// WithDefaults returns the rule with each default spelled out.
func (r Rule) WithDefaults() Rule {
	if !r.Calibrated() {
		r.MinReds = r.RedsForDrift()
	}
	if !r.Narrowed() {
		r.Rerun = RerunSuite
	}

	return r
}

// Same reports whether two rules do the same, defaults spelled out or not.
func (r Rule) Same(other Rule) bool { return r.WithDefaults() == other.WithDefaults() }
