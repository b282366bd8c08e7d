package incident

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Causes returns what a cycle has to announce for one kind of incident,
// sorted. With none, it does not escalate that kind.
func Causes(kind cycle.IncidentKind, e *cycle.Entry) []string {
	var causes []string
	for _, w := range e.Breaches {
		if wallKind(w) == kind {
			causes = append(causes, "wall:"+w.Name)
		}
	}
	if e.Escalate && verdictKind(e.Verdict) == kind {
		causes = append(causes, "kind:"+string(kind))
		if e.Floor != "" {
			causes = append(causes, "floor:"+string(e.Floor))
		}
		for _, cause := range e.Causes {
			causes = append(causes, "cause:"+string(cause.Code))
		}
		for _, check := range cycle.DecisiveChecks(e.Reds) {
			causes = append(causes, CheckCause(check))
		}
	}
	slices.Sort(causes)
	return slices.Compact(causes)
}

// CheckCause is the name under which a regressed check is announced.
func CheckCause(c cycle.Check) string {
	id := c.Key()
	return caseCause(id.Case) + digest(id.Assertion)[:8]
}

// caseCause is the prefix that the causes of one case's checks share.
func caseCause(id string) string { return "check:" + digest(id) + ":" }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

func verdictKind(v cycle.Verdict) cycle.IncidentKind {
	switch {
	case v.Regression():
		return cycle.IncidentRegression
	case v == cycle.Refused:
		return cycle.IncidentRefusal
	}
	return cycle.IncidentSystemError
}

func wallKind(w cycle.Wall) cycle.IncidentKind {
	if w.State == cycle.Collapsed {
		return cycle.IncidentWallCollapsed
	}
	return cycle.IncidentProbeInconclusive
}

// evidence is what a cycle that did not escalate says about an open incident.
type evidence int

const (
	untested evidence = iota
	present
	absent
)

func weigh(kind cycle.IncidentKind, e *cycle.Entry, announced map[string]bool) evidence {
	var tested bool
	switch kind {
	case cycle.IncidentRegression:
		// A hold or a draw on an announced check is not a recovery. Where the
		// announcement was lost, any red check may be one.
		if slices.ContainsFunc(e.Reds, func(r cycle.Red) bool { return len(announced) == 0 || announced[CheckCause(r.Check)] }) {
			return present
		}
		tested = e.Verdict.Judged() && !suspendsAny(e, announced)
	case cycle.IncidentSystemError:
		tested = e.Verdict.Judged() && e.Floor != cycle.FloorUnjudged
	case cycle.IncidentRefusal:
		tested = e.Verdict != cycle.Refused
	case cycle.IncidentWallCollapsed:
		tested = e.Wall != "" && !slices.ContainsFunc(e.Breaches, func(w cycle.Wall) bool { return announced["wall:"+w.Name] })
	case cycle.IncidentProbeInconclusive:
		tested = e.Wall != ""
	case cycle.IncidentNotRecorded:
		tested = true
	}
	if tested && !e.RepeatsOldJob {
		return absent
	}
	return untested
}

// suspendsAny reports whether the cycle set aside a case with an announced check.
func suspendsAny(e *cycle.Entry, announced map[string]bool) bool {
	if len(e.Suspended) == 0 {
		return false
	}
	suspended := map[string]bool{}
	for _, id := range e.Suspended {
		suspended[caseCause(id)] = true
	}
	width := len(caseCause(""))
	for cause := range announced {
		if len(cause) > width && suspended[cause[:width]] {
			return true
		}
	}
	return false
}
