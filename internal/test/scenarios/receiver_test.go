package scenarios_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// secretPath ends the address of every receiver.
const secretPath = "/T000/the-secret-part"

// receiver is a webhook, a heartbeat or a model on loopback. Its fields may be read and set between jobs.
type receiver struct {
	t   *testing.T
	url string

	mu sync.Mutex
	// faults are the answers to the next requests, before it takes any.
	faults []githubtest.Fault
	// reply is the answer to each request that it takes.
	reply string
	// bodies and signatures are those of the requests that it took.
	bodies     []string
	signatures []string
}

func listen(t *testing.T) *receiver {
	rc := &receiver{t: t}
	server := httptest.NewServer(rc)
	t.Cleanup(server.Close)
	rc.url = server.URL + secretPath

	return rc
}

func (rc *receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails the test that reads it
	fault, reply := rc.take(string(body), r.Header.Get("X-Operator-Signature-256"))

	switch fault {
	case githubtest.None:
		fmt.Fprint(w, reply)
	case githubtest.Hang:
		<-r.Context().Done()
	default:
		w.Header().Set("Retry-After", "1")
		http.Error(w, fmt.Sprint(r.URL, r.Header), int(fault)) // as a careless gateway would
	}
}

// take records a request, unless a fault is due.
func (rc *receiver) take(body, signature string) (fault githubtest.Fault, reply string) {
	rc.mu.Lock()
	defer rc.mu.Unlock()

	if len(rc.faults) > 0 {
		fault = rc.faults[0]
		rc.faults = rc.faults[1:]

		return fault, ""
	}

	rc.bodies = append(rc.bodies, body)
	rc.signatures = append(rc.signatures, signature)

	return githubtest.None, rc.reply
}

// taken returns the bodies so far. It is safe while a request that the operator gave up on is still being served.
func (rc *receiver) taken() []string {
	rc.mu.Lock()
	defer rc.mu.Unlock()

	return slices.Clone(rc.bodies)
}

// fail gives a fault to the next requests. It replaces any earlier fault.
func (rc *receiver) fail(fault githubtest.Fault, times int) {
	rc.mu.Lock()
	defer rc.mu.Unlock()

	rc.faults = slices.Repeat([]githubtest.Fault{fault}, times)
}

// refuse points the receiver's address at a port that refuses connections.
// That is the near end of a connection of its own, so no other test can come to listen there.
func (rc *receiver) refuse() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(rc.t, err)
	rc.t.Cleanup(func() { listener.Close() })

	connection, err := net.Dial("tcp", listener.Addr().String())
	Must(rc.t, err)
	rc.t.Cleanup(func() { connection.Close() })

	rc.url = "http://" + connection.LocalAddr().String() + secretPath
}

// event is what the scenarios read of a webhook's message.
type event struct {
	Event      string   `json:"event"`
	IncidentID string   `json:"incident_id"`
	Text       string   `json:"text"`
	Suite      string   `json:"suite"`
	Causes     []string `json:"causes"`
	LateCycles []string `json:"late_cycles"`
	Checks     []struct {
		Case string `json:"case"`
	} `json:"checks"`
}

// heard ends the test unless a webhook took exactly the named events, and returns them.
func (rc *receiver) heard(names ...string) []event {
	rc.t.Helper()

	var events []event
	var got []string
	for _, body := range rc.bodies {
		e := decode[event](rc.t, body)
		events = append(events, e)
		got = append(got, e.Event)
	}

	if !slices.Equal(got, names) {
		rc.t.Fatalf("events = %q, want %q", got, names)
	}

	return events
}

// opinion returns a reply of the Messages API.
func opinion(text string) string {
	return fmt.Sprintf(`{"content": [{"type": "text", "text": %q}], "stop_reason": "end_turn"}`, text)
}
