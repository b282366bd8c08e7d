// Package webhook is the sink that posts incidents to one address, as the
// operator's own JSON event or as a Slack message.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/web"
)

// Webhook posts an incident's opening, growth and end.
type Webhook struct {
	URL string
	// Secret, if there is one, signs each body.
	Secret string
	Slack  bool
	// Either says that the format is not known, so that the body must suit Slack too.
	Either bool
	Watch  string
	// Repository is OWNER/NAME, where that is known.
	Repository string
	// Kinds are the kinds of incident that it takes. Empty means all.
	Kinds []cycle.IncidentKind
	Retry web.RetryPolicy
}

// Name keys the sink's receipts.
func (w *Webhook) Name() string { return "webhook:" + w.Watch }

// Send posts a message, unless it is a quiet one.
func (w *Webhook) Send(ctx context.Context, m alert.Message) (ref, author string, err error) {
	if m.Step == cycle.StepQuiet {
		return m.Ref, "", nil
	}

	return m.Ref, "", w.post(ctx, newEvent(m))
}

// SendTest posts an event that belongs to no incident, for `operator check --send`.
func (w *Webhook) SendTest(ctx context.Context) error { return w.post(ctx, testEvent(w.Watch)) }

func (w *Webhook) post(ctx context.Context, event Event) error {
	body, err := w.encode(event)
	if err != nil {
		return err
	}

	header := map[string]string{"Content-Type": "application/json"}
	if w.Secret != "" {
		header["X-Operator-Signature-256"] = w.sign(body)
	}

	request := web.Request{Method: http.MethodPost, URL: w.URL, Header: header, Body: body}
	_, err = web.Do(ctx, w.Retry.Client(web.Always), request)

	return err
}

func (w *Webhook) encode(event Event) ([]byte, error) {
	var body any = event
	if w.Slack {
		body = newSlackMessage(event)
	} else if w.Either {
		body = newEventWithBlocks(event)
	}

	return json.Marshal(body, jsonio.Stable, jsontext.EscapeForHTML(true))
}

func (w *Webhook) sign(body []byte) string {
	mac := hmac.New(sha256.New, []byte(w.Secret))
	mac.Write(body)

	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}
