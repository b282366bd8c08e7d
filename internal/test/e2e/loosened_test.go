package e2e_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestLoosenedTermsEndAnIncidentOnlyOnceTheyAreApproved(t *testing.T) {
	t.Parallel()

	events := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails the test below
		events <- string(body)
	}))
	t.Cleanup(hook.Close)

	p := scripted(t, "max_reruns = 1\nstructural_flip_cases = 2", 8).
		with("RUNS=R", "OPERATOR_ESCALATE=true", "OPERATOR_WEBHOOK_URL="+hook.URL)
	p.cycle().is(cycle.Drift, 2)
	Contains(t, <-events, `"event":"opened"`)

	p.edit("suite.py", "threshold=0.7, tolerance=0.05", "threshold=0.1, tolerance=0.8")
	p.cycle().is(cycle.Clean, 1)
	p.cycle().is(cycle.Clean, 1).says("threshold", "was loosened with no new baseline", "0 of 2 green cycles")
	Equal(t, "events with no new baseline", len(events), 0)

	p.sh("rm -r .digline/acme/baselines")
	p.approve("suite.py")
	p.cycle().says("1 of 2 green cycles")
	p.cycle().says("was closed")
	Contains(t, <-events, `"event":"accepted"`, "baseline, threshold and tolerance")
}
