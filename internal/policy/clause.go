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
func Covers(c cycle.Clause, check cycle.Check) bool {
	return allows(c.Cases, check.Case) && allows(c.Assertions, check.Assertion) && allows(c.AssertionIDs, check.ID) &&
		(len(c.Aggregates) == 0 || check.Aggregate() && slices.Contains(c.Aggregates, check.Assertion))
}

func allows(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }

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
func Window(q *cycle.QuietHours) func(time.Time) bool {
	never := func(time.Time) bool { return false }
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
