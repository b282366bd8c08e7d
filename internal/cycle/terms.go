package cycle

import (
	"maps"
	"slices"
)

// TermsOf returns how a check's scores are compared.
func (b Baseline) TermsOf(check Check) ScoreTerms {
	return Calibration{Terms: b.Terms, Tolerance: b.Tolerance}.TermsOf(check)
}

// UnmatchedTerms returns, in order, the names in Terms that no check of the baseline has.
func (b Baseline) UnmatchedTerms() []string {
	unmatched := maps.Clone(b.Terms)
	for _, approved := range b.Observations {
		delete(unmatched, approved.Key().Assertion)
	}

	return slices.Sorted(maps.Keys(unmatched))
}
