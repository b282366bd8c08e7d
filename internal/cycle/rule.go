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
	MaxReruns       int   `json:"max_reruns"`
	StructuralCases int   `json:"structural_flip_cases"`
	MinReds         int   `json:"min_reds,omitzero"`
	Rerun           Rerun `json:"rerun,omitempty"`
	TransientErrors int   `json:"transient_errors,omitzero"`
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

// WithDefaults returns the rule with each default spelled out.
func (r Rule) WithDefaults() Rule {
	r.MinReds = r.RedsForDrift()
	if !r.Narrowed() {
		r.Rerun = RerunSuite
	}

	return r
}

// Same reports whether two rules do the same, defaults spelled out or not.
func (r Rule) Same(other Rule) bool { return r.WithDefaults() == other.WithDefaults() }
