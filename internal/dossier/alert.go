// Package dossier turns records into text. It is the one place that escapes
// what users, suites and models wrote, and the one that knows size limits.
package dossier

import (
	"cmp"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/triage"
)

// maxOpinion is the most runes shown of a model's text.
const maxOpinion = 6000

// Alert is a decided cycle, ready to be rendered. The same records always give the same bytes.
type Alert struct {
	cycle    *cycle.Cycle
	decision cycle.Decision
	entry    *cycle.Entry
}

// New returns the alert of a cycle and its decision.
func New(c *cycle.Cycle, d cycle.Decision) *Alert {
	return Journaled(c, d, cycle.NewEntry(c, triage.Classify(c), d))
}

// Journaled is New for a cycle whose entry has been made already.
func Journaled(c *cycle.Cycle, d cycle.Decision, e *cycle.Entry) *Alert {
	return &Alert{cycle: c, decision: d, entry: e}
}

// Undecided stands in for the decision of a cycle that came with none.
func Undecided(c *cycle.Cycle) cycle.Decision {
	class := triage.Classify(c)
	wakes := class.Verdict.Escalates()
	return cycle.Decision{Ruling: cycle.Ruling{
		Verdict: class.Verdict, VerdictEscalates: wakes, Escalate: wakes, Floor: class.Floor,
		Reason: "No decision came with this cycle, so the verdict stands and no clause was consulted.",
	}}
}

// Markdown renders all three layers in at most limit bytes.
func (a *Alert) Markdown(limit int) string {
	return fit(limit, func(p *page) {
		a.evidence(p)
		a.judgment(p)
	})
}

// Evidence renders the first two layers, which is all that a model is shown.
func (a *Alert) Evidence() string { return fit(IssueLimit/2, a.evidence) }

func (a *Alert) evidence(p *page) {
	p.opening("#", a.entry)
	a.fact(p)
	a.dossier(p)
}

func (p *page) opening(heading string, e *cycle.Entry) {
	o := markdown.opening(e)
	p.paragraph("%s %s", heading, o.What)
	p.paragraph("**%s**", o.Woken)
	p.paragraph("Why: %s", o.Why)
}

func (a *Alert) judgment(p *page) {
	p.paragraph("## 3. The judgment")
	j := cmp.Or(a.cycle.Judgment, &cycle.Judgment{Absent: "No model was asked."})
	if j.Text == "" {
		p.paragraph("Not run. %s", prose(j.Absent))
		return
	}
	p.paragraph("The operator's opinion, written by the model %s from the two layers above. It is no measurement, and it changed no decision.", code(j.Model))
	p.paragraph("%s", block("text", j.Text, maxOpinion))
	if j.CutOff || len([]rune(j.Text)) > maxOpinion {
		p.paragraph("The reply was cut off before its end.")
	}
}

// causes writes the reasons for the verdict that are not checks.
func (p *page) causes(causes []cycle.Cause) {
	for _, cause := range causes[:min(len(causes), foldAfter)] {
		sentence, detail, hasDetail := strings.Cut(cause.Text, "\n")
		p.paragraph("**Cause:** %s", prose(sentence))
		if hasDetail {
			p.paragraph("%s", block("text", detail, display.MaxSentence))
		}
	}
}
