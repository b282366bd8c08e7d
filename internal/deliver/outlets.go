package deliver

import (
	"errors"
	"strings"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/deliver/issues"
	"github.com/operator/operator/internal/deliver/webhook"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/inbox"
	"github.com/operator/operator/internal/web"
)

// The ways in which the settings fall short of what was asked for.
var (
	errHeartbeatURL = errors.New("the heartbeat's address (heartbeat-url, or OPERATOR_HEARTBEAT_URL) " +
		"is not an http or https URL")
	// errBadSwitch does not quote the value, which may be a secret that was mapped to the wrong variable.
	errBadSwitch = errors.New("the switch (the escalate input, or OPERATOR_ESCALATE) has a value that is not " +
		"understood; make it true or false")
	errNoGitHub = errors.New("the switch is on and destination is github-issue, " +
		"but there is no token or no repository; set GITHUB_TOKEN and GITHUB_REPOSITORY")
	errNoWebhook = errors.New("the switch is on, but the webhook has no http or https address; " +
		"set OPERATOR_WEBHOOK_URL, or the webhook-url input")
	errNoSink = errors.New("the switch is on, but nobody can be reached; " +
		`set GITHUB_TOKEN and GITHUB_REPOSITORY, or OPERATOR_WEBHOOK_URL, or say destination = "none"`)
)

// Settings is what the environment, not the config, says about delivery.
type Settings struct {
	Watch string
	// Switch is the escalate input or OPERATOR_ESCALATE, as it was given.
	Switch string
	// OffBranch says that this is not the default branch's cycle, so it reaches nobody.
	OffBranch bool
	// GitHub is nil where a token or the repository is not known.
	GitHub        *github.Client
	WebhookURL    string
	WebhookSecret string
	HeartbeatURL  string
	Retry         web.RetryPolicy
}

// Outlets are the places that a cycle reaches.
type Outlets struct {
	Sinks []Sink
	// Issues is nil unless it is among Sinks.
	Issues *issues.Issues
	// Inbox has the answers that were left on the issues. It is nil when Issues is.
	Inbox *inbox.Inbox
	// Webhook is there whenever it has an address, so that it can be tested with the switch off.
	Webhook   *webhook.Webhook
	Heartbeat string

	// closing has the sinks of a config's dry run, which hear only that a refusal is over.
	closing []Sink
}

// Connect works out the outlets. With an error it still returns those that
// work, so that the refusal can reach them.
func Connect(s Settings, c config.Escalation) (Outlets, error) {
	outlets := Outlets{Webhook: s.webhook(c)}

	position, badSwitch := s.position(c)
	if s.OffBranch {
		return outlets, badSwitch
	}

	var badHeartbeat error
	outlets.Heartbeat, badHeartbeat = s.heartbeat()
	err := errors.Join(badSwitch, badHeartbeat)

	switch position {
	case switchOn:
		outlets.addSinks(s, c)
		err = errors.Join(err, outlets.checkSinks(s, c))
	case switchUnknown:
		outlets.addSinks(s, c)
	case switchDryRun:
		live := Outlets{Webhook: outlets.Webhook}
		live.addSinks(s, c)
		outlets.closing = closingOnly(live.Sinks)
	case switchOff:
	}

	return outlets, err
}

// position is where the switch stands.
type position int

const (
	// switchOff was said by the environment, and switchDryRun by the config.
	switchOff position = iota
	switchDryRun
	// switchUnknown always comes with a refusal, which goes to every sink that the environment names.
	switchUnknown
	switchOn
)

// position reads the switch. Where it is not given, the config decides.
func (s Settings) position(c config.Escalation) (position, error) {
	switch strings.ToLower(strings.TrimSpace(s.Switch)) {
	case "":
		return configPosition(c), nil
	case "true":
		return switchOn, nil
	case "false":
		return switchOff, nil
	case "no", "off", "0":
		return switchOff, errBadSwitch
	default:
		return switchUnknown, errBadSwitch
	}
}

func configPosition(c config.Escalation) position {
	switch {
	case !c.DryRun:
		return switchOn
	case c.SwitchUnknown:
		return switchUnknown
	default:
		return switchDryRun
	}
}

// webhook returns the webhook, or nil if it has no address.
func (s Settings) webhook(c config.Escalation) *webhook.Webhook {
	if !web.IsURL(s.WebhookURL) {
		return nil
	}

	hook := &webhook.Webhook{
		URL:    s.WebhookURL,
		Secret: s.WebhookSecret,
		Slack:  c.Webhook == "slack",
		Either: c.WebhookUnknown,
		Watch:  s.Watch,
		Kinds:  c.WebhookOn,
		Retry:  s.Retry,
	}
	if s.GitHub != nil {
		hook.Repository = s.GitHub.FullName()
	}

	return hook
}

func (s Settings) heartbeat() (string, error) {
	if s.HeartbeatURL != "" && !web.IsURL(s.HeartbeatURL) {
		return "", errHeartbeatURL
	}

	return s.HeartbeatURL, nil
}

func (o *Outlets) addSinks(s Settings, c config.Escalation) {
	if s.GitHub != nil && c.Destination != config.ToNone {
		o.Issues = &issues.Issues{GitHub: s.GitHub, Watch: s.Watch, Labels: c.Labels, Assignees: c.Assignees}
		o.Inbox = &inbox.Inbox{GitHub: s.GitHub, Issues: o.Issues}
		o.Sinks = append(o.Sinks, o.Issues)
	}

	if o.Webhook != nil {
		o.Sinks = append(o.Sinks, o.Webhook)
	}
}

// checkSinks refuses a switch that is on with less behind it than was asked for.
func (o *Outlets) checkSinks(s Settings, c config.Escalation) error {
	wantsWebhook := c.Webhook != "" || s.WebhookURL != ""

	switch {
	case o.Issues == nil && c.Destination == config.ToIssue:
		return errNoGitHub
	case o.Webhook == nil && wantsWebhook:
		return errNoWebhook
	case len(o.Sinks) == 0 && c.Destination != config.ToNone:
		return errNoSink
	default:
		return nil
	}
}
