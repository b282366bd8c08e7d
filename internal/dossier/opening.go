package dossier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// Opening is the three lines that every message starts with.
type Opening struct {
	What, Woken, Why string
}

// Summary returns a cycle's opening as plain text.
func Summary(e *cycle.Entry) Opening { return plain.opening(e) }

func (o Opening) String() string { return o.What + "\n" + o.Woken + "\n" + o.Why }

func (s style) opening(e *cycle.Entry) Opening {
	o := Opening{What: s.happened(e), Woken: "Nobody is woken.", Why: s.text(e.Reason)}
	if e.Wakes() {
		o.Woken = "This wakes somebody."
	}
	if len(e.Breaches) > 0 {
		breach := some(e.Breaches, 3, func(w cycle.Wall) string { return s.text(fmt.Sprintf("the %s wall is %s", w.Name, w.State)) })
		if e.Escalate {
			o.What += "; " + breach
		} else {
			o.What = capital(breach) + "; the suite's verdict is " + s.text(string(e.Verdict))
		}
		o.Why = "No clause can hold a wall that is not intact. " + o.Why
	}
	return o
}

func (s style) happened(e *cycle.Entry) string {
	var reds []cycle.Red
	for _, red := range e.Reds {
		if red.Decisive || e.Verdict == cycle.Draw {
			reds = append(reds, red)
		}
	}
	checks := some(reds, 2, func(r cycle.Red) string { return s.check(r.Check) })
	label := s.text(capital(strings.ReplaceAll(string(e.Verdict), "-", " "))) + ": "
	switch {
	case e.Verdict == cycle.Clean:
		return label + "no check regressed"
	case len(e.Causes) > 0 && len(reds) > 0:
		return label + s.text(firstSentence(e.Causes[0].Text)) + "; " + checks + " regressed"
	case len(e.Causes) > 0:
		return label + s.text(firstSentence(e.Causes[0].Text))
	case len(reds) == 0:
		return label + "no check is on record for it"
	case e.Verdict == cycle.Structural || reds[0].Trail == "":
		return label + checks + " regressed"
	case slices.ContainsFunc(reds, func(r cycle.Red) bool { return tally(r.Trail) != tally(reds[0].Trail) }):
		return label + checks + " red in some of " + display.Count(e.Runs, "run")
	}
	return label + checks + " red in " + tally(reds[0].Trail) + " runs"
}

// tally says in how many of the runs that asked for it a check was red.
func tally(t cycle.Trail) string {
	return fmt.Sprintf("%d of %d", t.Count(cycle.TrailRed), len(t)-t.Count(cycle.TrailSkipped))
}

func (s style) check(c cycle.Check) string {
	if c.Aggregate() {
		return "aggregate " + s.name(c.Assertion)
	}
	return s.name(c.Assertion) + " on " + s.name(c.Case)
}

// CheckName names a check in plain text.
func CheckName(c cycle.Check) string { return plain.check(c) }

func firstSentence(text string) string {
	text, _, _ = strings.Cut(text, "\n")
	text, _, _ = strings.Cut(text, ". ")
	return display.Visible(strings.TrimRight(text, ".:"), display.MaxName)
}

func capital(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
