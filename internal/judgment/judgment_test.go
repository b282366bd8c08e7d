package judgment

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/web"
)

const key = "sk-SECRET-key"

var replies = map[string]func(text, ending string) string{
	"anthropic": func(text, ending string) string {
		return fmt.Sprintf(`{"id":"m","type":"message","role":"assistant","model":"m","content":[{"type":"thinking","thinking":"hm","signature":"s"},{"type":"text","text":%q}],
			"stop_reason":%q,"usage":{"input_tokens":1,"output_tokens":1}}`, text, map[string]string{"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}[ending])
	},
	"openai": func(text, ending string) string {
		return fmt.Sprintf(`{"id":"c","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"message":{"role":"assistant","content":%q,"refusal":null},
			"finish_reason":%q}]}`, text, map[string]string{"done": "stop", "cut": "length", "refused": "content_filter"}[ending])
	},
}

type call struct {
	*http.Request
	body []byte
}

// ask serves the answers in turn: a status, "hang" or a body.
func ask(t *testing.T, provider string, env map[string]string, answers ...string) (*cycle.Judgment, []call) {
	t.Helper()
	var mu sync.Mutex
	var calls []call
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		calls = append(calls, call{r, body})
		answer, status := answers[min(len(calls), len(answers))-1], 0
		mu.Unlock()
		if _, err := fmt.Sscan(answer, &status); err == nil {
			w.Header().Set("Retry-After", strings.TrimSpace(answer[3:]))
			http.Error(w, "bad key "+key, status)
		} else if answer == "hang" {
			<-r.Context().Done()
		} else {
			fmt.Fprint(w, answer)
		}
	}))
	defer server.Close()
	if env == nil {
		env = map[string]string{"LIVE": "1", "ANTHROPIC_API_KEY": key + "\n", "OPENAI_API_KEY": key}
	}
	env["ANTHROPIC_BASE_URL"], env["OPENAI_BASE_URL"] = server.URL+"/", server.URL+"/v1"
	judgment := Client{
		Judgment: config.Judgment{Variable: "LIVE", Value: "1", Provider: provider, Model: "m"},
		Getenv:   func(name string) string { return env[name] }, Retry: web.RetryPolicy{Second: 30 * time.Millisecond},
	}.Ask(t.Context(), func() string { return "the evidence" })
	mu.Lock()
	defer mu.Unlock()
	return judgment, calls
}

func TestAnswersAndFailures(t *testing.T) {
	for provider, reply := range replies {
		good := reply("The prompt changed.", "done")
		for _, tt := range []struct {
			answers []string
			want    string
			calls   int
		}{
			{[]string{good}, "Text:The prompt changed. CutOff:false", 1},
			{[]string{"429 2", "529", good}, "Text:The prompt changed.", 3},
			{[]string{reply("The pro", "cut")}, "Text:The pro CutOff:true", 1},
			{[]string{reply("Your key is "+key, "done")}, "Your key is ***", 1},
			{[]string{reply(" ", "done")}, "replied with no text", 1},
			{[]string{reply("I", "refused")}, "refused to answer", 1},
			{[]string{"<html>"}, "not in the provider's format", 1},
			{[]string{"401"}, "401 Unauthorized", 1},
			{[]string{"500"}, "500 Internal Server Error", 4},
			{[]string{"429 60"}, "429 Too Many Requests", 1},
			{[]string{"hang"}, "did not answer in time", 1},
		} {
			judgment, calls := ask(t, provider, nil, tt.answers...)
			testbed.Contains(t, fmt.Sprintf("%+v", judgment), tt.want)
			testbed.Lacks(t, fmt.Sprint(judgment), key, "127.0.0.1")
			testbed.Equal(t, provider+" calls for "+tt.want, len(calls), tt.calls)
		}
	}
}

func TestItTakesBothTheSwitchAndAKey(t *testing.T) {
	for want, env := range map[string]map[string]string{"opt-in": {"ANTHROPIC_API_KEY": key}, "ANTHROPIC_API_KEY is not set": {"LIVE": "1", "OPENAI_API_KEY": key}} {
		judgment, calls := ask(t, "anthropic", env, "500")
		testbed.Contains(t, judgment.Absent, want)
		testbed.Equal(t, "calls", len(calls), 0)
	}
}

func TestRequestsAndRepliesFitTheProvidersDescriptions(t *testing.T) {
	for provider, want := range map[string]string{"anthropic": "/v1/messages " + key + " 2023-06-01 ", "openai": "/v1/chat/completions   Bearer " + key} {
		_, calls := ask(t, provider, nil, replies[provider]("x", "done"))
		header := calls[0].Header
		testbed.Equal(t, "path and headers", strings.Join([]string{calls[0].URL.Path, header.Get("X-Api-Key"), header.Get("Anthropic-Version"), header.Get("Authorization")}, " "), want)
		var served []json.RawMessage
		for _, ending := range []string{"done", "cut", "refused"} {
			served = append(served, []byte(replies[provider]("x", ending)))
		}
		testbed.Conforms(t, provider, map[string]any{"request": json.RawMessage(calls[0].body), "replies": served})
	}
}
