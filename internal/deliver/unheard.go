package deliver

import (
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
)

// WhyUnheard says why a cycle that wakes somebody reaches nobody through these outlets, or returns "" if it does.
func (o Outlets) WhyUnheard(s Settings, c config.Escalation, e *cycle.Entry) string {
	position, _ := s.position(c) // the cycle reports a switch that is not understood

	switch {
	case !e.Wakes(), o.Issues != nil, len(o.Sinks) > 0 && o.Webhook.Takes(e):
		return ""
	case len(o.Sinks) > 0:
		return "webhook_on leaves out this kind of incident"
	case s.OffBranch:
		return "this is not the default branch"
	case position >= switchUnknown:
		return "there is no issue or webhook to send it to"
	default:
		return cycle.SwitchedOff
	}
}
