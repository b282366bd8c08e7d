package deliver

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/dossier"
	"github.com/operator/operator/internal/incident"
	"github.com/operator/operator/internal/web"
)

// Webhook posts an incident's opening, growth and end to one address.
type Webhook struct {
	URL, Secret string
	Slack       bool
	Watch       string
	// Kinds are the kinds of incident that it takes. Empty means all.
	Kinds []cycle.IncidentKind
	Retry web.RetryPolicy
}

// Name implements [Sink].
func (w *Webhook) Name() string { return "webhook:" + w.Watch }

// States implements [Sink]. A webhook cannot be asked, so the receipts are all there is.
func (w *Webhook) States(_ context.Context, j *cycle.Journal) (map[cycle.IncidentKind]incident.State, error) {
	// A receipt lost in a gap may have been that of a recovery, so what was announced before is news again.
	heard := slices.Clone(j.Receipts)
	var gap time.Time
	for _, hole := range j.Gaps {
		if hole.State != cycle.GapHealed {
			gap = hole.At
		}
	}
	for i := 0; i < len(heard) && heard[i].At.Before(gap); i++ {
		heard[i].Announced = nil
	}
	received, standings := incident.States(&cycle.Journal{Receipts: heard}, w.Name()), map[cycle.IncidentKind]incident.State{}
	for _, kind := range cycle.IncidentKinds {
		switch s := received[kind]; {
		case len(w.Kinds) == 0 || slices.Contains(w.Kinds, kind):
			standings[kind] = s
		case kind == cycle.IncidentSystemError && slices.Contains(w.Kinds, cycle.IncidentRegression):
			// An errored case must not hide a regression from those who asked for regressions.
			s.Only = func(e *cycle.Entry) bool { return len(e.Facts) > 0 }
			standings[kind] = s
		}
	}
	return standings, nil
}

// Send implements [Sink]. An incident is named after its kind and the cycle that opened it.
func (w *Webhook) Send(ctx context.Context, m dossier.Message) (ref, author string, err error) {
	if ref = m.Ref; m.Step == cycle.StepOpen {
		ref = string(m.Kind) + ":" + m.Entry.Key
	}
	if m.Step == cycle.StepQuiet {
		return ref, "", nil
	}
	return ref, "", w.Post(ctx, m.Event(ref))
}

// Post sends one event.
func (w *Webhook) Post(ctx context.Context, event dossier.Event) error {
	encode := event.JSON
	if w.Slack {
		encode = event.Slack
	}
	body, err := encode()
	if err != nil {
		return err
	}
	header := map[string]string{"Content-Type": "application/json"}
	if w.Secret != "" {
		mac := hmac.New(sha256.New, []byte(w.Secret))
		mac.Write(body)
		header["X-Operator-Signature-256"] = "sha256=" + hex.EncodeToString(mac.Sum(nil))
	}
	_, err = web.Do(ctx, w.Retry.Client(web.Always), web.Request{Method: http.MethodPost, URL: w.URL, Header: header, Body: body})
	return err
}
