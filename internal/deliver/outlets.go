package deliver

import (
	"errors"
	"fmt"
	"strings"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/web"
)

// Settings is what the environment, not the config, says about delivery.
type Settings struct {
	Watch string
	// Switch is the escalate input or OPERATOR_ESCALATE, as it was given.
	Switch string
	// OffBranch says that this is not the default branch's cycle, so it reaches nobody.
	OffBranch bool
	// GitHub is nil where a token or the repository is not known.
	GitHub                                  *github.Client
	WebhookURL, WebhookSecret, HeartbeatURL string
	Retry                                   web.RetryPolicy
}

// Outlets are the places that a cycle reaches.
type Outlets struct {
	Sinks []Sink
	// Issues is nil unless it is among Sinks.
	Issues *Issues
	// Webhook is there whenever it has an address, so that it can be tested with the switch off.
	Webhook   *Webhook
	Heartbeat string
}

// Connect works out the outlets. With an error it still returns those that
// work, so that the refusal can reach them.
func Connect(s Settings, c config.Escalation) (o Outlets, err error) {
	if web.IsURL(s.WebhookURL) {
		o.Webhook = &Webhook{URL: s.WebhookURL, Secret: s.WebhookSecret, Slack: c.Webhook == "slack", Watch: s.Watch, Kinds: c.WebhookOn, Retry: s.Retry}
	}
	on := !c.DryRun
	switch word := strings.ToLower(strings.TrimSpace(s.Switch)); word {
	case "true", "false":
		on = word == "true"
	case "":
	default:
		return o, fmt.Errorf("the switch (the escalate input, or OPERATOR_ESCALATE) is %.40q; make it true or false", s.Switch)
	}
	if s.OffBranch {
		return o, nil
	}
	if o.Heartbeat = s.HeartbeatURL; s.HeartbeatURL != "" && !web.IsURL(s.HeartbeatURL) {
		o.Heartbeat, err = "", errors.New("the heartbeat's address (heartbeat-url, or OPERATOR_HEARTBEAT_URL) is not an http or https URL")
	}
	if !on {
		return o, err
	}

	if s.GitHub != nil && c.Destination != config.ToNone {
		o.Issues = &Issues{GitHub: s.GitHub, Watch: s.Watch, Labels: c.Labels, Assignees: c.Assignees}
		o.Sinks = append(o.Sinks, o.Issues)
	}
	if o.Webhook != nil {
		o.Sinks = append(o.Sinks, o.Webhook)
	}
	return o, errors.Join(err, o.complete(s, c))
}

// complete refuses a switch that is on with less behind it than was asked for.
func (o Outlets) complete(s Settings, c config.Escalation) error {
	switch {
	case o.Issues == nil && c.Destination == config.ToIssue:
		return errors.New("the switch is on and destination is github-issue, but there is no token or no repository; set GITHUB_TOKEN and GITHUB_REPOSITORY")
	case o.Webhook == nil && (c.Webhook != "" || s.WebhookURL != ""):
		return errors.New("the switch is on, but the webhook has no http or https address; set OPERATOR_WEBHOOK_URL, or the webhook-url input")
	case len(o.Sinks) == 0 && c.Destination != config.ToNone:
		return errors.New(`the switch is on, but nobody can be reached; set GITHUB_TOKEN and GITHUB_REPOSITORY, or OPERATOR_WEBHOOK_URL, or say destination = "none"`)
	}
	return nil
}
