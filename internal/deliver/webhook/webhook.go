// Package webhook is the sink that posts incidents to one address, as the
// operator's own JSON event or as a Slack message.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/incident"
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
	// Kinds are the kinds of incident that it takes. Empty means all.
	Kinds []cycle.IncidentKind
	Retry web.RetryPolicy
}

// Name keys the sink's receipts.
func (w *Webhook) Name() string { return "webhook:" + w.Watch }

// States returns where each incident that the webhook takes stands. A webhook
// cannot be asked, so the receipts are all there is.
func (w *Webhook) States(_ context.Context, j *cycle.Journal) (map[cycle.IncidentKind]incident.State, error) {
	received := incident.States(&cycle.Journal{Receipts: trustedReceipts(j)}, w.Name())

	states := map[cycle.IncidentKind]incident.State{}
	for _, kind := range cycle.IncidentKinds {
		state := received[kind]

		switch {
		case w.takes(kind):
			states[kind] = state
		case kind == cycle.IncidentSystemError && w.takes(cycle.IncidentRegression):
			// An errored case must not hide a regression from those who asked for regressions.
			state.Only = func(e *cycle.Entry) bool { return len(e.Facts) > 0 }
			states[kind] = state
		}
	}

	return states, nil
}

func (w *Webhook) takes(kind cycle.IncidentKind) bool {
	return len(w.Kinds) == 0 || slices.Contains(w.Kinds, kind)
}

// trustedReceipts returns the receipts, less what they announced before the
// latest gap. The gap may hide a recovery, after which all that is news again.
func trustedReceipts(j *cycle.Journal) []cycle.Receipt {
	gaps := j.Unhealed()
	if len(gaps) == 0 {
		return j.Receipts
	}

	latest := gaps[len(gaps)-1]
	receipts := slices.Clone(j.Receipts)
	for i := 0; i < len(receipts) && receipts[i].At.Before(latest.At); i++ {
		receipts[i].Announced = nil
	}

	return receipts
}

// Send posts a message, unless it is a quiet one. An incident is named after its kind and the cycle that opened it.
func (w *Webhook) Send(ctx context.Context, m alert.Message) (ref, author string, err error) {
	ref = m.Ref
	if m.Step == cycle.StepOpen {
		ref = string(m.Kind) + ":" + m.Entry.Key
	}

	if m.Step == cycle.StepQuiet {
		return ref, "", nil
	}

	return ref, "", w.post(ctx, newEvent(m, ref))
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
