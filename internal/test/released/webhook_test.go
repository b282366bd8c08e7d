package released_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/operator/operator/internal/test/testbed"
)

// event is one message to the webhook.
type event struct {
	Event      string `json:"event"`
	Watch      string `json:"watch"`
	IncidentID string `json:"incident_id"`
}

// webhook listens on loopback, in place of the one that a stored watch had.
type webhook struct {
	t      *testing.T
	folder string
	url    string

	mu       sync.Mutex
	received []event
}

func newWebhook(t *testing.T, folder string) *webhook {
	h := &webhook{t: t, folder: folder}

	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	h.url = server.URL

	return h
}

func (h *webhook) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	var e event
	if err := json.UnmarshalRead(r.Body, &e); err != nil {
		h.t.Errorf("the webhook was sent something other than an event: %v", err)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	h.received = append(h.received, e)
}

// events returns what this version has sent, or nil.
func (h *webhook) events() []event {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.received)
}

// opening returns the event with which the released version opened its incident.
func (h *webhook) opening() event {
	h.t.Helper()
	first, _, _ := strings.Cut(testbed.Read(h.t, released(h.folder, "webhook.jsonl")), "\n")
	return decode[event](h.t, first)
}

// recovery returns the event that ends that incident.
func (h *webhook) recovery() event {
	h.t.Helper()
	e := h.opening()
	e.Event = "recovered"
	return e
}
