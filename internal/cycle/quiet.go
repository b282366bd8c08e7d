package cycle

import (
	"fmt"
	"strings"
)

// OnlyInQuietHours is the objection to a clause that would hold but for the time of day.
// Journals keep it in their reasons and incidents look for it there, so it must never change.
const OnlyInQuietHours = "holds only during quiet hours"

// Objection returns the sentence of a reason that says why a clause which covers the verdict does not hold.
func Objection(clause Name, why string) string {
	return fmt.Sprintf("Clause %q covers this but %s.", string(clause), why)
}

// OutsideQuietHours reports whether the time of day is all that kept a clause from holding.
func (r Ruling) OutsideQuietHours(clause Name) bool {
	return strings.Contains(r.Reason, Objection(clause, OnlyInQuietHours))
}
