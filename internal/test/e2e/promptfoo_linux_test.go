package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestOldPromptfoo(t *testing.T) { testPromptfoo(t, "0.114.7") }

func TestNewPromptfoo(t *testing.T) { testPromptfoo(t, "0.126.0") }

func TestThePromptfooPage(t *testing.T) {
	if !isolated(t) {
		return
	}
	p := example(t, "promptfoo")
	p.sh("rm operator.toml baseline.jsonl && echo {} > package.json && ln -s " + Peer(t, "promptfoo-0.126.0/node_modules"))
	Contains(t, p.sh(docBlock(t, "docs/promptfoo.md", "sh", "init")), "4 cases", "Clean:")

	const narrowing = `["npx", "-c", "node eval.js"]`
	Contains(t, Read(t, Path("docs", "promptfoo.md")), narrowing)
	p.sh("rm -r .github")
	p.configure(instrument("promptfoo", narrowing), threeOfThree+`rerun = "suspects"`, 6)
	Equal(t, "calls", p.with("OPERATOR_SCENARIO=wobble").cycle().is(cycle.Draw, 2).Budget.Spent, 5)
}

func testPromptfoo(t *testing.T, version string) {
	if !isolated(t) {
		return
	}
	bin := "promptfoo-" + version + "/node_modules/.bin"
	days := example(t, "promptfoo").using(bin).playScenarios()
	Equal(t, "the clause", days["drift"].decision.Clause, "flaky-waterproof")
	Equal(t, "calls", days["drift"].Budget.Spent, 6)
	for _, o := range days {
		Lacks(t, o.files, "Fjord", "hard to say", "A customer asks", "is down")
	}

	// A provider that promptfoo caches, a command that leaves the cache on, and tests with no name.
	var calls atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "content": "%s %t"}}]}`, marker, calls.Add(1) != 2)
	}))
	defer model.Close()
	p := newProject(t).using(bin)
	p.configure(instrument("promptfoo", `["promptfoo", "eval", "-o", "{results}"]`), threeOfThree, 3)
	p.write("promptfooconfig.yaml", fmt.Sprintf(`{prompts: ["%s {{q}}"], tests: [{vars: {q: %[1]s}, assert: [{type: contains, value: %[1]s true}]}],
  providers: [{id: "openai:chat:small", config: {apiKey: none, apiBaseUrl: %q}}]}`, marker, model.URL))
	p.sh("operator measure > baseline.jsonl")
	Lacks(t, p.cycle().is(cycle.Draw, 2).files+p.read("baseline.jsonl"), marker)
	Equal(t, "calls at the target", calls.Load(), 3)
}
