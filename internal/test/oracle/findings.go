package oracle

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// finding is something to tell people of: a case, by its id, or one of the causes below.
type finding string

const (
	errored     finding = "an errored case"
	manyErrored finding = "most cases errored"
	missing     finding = "a missing case"
	manyMissing finding = "most cases missing"
	crashed     finding = "a run with no results"
	killed      finding = "a killed cycle"
	unrecorded  finding = "a lost record"
)

// causeWords has, for each cause, what any message about it says.
var causeWords = map[finding]*regexp.Regexp{
	errored:     regexp.MustCompile(`errored`),
	manyErrored: regexp.MustCompile(`errored`),
	missing:     regexp.MustCompile(`missing|lacks`),
	manyMissing: regexp.MustCompile(`missing|lacks`),
	crashed:     regexp.MustCompile(`no results`),
	killed:      regexp.MustCompile(`killed|interrupted|did not finish`),
	unrecorded:  regexp.MustCompile(`not being recorded`),
}

func (f finding) isCase() bool { return causeWords[f] == nil }

// isIn reports whether a message names the finding.
func (f finding) isIn(text string) bool {
	if f.isCase() {
		return strings.Contains(text, string(f))
	}

	return causeWords[f].MatchString(text)
}

// sighting is what one job shows of one finding.
type sighting int

const (
	untested sighting = iota
	// absent counts toward a recovery. perhapsAbsent may count, and does not start the count again.
	absent
	perhapsAbsent
	// unwatched is a case that the baseline has dropped, or has accepted as failing.
	unwatched
	// wavering is red in some runs, and no finding. It may count toward a recovery, or start the count again.
	wavering
	// possible is wavering in a cycle that may report it all the same. present must be reported.
	possible
	present
)

// reading is what the oracle makes of one job's answers.
type reading struct {
	sightings map[finding]sighting
	// unjudged names the cases that errored or were missing, and how.
	unjudged map[string]Answer
}

// read works out what a job shows of every case that is or was approved, and of every cause.
func (o *Oracle) read(job Job) reading {
	r := reading{sightings: map[finding]sighting{}, unjudged: unjudgedCases(job)}
	reportsAnyRed := !r.judged() || o.rules.isStructural(job)

	for f := range o.courses {
		if f.isCase() && len(job.Runs) > 0 {
			r.sightings[f] = unwatched
		}
	}
	for id, passes := range job.Baseline {
		if passes {
			r.sightings[finding(id)] = sightCase(id, job.Runs, reportsAnyRed)
		}
	}

	r.sightCauses(job)
	r.allowForTheJob(job)

	return r
}

func (r reading) judged() bool { return len(r.unjudged) == 0 }

// with returns the findings that have one of the sightings, in order.
func (r reading) with(sightings ...sighting) []finding {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.sightings)), func(f finding) bool {
		return !slices.Contains(sightings, r.sightings[f])
	})
}

func unjudgedCases(job Job) map[string]Answer {
	unjudged := map[string]Answer{}
	for _, run := range job.Runs {
		for id := range job.Baseline {
			if run[id] == Missing || run[id] == Error {
				unjudged[id] = run[id]
			}
		}
	}

	return unjudged
}

func (r Rules) isStructural(job Job) bool {
	return slices.ContainsFunc(job.Runs, func(run Run) bool {
		reds := 0
		for id, passes := range job.Baseline {
			if passes && run[id] == Fail {
				reds++
			}
		}

		return reds >= r.Structural
	})
}

// sightCase reads the answers of a case that passes in the baseline. The operator asks again
// for as long as a red is in doubt, so a case that is red in every run is a finding.
func sightCase(id string, runs []Run, reportsAnyRed bool) sighting {
	counts := map[Answer]int{}
	for _, run := range runs {
		counts[run[id]]++
	}

	switch {
	case counts[Pass]+counts[Fail] == 0:
		return untested
	case counts[Fail] == len(runs):
		return present
	case counts[Fail] == 0:
		return absent
	case reportsAnyRed:
		return possible
	default:
		return wavering
	}
}

// sightCauses reads why the suite was not judged. One cause may hide another, so only a judged cycle clears them.
func (r reading) sightCauses(job Job) {
	others := perhapsAbsent
	if r.judged() {
		others = absent
	}
	for _, f := range []finding{errored, manyErrored, missing, manyMissing, crashed, killed} {
		r.sightings[f] = others
	}

	if len(job.Runs) > 0 && job.Runs[0].isEmpty() {
		r.sightings[crashed] = present

		return
	}

	r.sightUnjudged(job, Error, errored, manyErrored)
	r.sightUnjudged(job, Missing, missing, manyMissing)
}

func (r reading) sightUnjudged(job Job, answer Answer, some, many finding) {
	count := 0
	for _, got := range r.unjudged {
		if got == answer {
			count++
		}
	}

	if count > 0 {
		r.sightings[some] = present
		r.sightings[many] = wavering
	}
	if count > len(job.Baseline)/2 {
		r.sightings[many] = present
	}
}

// allowForTheJob adds what befell the job itself, and weakens what it may not have seen or counted.
func (r reading) allowForTheJob(job Job) {
	r.sightings[unrecorded] = absent
	if !job.Recorded {
		r.sightings[unrecorded] = present
	} else if job.Unlucky {
		r.sightings[unrecorded] = possible
	}

	for f, seen := range r.sightings {
		if seen == absent && (job.Killed || job.Rerun) {
			r.sightings[f] = perhapsAbsent
		}
		if seen == present && !job.concluded() {
			r.sightings[f] = possible
		}
	}

	if job.Killed && job.Recorded {
		r.sightings[killed] = possible
	}
}
