package dossier

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// dossier is layer 2: what the operator did, saw and decided.
func (a *Alert) dossier(p *page) {
	p.paragraph("## 2. The dossier")
	a.moves(p)
	items := []string{"**Decision:** " + a.ruling()}
	if a.cycle.Rule.StructuralCases > 0 {
		items = append(items, "**Rule:** "+Rule(a.cycle.Rule)+".")
	}
	items = append(items, "**Spent:** "+a.spent(), "**Walls:** "+Walls(a.cycle.Probe, prose), "**Cadence:** "+a.cadence())
	if a.decision.Gap != "" {
		items = append(items, "**Journal:** it has a gap, and a streak that reaches back to it is unknown: "+prose(a.decision.Gap)+".")
	}
	if a.cycle.RepeatsOldJob {
		items = append(items, "**Re-run:** this repeats an older job, so it ends no streak and no incident.")
	}
	for _, note := range a.cycle.Notes[:min(len(a.cycle.Notes), foldAfter)] {
		items = append(items, "**Note:** "+prose(note))
	}
	p.bullets(items...)
	a.nextSteps(p)
}

func (a *Alert) ruling() string {
	d := a.decision
	text := "nothing to decide"
	switch {
	case d.Clause != "":
		text = "held by clause " + code(string(d.Clause))
	case d.Floor != "":
		text = "escalated on the floor " + code(string(d.Floor))
	case d.Escalate:
		text = "escalated"
	}
	if d.Policy.Digest != "" {
		text += ", under policy " + code(strings.TrimSpace(string(d.Policy.Name+" "+d.Policy.Digest)))
	}
	if d.InQuietHours {
		text += ", in quiet hours"
	}
	text += "."
	if d.Expires != "" {
		text += " The clause is about to expire: its last day is " + prose(d.Expires) + "."
	}
	if a.entry.Wakes() && a.cycle.Escalation.DryRun {
		text += " Delivery is switched off (a dry run), so no issue or message goes out."
	}
	return text
}

// Rule says a stopping rule in words.
func Rule(r cycle.Rule) string {
	what := "the suite"
	if r.Narrowed() {
		what = "the suspects"
	}
	text := fmt.Sprintf("at most %s of %s; drift at %s; structural at %s in one run",
		display.Count(r.MaxReruns, "re-run"), what, display.Count(r.RedsForDrift(), "red"), display.Count(r.StructuralCases, "regressed case"))
	if r.TransientErrors > 0 {
		text += fmt.Sprintf("; up to %s a run measured again", display.Count(r.TransientErrors, "errored case"))
	}
	return text
}

func (a *Alert) spent() string {
	c, cost := a.cycle, a.entry.Cost
	if len(c.Runs) == 0 {
		return "nothing."
	}
	text := fmt.Sprintf("%d of at most %d calls to the target in %s", cost.Calls, c.Budget.MaxCalls, display.Count(len(c.Runs), "run"))
	if cost.Assumed {
		text += " (by the plan, where a run did not report its own)"
	}
	if saved := len(c.Runs)*c.Budget.PlannedPerRun - cost.Calls; saved > 0 && c.Rule.Narrowed() {
		text += fmt.Sprintf(", %d saved by re-running only the suspects", saved)
	}
	if cost.GraderCalls != nil && *cost.GraderCalls > 0 {
		text += "; " + display.Count(*cost.GraderCalls, "call") + " to the judge"
	}
	return text + "; " + money(cost) + "."
}

func money(cost cycle.Cost) string {
	switch {
	case cost.USD == nil:
		return "the cost in money is not known"
	case cost.Partial:
		return fmt.Sprintf("at least $%.4f", *cost.USD)
	}
	return fmt.Sprintf("$%.4f", *cost.USD)
}

// Walls says how each wall stands, with other people's words shown by text.
func Walls(probe *cycle.Probe, text func(string) string) string {
	if probe == nil {
		return "not probed."
	}
	var states, details []string
	for _, w := range probe.Findings() {
		states = append(states, w.Name+" "+strings.ReplaceAll(string(cmp.Or(w.State, "unknown")), "-", " "))
		details = append(details, w.Detail)
	}
	writable := map[string]string{"enforced": "cannot", "unenforced": "could"}[probe.PolicyWall]
	return text(fmt.Sprintf("%s. %s This identity %s write the config (%s).",
		strings.Join(states, ", "), strings.Join(details, " "), cmp.Or(writable, "may be able to"), cmp.Or(probe.PolicyWall, "not probed")))
}

func (a *Alert) cadence() string {
	c := a.cycle
	text := cmp.Or(some(c.Cadence, foldAfter, code), "not known")
	if c.Workflow == "" {
		text += ", not checked against a workflow."
	} else {
		text += ", as " + code(c.Workflow) + " schedules."
	}
	if a.decision.Missed > 0 {
		text += fmt.Sprintf(" **Missed since the last record: %s.**", display.Count(a.decision.Missed, "scheduled cycle"))
	}
	return text
}

func (a *Alert) nextSteps(p *page) {
	c, e := a.cycle, a.entry
	if e.Verdict == cycle.Clean {
		return
	}
	if c.Reproduce != "" {
		p.paragraph("To see it for yourself:")
		p.paragraph("%s", block("sh", c.Reproduce, display.MaxSentence))
	}
	if e.Verdict.Regression() {
		p.paragraph("If the change is wanted, a person approves a new baseline; the operator cannot.")
	}
	if e.VerdictEscalates {
		command, where := "operator answer "+c.Key+" yes"+display.ConfigFlag(path.Base(cmp.Or(c.Config, cycle.DefaultConfig))), ""
		if c.Watch != "" {
			command += " --name " + display.Quote(c.Watch)
		}
		if dir := path.Dir(c.Config); dir != "." {
			where = " in " + code(dir)
		}
		p.paragraph("Would you have wanted to be woken? Say yes, no or unsure: comment %s on an issue of this watch, or run %s%s.",
			code("/wanted yes "+c.Key), code(command), where)
	}
}
