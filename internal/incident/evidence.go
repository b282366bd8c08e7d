package incident

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// evidence is what a cycle that did not escalate says about an open incident's trouble.
type evidence int

const (
	untested evidence = iota
	present
	absent
)

// weigh returns what a cycle says about one kind of incident.
func weigh(kind cycle.IncidentKind, e *cycle.Entry, announced *announcements) evidence {
	switch {
	case kind == cycle.IncidentRegression:
		return weighRegression(e, announced)
	case !e.RepeatsOldJob && wouldHaveShown(kind, e, announced):
		return absent
	default:
		return untested
	}
}

// weighRegression goes by what the cycle found of the announced checks. If a was announced:
//
//	clean                          absent
//	drift on b, held               absent
//	drift on a, held               present
//	draw on a                      present
//	clean, with a suspended        untested
//	clean, repeating an old job    untested
//	system error                   untested
func weighRegression(e *cycle.Entry, announced *announcements) evidence {
	// Where the announcement was lost, any red check may have been in it.
	if len(announced.findings) == 0 && len(e.Reds) > 0 {
		return present
	}

	found := untested
	if e.Tested() {
		found = absent
	}

	results := e.Results()
	for _, check := range announced.checks {
		result := results.Of(check)
		if result.Red() {
			return present
		}
		if result == cycle.NotTested {
			found = untested
		}
	}

	return found
}

// wouldHaveShown reports whether the cycle went far enough to meet this kind of trouble, had it been there.
func wouldHaveShown(kind cycle.IncidentKind, e *cycle.Entry, announced *announcements) bool {
	probed := e.Wall != ""

	switch kind {
	case cycle.IncidentSystemError:
		return e.Tested()
	case cycle.IncidentRefusal:
		return e.Verdict != cycle.Refused
	case cycle.IncidentWallCollapsed:
		// A wall that had collapsed and is now inconclusive has not been seen to stand.
		return probed && !slices.ContainsFunc(e.Breaches, announced.hasWall)
	case cycle.IncidentProbeInconclusive:
		return probed
	case cycle.IncidentNotRecorded:
		return true
	default:
		return false
	}
}
