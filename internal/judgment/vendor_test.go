package judgment

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/web"
)

const key = "sk-SECRET-key"

// vendor is how a provider words its replies.
type vendor struct {
	name string
	// format takes the text and the reason for stopping.
	format string
	// done, cutOff and refused are the reasons for stopping.
	done, cutOff, refused string
}

var (
	anthropic = vendor{
		name: "anthropic",
		format: `{"id":"m","type":"message","role":"assistant","model":"m",
			"content":[{"type":"thinking","thinking":"hm","signature":"s"},{"type":"text","text":%q}],
			"stop_reason":%q,"usage":{"input_tokens":1,"output_tokens":1}}`,
		done:    "end_turn",
		cutOff:  "max_tokens",
		refused: "refusal",
	}
	openAI = vendor{
		name: "openai",
		format: `{"id":"c","object":"chat.completion","created":1,"model":"m",
			"choices":[{"index":0,"message":{"role":"assistant","content":%q,"refusal":null},"finish_reason":%q}]}`,
		done:    "stop",
		cutOff:  "length",
		refused: "content_filter",
	}
)

func (v vendor) says(text, reason string) answer {
	return answer{body: fmt.Sprintf(v.format, text, reason)}
}

// answer is what the fake vendor does with one request.
type answer struct {
	body string
	// status, if set, is a failure whose body quotes the key.
	status     int
	retryAfter string
	hangs      bool
}

func (a answer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case a.hangs:
		<-r.Context().Done()
	case a.status != 0:
		w.Header().Set("Retry-After", a.retryAfter)
		http.Error(w, "bad key "+key, a.status)
	default:
		fmt.Fprint(w, a.body)
	}
}

// call is a request that the fake vendor got.
type call struct {
	*http.Request
	body []byte
}

// fakeVendor gives its answers in turn, and repeats the last.
type fakeVendor struct {
	answers []answer

	mu    sync.Mutex
	calls []call
}

func (f *fakeVendor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)

	f.mu.Lock()
	next := f.answers[min(len(f.calls), len(f.answers)-1)]
	f.calls = append(f.calls, call{Request: r, body: body})
	f.mu.Unlock()

	next.ServeHTTP(w, r)
}

// optedIn lets either vendor be asked. One key ends in a newline, as a pasted secret may.
var optedIn = map[string]string{"LIVE": "1", "ANTHROPIC_API_KEY": key + "\n", "OPENAI_API_KEY": key}

// ask asks a fake of the vendor, and returns the judgment and the requests that the fake got.
func (v vendor) ask(t *testing.T, env map[string]string, answers ...answer) (*cycle.Judgment, []call) {
	t.Helper()

	fake := &fakeVendor{answers: answers}
	server := httptest.NewServer(fake)
	defer server.Close()

	env = maps.Clone(env)
	env["ANTHROPIC_BASE_URL"] = server.URL + "/"
	env["OPENAI_BASE_URL"] = server.URL + "/v1"

	client := Client{
		Judgment: config.Judgment{Variable: "LIVE", Value: "1", Provider: v.name, Model: "m"},
		Getenv:   func(name string) string { return env[name] },
		Retry:    web.RetryPolicy{Second: 30 * time.Millisecond},
	}
	judgment := client.Ask(t.Context(), func() string { return "the evidence" })

	fake.mu.Lock()
	defer fake.mu.Unlock()

	return judgment, fake.calls
}
