package dossier

import (
	"encoding/json"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// Slack's limits on a header and on a section, in characters.
const slackHeader, slackSection = 150, 3000

// maxEventChecks bounds an event; the count is always whole.
const maxEventChecks = 100

// Event is the JSON form of a webhook's message.
type Event struct {
	Format   int    `json:"webhook_format"`
	Event    string `json:"event"`
	Watch    string `json:"watch"`
	Incident string `json:"incident,omitempty"`
	// Ref is the same for every event of one incident.
	Ref string `json:"incident_id,omitempty"`
	// Text is the three opening lines.
	Text       string          `json:"text"`
	Suite      string          `json:"suite,omitempty"`
	Causes     []string        `json:"causes,omitempty"`
	Key        string          `json:"cycle_key,omitempty"`
	Verdict    cycle.Verdict   `json:"verdict,omitempty"`
	Floor      string          `json:"floor,omitempty"`
	Wall       cycle.WallState `json:"wall,omitempty"`
	Checks     []cycle.Red     `json:"checks,omitempty"`
	CheckCount int             `json:"check_count,omitempty"`
	Late       []string        `json:"late_cycles,omitempty"`
	URL        string          `json:"url,omitempty"`
}

const webhookFormat = 1

// TestEvent is what `operator check --send` sends.
func TestEvent(watch string) Event {
	return Event{Format: webhookFormat, Event: "test", Watch: watch, Text: "A test from the operator\nNobody is woken.\nWhy: somebody ran operator check --send."}
}

// Event returns the message as an event of the incident called ref.
func (m Message) Event(ref string) Event {
	e := m.Entry
	event := Event{
		Format: webhookFormat, Watch: m.Watch, Incident: string(m.Kind), Ref: ref, Text: m.Opening().String(),
		Event: map[cycle.Step]string{cycle.StepOpen: "opened", cycle.StepGrow: "grown", cycle.StepClose: "recovered"}[m.Step],
		Key:   e.Key, Verdict: e.Verdict, Floor: string(e.Floor), Wall: e.Wall, URL: m.JobURL, Suite: m.Alert.cycle.Suite,
	}
	for _, cause := range e.Causes[:min(len(e.Causes), foldAfter)] {
		event.Causes = append(event.Causes, display.Sentence(cause.Text))
	}
	for _, wall := range e.Breaches {
		event.Causes = append(event.Causes, display.Sentence(wall.Detail))
	}
	if m.Accepted {
		event.Event = "accepted"
	}
	for _, red := range e.Reds {
		if event.CheckCount += one(red.Decisive); red.Decisive && len(event.Checks) < maxEventChecks {
			event.Checks = append(event.Checks, red)
		}
	}
	for _, late := range m.Late[:min(len(m.Late), maxEventChecks)] {
		event.Late = append(event.Late, late.Key)
	}
	return event
}

// JSON returns the event as a request body.
func (e Event) JSON() ([]byte, error) { return json.Marshal(e) }

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackText is a plain_text object, in which Slack makes no markup and no mention.
func slackText(s string, limit int) map[string]any {
	text := []rune(slackEscapes.Replace(s))
	if len(text) > limit {
		text = append(text[:limit-1], '…')
	}
	return map[string]any{"type": "plain_text", "text": string(text), "emoji": false}
}

// Slack returns the event as a body for an incoming webhook.
func (e Event) Slack() ([]byte, error) {
	what, rest, _ := strings.Cut(e.Text, "\n")
	for _, cause := range e.Causes {
		rest += "\nCause: " + cause
	}
	if len(e.Late) > 0 {
		rest += "\nDelivered late: the escalation of " + display.Count(len(e.Late), "earlier cycle") + " did not get through at the time."
	}
	blocks := []map[string]any{
		{"type": "header", "text": slackText(what, slackHeader)},
		{"type": "section", "text": slackText(rest, slackSection)},
	}
	if len(e.Checks) > 0 {
		var lines []string
		for _, red := range e.Checks[:min(len(e.Checks), foldAfter)] {
			lines = append(lines, "• "+CheckName(red.Check)+": "+score(red.Before)+" → "+score(red.After)+", red in "+tally(red.Trail)+" runs")
		}
		if more := e.CheckCount - len(lines); more > 0 {
			lines = append(lines, "and "+display.Count(more, "other check"))
		}
		blocks = append(blocks, map[string]any{"type": "section", "text": slackText(strings.Join(lines, "\n"), slackSection)})
	}
	context := []any{slackText(strings.Join(strings.Fields(display.Name(e.Watch)+" "+display.Name(e.Suite)+" "+e.Incident+" "+e.Event+" "+display.Name(e.Key)), " "), slackSection)}
	if e.URL != "" {
		context = append(context, map[string]any{"type": "mrkdwn", "text": "<" + slackEscapes.Replace(e.URL) + "|the job and its artifact>", "verbatim": true})
	}
	return json.Marshal(map[string]any{
		"text": slackEscapes.Replace(what), "mrkdwn": false, "unfurl_links": false,
		"blocks": append(blocks, map[string]any{"type": "context", "elements": context}),
	})
}
