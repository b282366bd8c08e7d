package dossier

import (
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/incident"
)

// maxTitle leaves room under GitHub's 256 characters.
const maxTitle = 240

// Message is one notice about an incident, to be put in a sink's words.
type Message struct {
	*incident.Notice
	Watch string
	// Alert is the current cycle's, which is not Entry's when the notice is late.
	Alert *Alert
	// JobURL links the job that is sending it, if there is one.
	JobURL string
}

const unrecordedWhy = "The cycle ran, but its record could not be stored. Until that is mended, streaks are unknown and no clause with max_cycles holds. " +
	"The job's log has the cause."

func (s style) message(m Message) Opening {
	var was string
	if m.Told != nil && m.Kind != cycle.IncidentNotRecorded {
		was = " It was last reported as: " + s.opening(m.Told).What + "."
	}
	switch {
	case m.Step == cycle.StepClose && m.Accepted:
		return Opening{
			What: "Closed by a new baseline", Woken: "Nobody is woken.",
			Why: "The baseline " + s.name(m.Entry.BaselineKey) + " has accepted or removed what was reported. That is an approval, and no evidence that the scores came back." + was,
		}
	case m.Step == cycle.StepClose:
		return Opening{What: "Recovered", Woken: "Nobody is woken.", Why: "The latest cycles tested the cause of this " + string(m.Kind) + " incident and found it absent." + was}
	case m.Kind == cycle.IncidentNotRecorded:
		return Opening{What: "Cycles are not being recorded", Woken: "This wakes somebody.", Why: s.text(unrecordedWhy)}
	case m.Kind == cycle.IncidentWallCollapsed || m.Kind == cycle.IncidentProbeInconclusive:
		wall := *m.Entry
		wall.Escalate = false // so that the wall leads, whatever the verdict
		return s.opening(&wall)
	}
	return s.opening(m.Entry)
}

// Opening returns the message's three lines as plain text.
func (m Message) Opening() Opening { return plain.message(m) }

// Title returns the title of the incident's issue.
func (m Message) Title() string {
	return display.Visible(fmt.Sprintf("%s [%s]", markdown.message(m).What, code(m.Watch)), maxTitle)
}

// Body returns the body of the incident's issue. previous is the number of the issue before it, or 0.
func (m Message) Body(previous int) string {
	return fit(IssueLimit, func(p *page) {
		if m.Kind == cycle.IncidentNotRecorded {
			p.paragraph("**Cycles are not being recorded.** %s", prose(unrecordedWhy))
		}
		m.late(p)
		m.Alert.evidence(p)
		m.Alert.judgment(p)
		m.footer(p)
		if previous > 0 {
			p.paragraph("The last incident of this kind was #%d.", previous)
		}
	})
}

// Comment returns the comment that tells of a growth or a close.
func (m Message) Comment() string {
	return fit(IssueLimit, func(p *page) {
		o := markdown.message(m)
		if m.Step == cycle.StepClose {
			p.paragraph("**%s.** %s", o.What, o.Why)
			m.footer(p)
			return
		}
		p.paragraph("**This incident has grown.** %s.", o.What)
		news := map[string]bool{}
		for _, cause := range m.News {
			news[cause] = true
		}
		reds := slices.DeleteFunc(slices.Clone(m.Entry.Reds), func(r cycle.Red) bool { return !news[incident.CheckCause(r.Check)] })
		p.table([]string{"Newly regressed", "Baseline", "Now"}, len(reds), func(i int) []string {
			return []string{markdown.check(reds[i].Check), score(reds[i].Before), score(reds[i].After)}
		})
		p.causes(m.Entry.Causes)
		m.late(p)
		p.paragraph("Why: %s The issue's description has the whole alert.", o.Why)
		m.footer(p)
	})
}

func (m Message) late(p *page) {
	if len(m.Late) == 0 {
		return
	}
	p.paragraph("**Delivered late.** The escalation of %s did not get through at the time:", display.Count(len(m.Late), "earlier cycle"))
	p.entries(m.Late, "Why", func(e *cycle.Entry) string { return prose(e.Reason) })
	p.paragraph("The alert is that of the latest cycle.")
}

func (m Message) footer(p *page) {
	text := fmt.Sprintf("Watch %s, cycle %s", code(m.Watch), code(m.Entry.Key))
	if m.JobURL != "" {
		text += fmt.Sprintf(", [the job and its artifact](<%s>)", m.JobURL)
	}
	p.paragraph("%s.", text)
}

// entries writes a table of cycles with one more column.
func (p *page) entries(entries []*cycle.Entry, header string, last func(*cycle.Entry) string) {
	p.table([]string{"When", "What", "Key", header}, len(entries), func(i int) []string {
		e := entries[i]
		return []string{display.When(e.At), markdown.opening(e).What, code(e.Key), last(e)}
	})
}

// Holds returns the title and body of the standing issue, which lists the holds that nobody has answered.
func Holds(watch string, holds []*cycle.Entry) (title, body string) {
	return display.Visible("Holds waiting for an answer ["+code(watch)+"]", maxTitle), fit(IssueLimit, func(p *page) {
		p.paragraph("A hold wakes nobody, so a wrong one shows nowhere else. Would you have wanted to be woken for these?")
		p.paragraph("Comment `/wanted yes KEY`, `/wanted no KEY` or `/wanted unsure KEY`. The next cycle takes the answer and edits this list, notifying nobody.")
		if len(holds) == 0 {
			p.paragraph("Every hold has an answer.")
		}
		newestFirst := slices.Clone(holds)
		slices.Reverse(newestFirst)
		p.entries(newestFirst, "Clause", func(e *cycle.Entry) string { return code(string(e.Clause)) })
	})
}
