package policy

import (
	"slices"
	"time"
	_ "time/tzdata" // a decision must not depend on the machine's zone data

	"github.com/operator/operator/internal/cycle"
)

// expiryNotice is how long before its last day a clause is said to be expiring.
const expiryNotice = 14 * 24 * time.Hour

// Covers reports whether every selector of the clause agrees with the check.
//
//	clause                          check             covered
//	case = "a"                      rubric on a       yes
//	case = "a", assertion = "tone"  rubric on a       no
//	aggregate = "recall"            recall, run-wide  yes
//	aggregate = "recall"            recall on a       no
func Covers(c cycle.Clause, check cycle.Check) bool {
	if len(c.Aggregates) > 0 && !check.Aggregate() {
		return false
	}

	return allows(c.Cases, check.Case) &&
		allows(c.Assertions, check.Assertion) &&
		allows(c.AssertionIDs, check.ID) &&
		allows(c.Aggregates, check.Assertion)
}

// coversAll reports whether the clause covers a verdict and every check on which it rests.
func coversAll(c cycle.Clause, verdict cycle.Verdict, checks []cycle.Check) bool {
	uncovered := func(check cycle.Check) bool { return !Covers(c, check) }

	return allows(c.Verdicts, string(verdict)) && !slices.ContainsFunc(checks, uncovered)
}

// allows reports whether a selector takes the value. One that is left out takes any.
func allows(selector []string, value string) bool {
	return len(selector) == 0 || slices.Contains(selector, value)
}

// Expired reports whether the clause's last day is over.
func Expired(c cycle.Clause, at time.Time) bool {
	return c.Expires != "" && at.UTC().Format(time.DateOnly) > c.Expires
}

// Expiring reports whether the clause still holds but will not in two weeks.
func Expiring(c cycle.Clause, at time.Time) bool {
	return !Expired(c, at) && Expired(c, at.Add(expiryNotice))
}

// Window returns a test for the quiet hours. With none, or with a zone that
// is not known, no time is quiet.
//
// A window may cross midnight: from 22:00 to 06:00 takes in 22:00 and 05:59, and leaves out 06:00.
func Window(q *cycle.QuietHours) func(time.Time) bool {
	if q == nil {
		return never
	}

	zone, err := time.LoadLocation(q.Zone)
	if err != nil {
		return never
	}

	return func(t time.Time) bool {
		clock := t.In(zone).Format("15:04")
		if q.From <= q.To {
			return q.From <= clock && clock < q.To
		}

		return q.From <= clock || clock < q.To
	}
}

func never(time.Time) bool { return false }
