package alert

import (
	"fmt"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// Incidents returns a sentence on each incident that is open in a sink, or that this cycle closed. For example:
//
//	The regression incident is open as issue #3, which already told of each finding, so nobody is notified again.
//	The regression incident is open as issue #3, at 1 of 2 green cycles.
func (a *Alert) Incidents(s Style) []string {
	sentences := make([]string, len(a.decision.Incidents))
	for i, standing := range a.decision.Incidents {
		sentences[i] = s.standing(standing)
	}

	return sentences
}

func (s Style) standing(at cycle.Standing) string {
	if at.Failed {
		return "Delivery to the " + s.Prose(at.Sink) + " failed. What is owed goes out with the next cycle."
	}

	subject := "The " + s.Prose(string(at.Incident)) + " incident"
	switch at.Step {
	case cycle.StepOpen:
		return fmt.Sprintf("%s was opened as %s, at %s.", subject, s.notice(at), progress(at))
	case cycle.StepGrow:
		return fmt.Sprintf("%s has grown in %s, and is at %s.", subject, s.notice(at), progress(at))
	case cycle.StepQuiet:
		return fmt.Sprintf("%s is open as %s, which already told of each finding, so nobody is notified again. "+
			"It is at %s.", subject, s.notice(at), progress(at))
	case cycle.StepClose:
		return fmt.Sprintf("%s, %s, was closed.", subject, s.notice(at))
	default:
		return fmt.Sprintf("%s is open as %s, at %s.", subject, s.notice(at), progress(at))
	}
}

// notice names an incident as its sink does.
func (s Style) notice(at cycle.Standing) string {
	if at.Sink == "issues" {
		return "issue " + s.Name("#"+at.Ref)
	}

	return "the " + s.Prose(at.Sink) + "'s " + s.Name(at.Ref)
}

func progress(at cycle.Standing) string {
	text := fmt.Sprintf("%d of %s", at.Greens, display.Count(at.Needed, "green cycle"))
	if at.Findings > 1 {
		text += fmt.Sprintf(" for the slowest of its %d findings", at.Findings)
	}

	return text
}
