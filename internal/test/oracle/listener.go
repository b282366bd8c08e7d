package oracle

import (
	"maps"
	"slices"
	"strings"
)

// headlineNames is the most findings that an issue's line about a late cycle names.
const headlineNames = 2

// listener is the people behind one sink: what they know, and what they are waiting for.
type listener struct {
	oracle *Oracle
	sink   Sink

	// open has the incidents that they believe to be open.
	open map[string]bool
	// letBe has those that draw no complaint for staying open, until their next alarm.
	letBe map[string]bool
	// closings counts those that were closed since the last time that all had to be.
	closings int
	// told has the incidents that named each finding. It moves to toldBefore when the finding recovers.
	told       map[finding][]string
	toldBefore map[finding][]string
	// settled has what cannot be news to them.
	settled map[subject]bool
	// waiting has what was escalated since the last job that could deliver, and sent all that was before.
	waiting []*escalation
	sent    []*escalation
}

// subject is a finding in a judged cycle, or in an unjudged one. A case that is red
// beside an error is only a suspect, so its drift in a judged cycle may be told as well.
type subject struct {
	finding finding
	judged  bool
}

// escalation is one finding of one job.
type escalation struct {
	subject
	day int
	key string
	// sentOn is the day of the job that could deliver it.
	sentOn int
	// crowded says that the job had more findings than a headline names.
	crowded bool
	// news says that it may notify. owed is the complaint if it does not, and is empty if it need not.
	news bool
	owed string
}

func newListener(o *Oracle, sink Sink) *listener {
	return &listener{
		oracle:     o,
		sink:       sink,
		open:       map[string]bool{},
		letBe:      map[string]bool{},
		told:       map[finding][]string{},
		toldBefore: map[finding][]string{},
		settled:    map[subject]bool{},
	}
}

// dropRecovered makes news of each finding that has recovered.
func (l *listener) dropRecovered() {
	for f, incidents := range l.told {
		if l.oracle.course(f).recovered {
			l.toldBefore[f] = incidents
			delete(l.told, f)
		}
	}

	maps.DeleteFunc(l.settled, func(s subject, _ bool) bool { return l.oracle.course(s.finding).mayHaveRecovered })
}

// forgive lets off the messages of a day and of later ones, whose records are lost.
func (l *listener) forgive(day int) {
	for _, e := range l.waiting {
		if e.day >= day {
			e.owed = ""
		}
	}
}

// allowDuplicates lets each finding notify once more.
func (l *listener) allowDuplicates() {
	clear(l.settled)
	for _, e := range l.waiting {
		e.news = true
	}
}

// allowResending lets the late messages of a day, and of later ones, come again, since their receipts are lost.
func (l *listener) allowResending(day int) {
	for _, e := range l.sent {
		if e.day < day && e.sentOn >= day {
			l.waiting = append(l.waiting, &escalation{subject: e.subject, day: e.day, key: e.key, news: true})
		}
	}
}

func (l *listener) anyOpen(incidents []string) bool {
	return slices.ContainsFunc(incidents, func(incident string) bool { return l.open[incident] })
}

// knows reports whether an open incident has told of a finding since it last recovered.
func (l *listener) knows(f finding) bool { return l.anyOpen(l.told[f]) }

// see takes in one job, with the findings that it escalated.
func (l *listener) see(job Job, escalated map[finding]sighting, judged bool) {
	if job.Forgetful {
		l.allowDuplicates()
	}

	earlier := len(l.waiting)
	for _, f := range slices.Sorted(maps.Keys(escalated)) {
		l.waiting = append(l.waiting, l.expect(job, subject{f, judged}, escalated))
	}
	own := l.waiting[earlier:]

	delivery := job.Deliveries[l.sink]
	l.checkNews(job, delivery)
	for _, notice := range delivery.Notices {
		l.hear(job, notice)
	}
	l.checkStillOpen()

	if job.canDeliver(l.sink) {
		l.settle(job, own, escalated)
	}
	l.allowForLosses(job, own, delivery)
}

// expect says what one finding of a job may do and must do.
func (l *listener) expect(job Job, s subject, escalated map[finding]sighting) *escalation {
	e := &escalation{
		subject: s,
		day:     job.Day,
		key:     job.Key,
		crowded: len(escalated) > headlineNames,
		news:    !l.settled[s],
	}
	if escalated[s.finding] != present || l.knows(s.finding) {
		return e
	}

	grewFromFew := s.finding == manyErrored && l.knows(errored) || s.finding == manyMissing && l.knows(missing)
	switch {
	case grewFromFew:
		e.owed = GrowthMissed
	case l.anyOpen(l.toldBefore[s.finding]):
		e.owed = ReturnMissed
	default:
		e.owed = NeverHeard
	}

	return e
}

// hear takes in one notice.
func (l *listener) hear(job Job, notice Notice) {
	if notice.Closes {
		if l.open[notice.Incident] {
			l.closings++
		}
		delete(l.open, notice.Incident)

		return
	}

	// A job whose upload is in doubt says that it is not recorded. The next finds the record, and
	// has no sign that anything was sent. So the webhook's id stays open until a record is really lost.
	falseAlarm := job.UploadInDoubt && l.sink == Webhook && unrecorded.isIn(notice.Text)
	l.letBe[notice.Incident] = falseAlarm
	l.open[notice.Incident] = true

	for _, e := range l.waiting {
		if l.tells(job, notice, e) {
			l.told[e.finding] = append(l.told[e.finding], notice.Incident)
			l.pay(job, e)
		}
	}
}

// tells reports whether a notice tells of an escalation. An issue has one line for each late
// cycle, so there the cycle's key stands for more findings than that line can name.
func (l *listener) tells(job Job, notice Notice, e *escalation) bool {
	// An issue about a lost record quotes the alert, but closes whatever becomes of the alert's findings.
	if unrecorded.isIn(notice.Text) {
		return e.finding == unrecorded
	}

	late := e.key != job.Key && e.key != ""
	byKey := l.sink == Issues && late && e.crowded && strings.Contains(notice.Text, e.key)

	return byKey || e.finding.isIn(notice.Text)
}

// pay counts a message that was owed and has come.
func (l *listener) pay(job Job, e *escalation) {
	tally := &l.oracle.Tally

	switch e.owed {
	case "":
		return
	case ReturnMissed:
		tally.Returns++
	case GrowthMissed:
		tally.Growths++
	}

	tally.Heard++
	if e.day < job.Day {
		tally.Late++
	}
	e.owed = ""
}

// allowForLosses excuses what a job's bad luck explains.
func (l *listener) allowForLosses(job Job, own []*escalation, delivery Delivery) {
	// The operator cannot know that a message arrived if it lost the reply, or broke off before the end.
	brokeOff := (delivery.Failed || job.Killed) && len(delivery.Notices) > 0
	if delivery.LostReply || brokeOff {
		l.allowDuplicates()
	}

	if job.Recorded {
		return
	}
	for _, e := range own {
		e.owed = ""
	}
	l.allowResending(job.Day)

	// A job that neither read the journal nor added to it has lost its ids with the whole of its journal.
	if job.Forgetful && l.sink == Webhook {
		for _, notice := range delivery.Notices {
			delete(l.open, notice.Incident)
		}
	}
}
