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

func TestOldPromptfoo(t *testing.T) {
	t.Parallel()

	testPromptfoo(t, "0.114.7")
}

func TestNewPromptfoo(t *testing.T) {
	t.Parallel()

	testPromptfoo(t, "0.126.0")
}

func testPromptfoo(t *testing.T, version string) {
	if !isolated(t) {
		return
	}

	bin := "promptfoo-" + version + "/node_modules/.bin"
	t.Run("the example", func(t *testing.T) { testPromptfooExample(t, bin) })
	t.Run("a cached provider", func(t *testing.T) { testCachedProvider(t, bin) })
}

func testPromptfooExample(t *testing.T, bin string) {
	days := example(t, "promptfoo").using(bin).playScenarios()

	Equal(t, "the clause", days["drift"].decision.Clause, "flaky-waterproof")
	Equal(t, "calls", days["drift"].Budget.Spent, 6)
	for _, o := range days {
		o.withholds("Fjord", "hard to say", "A customer asks", "is down")
	}
}

// cachedProviderConfig takes the payload and the model's URL. Its test has no name.
const cachedProviderConfig = `prompts: ["%s {{q}}"]
tests: [{vars: {q: %[1]s}, assert: [{type: contains, value: %[1]s true}]}]
providers: [{id: "openai:chat:small", config: {apiKey: none, apiBaseUrl: %q}}]
`

// testCachedProvider has a provider that promptfoo caches, and a command that
// leaves the cache on. Every run must still reach the model.
func testCachedProvider(t *testing.T, bin string) {
	var calls atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		// The first call makes the baseline, so the second is the cycle's first run.
		passes := calls.Add(1) != 2

		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "content": "%s %t"}}]}`, marker, passes)
	}))
	defer model.Close()

	p := newProject(t).using(bin)
	p.configure(commandSuite("promptfoo", `["promptfoo", "eval", "-o", "{results}"]`), threeOfThree, 3)
	p.write("promptfooconfig.yaml", fmt.Sprintf(cachedProviderConfig, marker, model.URL))
	p.measureBaseline()

	p.cycle().is(cycle.Draw, 2).withholds(marker)
	Lacks(t, p.read("baseline.jsonl"), marker)
	Equal(t, "calls at the target", calls.Load(), 3)
}

func TestThePromptfooPage(t *testing.T) {
	t.Parallel()

	if !isolated(t) {
		return
	}

	const page = "docs/promptfoo.md"
	p := example(t, "promptfoo")
	p.sh("rm operator.toml baseline.jsonl")
	p.write("package.json", "{}\n")
	p.exits(0, "ln", "-s", Peer(t, "promptfoo-0.126.0/node_modules"))

	Contains(t, p.sh(docBlock(t, page, "sh", "init")), "4 cases", "Clean:")

	const narrowing = `["npx", "-c", "node eval.js"]`
	Contains(t, Read(t, Path(page)), narrowing)

	p.sh("rm -r .github")
	p.configure(commandSuite("promptfoo", narrowing), threeOfThree+rerunSuspects, 6)
	o := p.with("OPERATOR_SCENARIO=wobble").cycle().is(cycle.Draw, 2)
	Equal(t, "calls", o.Budget.Spent, 5)
}
