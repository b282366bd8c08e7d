package oracle

import (
	"fmt"
	"maps"
	"slices"
)

// Oracle follows one watch through its jobs.
type Oracle struct {
	Tally Tally

	rules     Rules
	courses   map[finding]*course
	listeners []*listener
	// unjudged is that of the last job.
	unjudged map[string]Answer
	// wellDays counts the jobs in a row that found no fault and had no bad luck.
	wellDays int
	// lossUnseen says that records were lost, and that only re-runs have followed.
	lossUnseen bool

	complaints []Complaint
}

// New returns the oracle of a watch that has had no job.
func New(rules Rules) *Oracle {
	o := &Oracle{rules: rules, courses: map[finding]*course{}}
	o.listeners = []*listener{newListener(o, Issues), newListener(o, Webhook)}

	return o
}

// See takes in the next job, and returns the promises that it broke.
func (o *Oracle) See(job Job) []Complaint {
	o.complaints = nil
	r := o.read(job)
	o.checkEnding(job, r)

	for f, seen := range r.sightings {
		o.course(f).follow(seen, job, r.judged(), o.rules.ResolveAfter)
	}

	escalated := o.escalated(job, r)
	if !maps.Equal(o.unjudged, r.unjudged) {
		o.allowCausesAgain()
	}
	o.unjudged = r.unjudged

	for _, l := range o.listeners {
		l.dropRecovered()
	}
	for f, seen := range escalated {
		o.course(f).escalate(seen)
	}
	for _, l := range o.listeners {
		l.see(job, escalated, r.judged())
	}

	o.allowForRerun(job)
	o.checkClosed(job, r)

	return o.complaints
}

// CloseIssue notes that a person closed an issue.
func (o *Oracle) CloseIssue(incident string) {
	for _, l := range o.listeners {
		if l.sink == Issues && l.open[incident] {
			delete(l.open, incident)
			l.allowDuplicates()
		}
	}
}

// LoseRecords notes that the records of a day, and of any later one, may be gone.
func (o *Oracle) LoseRecords(day int) {
	o.doubtRecords()
	for _, c := range o.courses {
		c.open = c.open || c.lastOpen >= max(day, 1)
	}
	for _, l := range o.listeners {
		l.forgive(day)
		l.allowResending(day)
	}
}

// LoseJournal notes that every record is gone. A webhook cannot be asked for its ids, so they are gone too.
func (o *Oracle) LoseJournal() {
	o.LoseRecords(0)
	for _, l := range o.listeners {
		if l.sink == Webhook {
			clear(l.open)
		}
	}
}

// doubtRecords allows each finding to be told once more, and each recovery to be counted afresh.
func (o *Oracle) doubtRecords() {
	o.lossUnseen = true
	o.wellDays = 0
	for _, c := range o.courses {
		c.kept = 0
	}
	for _, l := range o.listeners {
		l.allowDuplicates()
	}
}

// allowForRerun keeps a loss's duplicate for the next scheduled job. A re-run
// of an older job does not look for the records of later ones, so that job finds the loss.
func (o *Oracle) allowForRerun(job Job) {
	o.lossUnseen = o.lossUnseen && job.Rerun
	if !o.lossUnseen {
		return
	}

	for _, l := range o.listeners {
		l.allowDuplicates()
	}
}

// allowCausesAgain is for when other cases are unjudged than before, which may be told as news.
func (o *Oracle) allowCausesAgain() {
	for _, l := range o.listeners {
		maps.DeleteFunc(l.settled, func(s subject, _ bool) bool { return !s.finding.isCase() })
	}
}

func (o *Oracle) course(f finding) *course {
	if o.courses[f] == nil {
		o.courses[f] = &course{}
	}

	return o.courses[f]
}

func (o *Oracle) complain(kind, format string, args ...any) {
	o.complaints = append(o.complaints, Complaint{Kind: kind, Detail: fmt.Sprintf(format, args...)})
}

// faults returns the findings in the suite's answers that have one of the sightings.
func (r reading) faults(sightings ...sighting) []finding {
	return slices.DeleteFunc(r.with(sightings...), func(f finding) bool { return f == unrecorded })
}

// mustWake reports whether there is a fault that no one clause can hold.
func (o *Oracle) mustWake(r reading) bool {
	faults := r.faults(present)
	mayBeHeld := len(faults) == 1 && slices.Contains(o.rules.Covered, string(faults[0]))

	return len(faults) > 0 && !mayBeHeld
}

// checkEnding checks a job's exit code and decision.
func (o *Oracle) checkEnding(job Job, r reading) {
	if job.Killed {
		return
	}

	if job.Code != 0 && !job.Unlucky {
		o.complain(JobFailed, "it exited %d", job.Code)
	}
	if o.mustWake(r) && !job.Escalated {
		o.complain(WrongWake, "nobody is woken for %q", r.faults(present))
	}
	if job.Escalated && len(r.faults(present, possible)) == 0 {
		o.complain(WrongWake, "somebody is woken for nothing")
	}
}

// escalated returns the findings that a job must tell of, as present, and those that it may, as possible.
func (o *Oracle) escalated(job Job, r reading) map[finding]sighting {
	wakes := o.mustWake(r) || job.Escalated && !job.Killed
	escalated := map[finding]sighting{}

	for _, f := range r.with(present, possible) {
		if wakes || f == unrecorded {
			escalated[f] = r.sightings[f]
		} else if job.Killed {
			escalated[f] = possible
		}
	}

	return escalated
}

// checkClosed checks that nothing is open once all has been well for one cycle more than a recovery takes.
func (o *Oracle) checkClosed(job Job, r reading) {
	switch {
	case job.Forgetful || !job.Recorded:
		o.doubtRecords()
	case job.Unlucky || job.Escalated || len(r.faults(present)) > 0:
		o.wellDays = 0
	case !job.Rerun:
		o.wellDays++
	}

	waiting := slices.ContainsFunc(slices.Collect(maps.Values(o.courses)), func(c *course) bool { return c.open })
	if waiting || o.wellDays <= o.rules.ResolveAfter {
		return
	}

	for _, l := range o.listeners {
		l.checkAllClosed()
	}
}
