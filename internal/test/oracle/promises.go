package oracle

import (
	"maps"
	"slices"
)

// checkNews checks that a job raises no more alarms than it has news.
func (l *listener) checkNews(job Job, delivery Delivery) {
	news := 0
	for _, e := range l.waiting {
		if e.news {
			news++
		}
	}

	alarms := slices.DeleteFunc(slices.Clone(delivery.Notices), func(n Notice) bool { return n.Closes })
	sentTwice := delivery.LostReply && news > 0

	switch {
	case len(alarms) > news && !sentTwice:
		l.oracle.complain(Duplicate, "%s: %d alarms, with %d findings that may be news", l.sink, len(alarms), news)
	case news == 0 && job.Escalated && job.canDeliver(l.sink):
		l.oracle.Tally.Repeats++
	}
}

// checkStillOpen checks that each case that has drifted, and cannot have recovered, has an open incident.
func (l *listener) checkStillOpen() {
	for s := range l.settled {
		wasTold := len(l.told[s.finding]) > 0
		if s.judged && s.finding.isCase() && wasTold && !l.knows(s.finding) {
			l.oracle.complain(ClosedEarly, "%s: %s, told in %q", l.sink, s.finding, l.told[s.finding])
			delete(l.settled, s)
		}
	}
}

// settle checks a job that could deliver: people know of its own findings, and have had what they were owed.
func (l *listener) settle(job Job, own []*escalation, escalated map[finding]sighting) {
	unheard := map[string][]finding{}

	for _, e := range own {
		if escalated[e.finding] != present {
			continue
		}

		if e.owed == "" && !l.knows(e.finding) {
			e.owed = NeverHeard
		}
		if e.owed != "" {
			unheard[e.owed] = append(unheard[e.owed], e.finding)
			e.owed = ""
		}
		l.settled[e.subject] = true
	}

	// A job that could not read the earlier records does not know what is owed.
	if !job.Forgetful {
		l.endWaiting(job)
	}

	for _, kind := range slices.Sorted(maps.Keys(unheard)) {
		l.oracle.complain(kind, "%s: %q", l.sink, unheard[kind])
	}
}

// endWaiting checks that all that was owed has come.
func (l *listener) endWaiting(job Job) {
	var unheard []finding
	for _, e := range l.waiting {
		if e.owed != "" {
			unheard = append(unheard, e.finding)
		}
		e.sentOn = job.Day
	}

	if len(unheard) > 0 {
		l.oracle.complain(NeverLate, "%s: %q", l.sink, unheard)
	}

	l.sent = append(l.sent, l.waiting...)
	l.waiting = nil
}

// checkAllClosed checks that no incident is open. It complains of each only once.
func (l *listener) checkAllClosed() {
	l.oracle.Tally.Closings += l.closings
	l.closings = 0

	for _, incident := range slices.Sorted(maps.Keys(l.open)) {
		if !l.letBe[incident] {
			l.oracle.complain(LeftOpen, "%s: %s", l.sink, incident)
		}
		l.letBe[incident] = true
	}
}
