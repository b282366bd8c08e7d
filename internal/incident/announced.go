package incident

import (
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// announcements is what a sink has been told of one incident.
type announcements struct {
	findings map[string]bool
	// checks are those that the receipts' findings stand for.
	checks []cycle.Check
}

// announcedIn returns what has been said of the open incident, which is nothing if none is open.
func announcedIn(s State, j *cycle.Journal) *announcements {
	a := &announcements{findings: map[string]bool{}}
	if s.Open {
		a.add(s.Announced)
		a.checks = checksBehind(s.Announced, j)
	}

	return a
}

// add takes in findings, and returns those that are news.
func (a *announcements) add(findings []string) []string {
	var news []string
	for _, finding := range findings {
		if !a.findings[finding] {
			a.findings[finding] = true
			news = append(news, finding)
		}
	}

	return news
}

func (a *announcements) hasWall(wall cycle.Wall) bool { return a.findings[wallFinding(wall)] }

// checksBehind turns the digests among the findings back into checks, by
// looking for the latest entry in which each was red.
func checksBehind(findings []string, j *cycle.Journal) []cycle.Check {
	missing := map[string]bool{}
	for _, finding := range findings {
		if strings.HasPrefix(finding, checkPrefix) {
			missing[finding] = true
		}
	}

	var checks []cycle.Check
	for _, e := range slices.Backward(j.Entries) {
		if len(missing) == 0 {
			return checks
		}

		for _, red := range e.Reds {
			if finding := CheckCause(red.Check); missing[finding] {
				delete(missing, finding)
				checks = append(checks, red.Check)
			}
		}
	}

	return append(checks, suspendedAmong(missing, j)...)
}

// suspendedAmong serves for findings whose entries were all lost. Such a check
// is red in no entry that remains, but its case may be suspended in one, and
// that must not pass for a recovery. The checks returned name only their case.
func suspendedAmong(findings map[string]bool, j *cycle.Journal) []cycle.Check {
	prefixes := map[string]bool{}
	for finding := range findings {
		prefixes[finding[:strings.LastIndex(finding, ":")+1]] = true
	}

	var checks []cycle.Check
	for _, e := range j.Entries {
		for _, id := range e.Suspended {
			if prefix := casePrefix(id); prefixes[prefix] {
				delete(prefixes, prefix)
				checks = append(checks, cycle.Check{Case: id})
			}
		}
	}

	return checks
}
