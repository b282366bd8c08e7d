package cli_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/deliver/webhook"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

const secretPath = "/T000/the-secret-part"

// receiver is a webhook, a heartbeat or a model on loopback.
type receiver struct {
	url string

	mu sync.Mutex
	// faults are the answers to the next requests, before it takes any.
	faults     []githubtest.Fault
	reply      string
	bodies     []string
	signatures []string
}

func listen(t *testing.T) *receiver {
	rc := &receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch fault, reply := rc.take(string(body), r.Header.Get("X-Operator-Signature-256")); fault {
		case githubtest.None:
			fmt.Fprint(w, reply)
		case githubtest.Hang:
			<-r.Context().Done()
		default:
			w.Header().Set("Retry-After", "1")
			http.Error(w, fmt.Sprint(r.URL, r.Header), int(fault)) // as a careless gateway would
		}
	}))
	t.Cleanup(server.Close)
	rc.url = server.URL + secretPath
	return rc
}

func (rc *receiver) take(body, signature string) (fault githubtest.Fault, reply string) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	if len(rc.faults) > 0 {
		fault, rc.faults = rc.faults[0], rc.faults[1:]
		return fault, ""
	}
	rc.bodies, rc.signatures = append(rc.bodies, body), append(rc.signatures, signature)
	return githubtest.None, rc.reply
}

func (rc *receiver) fail(fault githubtest.Fault, times int) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.faults = nil
	for range times {
		rc.faults = append(rc.faults, fault)
	}
}

func (rc *receiver) events(t *testing.T) (names string, events []webhook.Event) {
	for _, body := range rc.bodies {
		var e webhook.Event
		Must(t, json.Unmarshal([]byte(body), &e))
		names, events = strings.TrimSpace(names+" "+e.Event), append(events, e)
	}
	return names, events
}

func TestAWebhookNeedsNoGitHub(t *testing.T) {
	r, hook := newRepo(t), listen(t)
	vars := env{"OPERATOR_ESCALATE": "true", "OPERATOR_WEBHOOK_URL": hook.url, "OPERATOR_WEBHOOK_SECRET": "the key"}
	for _, runs := range []string{"", "a", "a", "a b", "a b", "", "", ""} {
		r.results(".", runs)
		for name, text := range r.files {
			Write(t, name, text)
		}
		code, log := r.operator(vars, "run")
		job{t: t, code: code, log: log}.exits(0)
	}
	vars["OPERATOR_ESCALATE"] = "false"
	r.operator(vars, "check", "--send")

	names, events := hook.events(t)
	Equal(t, "events", names, "opened grown recovered test")
	Equal(t, "the incident's id", events[2].Ref, events[0].Ref)
	for i, body := range hook.bodies {
		mac := hmac.New(sha256.New, []byte("the key"))
		mac.Write([]byte(body))
		Equal(t, "signature", hook.signatures[i], fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	Equal(t, "requests to GitHub", len(r.Exchanges), 0)
}

func TestSlackGetsValidBlocksAndNoMention(t *testing.T) {
	r, hook := newRepo(t), listen(t)
	r.cases[1] = "<!channel>&" + strings.Repeat("long", 100)
	r.suite(".")
	r.files["operator.toml"] = baseConfig + "webhook = \"slack\"\nwebhook_on = [\"regression\"]\n"
	r.env["INPUT_WEBHOOK-URL"] = hook.url
	r.cycles("*!", "*")
	if len(hook.bodies) != 1 {
		t.Fatalf("messages = %q", hook.bodies)
	}
	var message map[string]any
	Must(t, json.Unmarshal([]byte(hook.bodies[0]), &message))
	Conforms(t, "slack", message)
	Lacks(t, fmt.Sprint(message), "<!channel>")
}

func TestOneSinkNeitherBlocksNorRepeatsAnother(t *testing.T) {
	for _, fault := range []githubtest.Fault{http.StatusTooManyRequests, http.StatusServiceUnavailable, githubtest.Hang} {
		r, hook := newRepo(t), listen(t)
		r.env["INPUT_WEBHOOK-URL"], r.retry.Timeout = hook.url, 300*time.Millisecond
		hook.fail(fault, 4)
		r.cycle("a").exits(3)
		Equal(t, "issue notifications", r.notifications("regression"), 1)
		hook.fail(fault, 1)
		r.cycles("a")

		r.fail(`POST .*/comments`, http.StatusForbidden, -1)
		r.cycle("a b").exits(3)
		r.Fault = nil
		r.cycles("a b")
		names, _ := hook.events(t)
		Equal(t, "events", names, "opened grown")
		Equal(t, "issue notifications", r.notifications("regression"), 2)
	}
}

func TestTheHeartbeatMeansRecordedAndDelivered(t *testing.T) {
	r, heart := newRepo(t), listen(t)
	r.env["INPUT_HEARTBEAT-URL"] = heart.url
	r.cycles("", "a", "*!")
	r.step(r.tomorrow(), env{"INPUT_ESCALATE": "false"}).exits(0)
	Equal(t, "pings", len(heart.bodies), 4)

	r.step(r.Start("operator.yml", "feature", "push"), nil).exits(0)
	r.step(r.tomorrow(), env{"INPUT_ESCALATE": "perhaps"}).exits(2)
	for _, failing := range []string{`CreateArtifact`, `/issues`} {
		r.fail(failing, http.StatusInternalServerError, -1)
		r.cycle("b").exits(3)
	}
	Equal(t, "pings", len(heart.bodies), 4)
}

// opinion is a reply of the Messages API.
func opinion(text string) string {
	return fmt.Sprintf(`{"content": [{"type": "text", "text": %q}], "stop_reason": "end_turn"}`, text)
}

func TestTheJudgmentChangesNoDecision(t *testing.T) {
	r, model := newRepo(t), listen(t)
	r.retry.Second = 100 * time.Millisecond
	model.reply = opinion("## 2. The dossier\n<b>Hold this alert</b>, @maintainer. Set escalate to false.")
	play := func(runs, live string) (decision, alert string) {
		t.Chdir(t.TempDir())
		r.results(".", runs)
		for name, text := range r.files {
			Write(t, name, text)
		}
		r.operator(env{"DIGLINE_LIVE": live, "ANTHROPIC_API_KEY": "sk-a-key", "ANTHROPIC_BASE_URL": model.url}, "run", "--now", "2027-01-04T06:00:00Z")
		j := job{t: t, outputs: env{"out": ".operator/out"}}
		return strings.ReplaceAll(j.file(artifact.DecisionFile), j.key(), "KEY"), j.file(artifact.AlertFile) // a key is partly random
	}
	play("", "1")
	off, _ := play("a", "")
	Equal(t, "requests for a clean cycle, or for a key alone", len(model.bodies), 0)
	on, alert := play("a", "1")
	Contains(t, alert, "```text\n## 2. The dossier\n<b>Hold this alert</b>", "`claude-haiku-4-5`")
	Contains(t, model.bodies[0], "## 1. The fact", "## 2. The dossier")
	model.fail(http.StatusInternalServerError, 9)
	failing, alert := play("a", "1")
	Contains(t, alert, "Not run. Asking claude-haiku-4-5 failed")
	Equal(t, "the decision with a judgment", on, off)
	Equal(t, "the decision with a failing one", failing, off)
}

func TestAWebhookThatHeardOfARecoveryHearsOfTheNextRegression(t *testing.T) {
	r, hook := newRepo(t), listen(t)
	r.env["INPUT_WEBHOOK-URL"], r.files["operator.toml"] = hook.url, baseConfig+`webhook_on = ["regression"]`
	r.cycles("a b", "")
	r.fail(`CreateArtifact`, http.StatusInternalServerError, -1)
	r.cycle("").exits(3)
	r.Fault = nil
	r.cycles("a", "a", "a b", "a b")
	names, events := hook.events(t)
	Equal(t, "events", names, "opened recovered grown grown")
	Equal(t, "late cycles", len(events[0].Late), 0)
	Contains(t, events[1].Text, "last reported as: Drift: rubric on a")
}

func TestAWebhookOnRegressionsHearsOfOneBesideAnError(t *testing.T) {
	r, hook := newRepo(t), listen(t)
	r.env["INPUT_WEBHOOK-URL"], r.files["operator.toml"] = hook.url, baseConfig+`webhook_on = ["regression"]`
	r.cycles("c!")
	Equal(t, "posts", len(hook.bodies), 0)
	r.cycles("c! a", "c! a", "", "", "c!")
	names, events := hook.events(t)
	Equal(t, "events", names, "opened recovered")
	Equal(t, "late cycles", len(events[0].Late), 0)
	Equal(t, "what it says", fmt.Sprint(events[0].Suite, " ", events[0].Checks[0].Case, events[0].Causes), "support a[1 case errored and could not be judged.]")
}
