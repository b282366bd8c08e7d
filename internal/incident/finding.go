package incident

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// checkPrefix starts every finding that is a regressed check.
const checkPrefix = "check:"

// Causes returns the findings that a cycle has to announce for one kind of
// incident, sorted. With none, it does not escalate that kind.
//
// Receipts keep findings, so these forms must never change:
//
//	kind:regression              the verdict escalates
//	floor:canary                 a floor forbids a hold
//	cause:timeout                a reason that is not a check
//	check:ca978112ca1b:49672f0e  a regressed check, as digests of its case and its assertion
//	wall:promote                 a wall that wakes somebody
func Causes(kind cycle.IncidentKind, e *cycle.Entry) []string {
	var findings []string
	for _, wall := range e.Breaches {
		if wallKind(wall) == kind {
			findings = append(findings, wallFinding(wall))
		}
	}

	if e.Escalate && verdictKind(e.Verdict) == kind {
		findings = append(findings, verdictFindings(kind, e)...)
	}
	slices.Sort(findings)

	return slices.Compact(findings)
}

// escalates reports whether the cycle has anything to announce for one kind of incident.
func escalates(kind cycle.IncidentKind, e *cycle.Entry) bool { return len(Causes(kind, e)) > 0 }

func verdictFindings(kind cycle.IncidentKind, e *cycle.Entry) []string {
	findings := []string{"kind:" + string(kind)}
	if e.Floor != "" {
		findings = append(findings, "floor:"+string(e.Floor))
	}

	for _, cause := range e.Causes {
		findings = append(findings, "cause:"+string(cause.Code))
	}
	for _, check := range cycle.DecisiveChecks(e.Reds) {
		findings = append(findings, CheckCause(check))
	}

	return findings
}

// CheckCause returns the finding under which a regressed check is announced.
func CheckCause(c cycle.Check) string {
	key := c.Key()

	return casePrefix(key.Case) + digest(key.Assertion)[:8]
}

// casePrefix returns the start that the findings of one case's checks share.
func casePrefix(id string) string { return checkPrefix + digest(id) + ":" }

func wallFinding(wall cycle.Wall) string { return "wall:" + wall.Name }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))

	return hex.EncodeToString(sum[:6])
}

func verdictKind(verdict cycle.Verdict) cycle.IncidentKind {
	switch {
	case verdict.Regression():
		return cycle.IncidentRegression
	case verdict == cycle.Refused:
		return cycle.IncidentRefusal
	default:
		return cycle.IncidentSystemError
	}
}

func wallKind(wall cycle.Wall) cycle.IncidentKind {
	if wall.State == cycle.Collapsed {
		return cycle.IncidentWallCollapsed
	}

	return cycle.IncidentProbeInconclusive
}
