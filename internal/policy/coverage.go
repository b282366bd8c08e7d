package policy

import (
	"iter"

	"github.com/operator/operator/internal/cycle"
)

// Unlimited reports whether a clause holds what it covers for ever.
func Unlimited(c cycle.Clause) bool { return c.MaxCycles == 0 && c.Expires == "" && !c.QuietOnly }

// CoverageOf counts the checks of a suite that a clause covers.
func CoverageOf(c cycle.Clause, checks iter.Seq[cycle.Check]) cycle.Coverage {
	coverage := cycle.Coverage{Clause: cycle.Name(c.Name)}
	for check := range checks {
		coverage.Of++
		if Covers(c, check) {
			coverage.Checks++
		}
	}

	return coverage
}

// UnlimitedCoverage returns the coverage of each clause that holds for ever.
func UnlimitedCoverage(p cycle.Policy, checks iter.Seq[cycle.Check]) []cycle.Coverage {
	var all []cycle.Coverage
	for _, clause := range p.Clauses {
		if Unlimited(clause) {
			all = append(all, CoverageOf(clause, checks))
		}
	}

	return all
}
