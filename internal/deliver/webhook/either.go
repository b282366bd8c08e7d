package webhook

// eventWithBlocks is the body for an address whose format is not known. It is
// an event and a Slack message at once, since each reader skips the other's keys.
type eventWithBlocks struct {
	Event
	Markup      bool         `json:"mrkdwn"`
	UnfurlLinks bool         `json:"unfurl_links"`
	Blocks      []slackBlock `json:"blocks"`
}

func newEventWithBlocks(e Event) eventWithBlocks {
	blocks := newSlackMessage(e).Blocks
	e.Text = slackEscapes.Replace(e.Text)

	return eventWithBlocks{Event: e, Blocks: blocks}
}
