package command

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// row is the JSON of the parts of a result. By default a labelled prompt passes on the echo provider.
type row struct{ test, prompt, provider, outcome string }

func (r row) json() string {
	return fmt.Sprintf(`{"testCase":%s,"prompt":%s,"provider":%s,%s}`,
		cmp.Or(r.test, `{}`),
		cmp.Or(r.prompt, `{"raw":"PAYLOAD","label":"polite: p.txt: PAYLOAD"}`),
		cmp.Or(r.provider, `{"id":"echo"}`),
		cmp.Or(r.outcome, `"success":true,"score":1`))
}

// failedWith returns the outcome of a row that failed with the given assertions.
func failedWith(components ...string) string {
	return `"success":false,"gradingResult":{"componentResults":[` + strings.Join(components, ",") + `]}`
}

// promptfoo returns a file with the given rows.
func promptfoo(rows ...row) string {
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.json()
	}

	return "{\"results\":{\"version\":3,\"prompts\":[],\n\"results\":[\n" + strings.Join(lines, ",\n") + "]}}"
}

func TestPromptfooFaultsQuoteNothing(t *testing.T) {
	t.Parallel()

	nameless := row{provider: `{}`}

	testFaults(t, "promptfoo", []fault{
		{name: "cut off", text: strings.TrimSuffix(examples["promptfoo"], "}}"), says: "cut off after 1 results"},
		{name: "another shape", text: `{"results":"PAYLOAD"}`, says: "not the JSON"},
		{name: "no rows", text: promptfoo(), says: "no results"},
		{name: "a repeated row", text: promptfoo(nameless, nameless), says: "result 2: two results"},
	})
}

func TestPromptfooIDsHoldNoPayload(t *testing.T) {
	t.Parallel()

	got := asScores("promptfoo", promptfoo(
		row{
			test:     `{"vars":{"q":"PAYLOAD one"}}`,
			prompt:   `{"raw":"Say: PAYLOAD one","label":"Say: {{q}}"}`,
			provider: `{"id":"https://h.example/?key=PAYLOAD"}`,
		},
		row{
			test:     `{"description":"Asks PAYLOAD two","vars":{"q":"PAYLOAD two"}}`,
			prompt:   `{"raw":"PAYLOAD","label":"PAYLOAD"}`,
			provider: `{"id":"exec: run PAYLOAD"}`,
		},
		row{
			test:     `{"description":"refund","vars":{"topic":"refund"}}`,
			provider: `{"id":"openai:chat:gpt-5"}`,
			outcome:  `"success":false,"failureReason":2,"error":"PAYLOAD"`,
		},
	))

	testbed.Contains(t, got, `{"case":"refund / polite / openai:chat:gpt-5","error":true}`)
	testbed.Contains(t, got, `"test#`, " / prompt#", " / provider#")
	testbed.Lacks(t, got, "PAYLOAD", "Say")
}

func TestPromptfooIDsIgnoreOrderAndSpelling(t *testing.T) {
	t.Parallel()

	original := row{test: `{"vars":{"x":1,"y":2}}`}
	another := row{test: `{"vars":{"x":0}}`}
	respelled := row{
		test:   `{"vars": {"y": 2, "x": 1}}`,
		prompt: `{"raw":"edited","label":"polite: p.txt: edited"}`,
	}

	before := asScores("promptfoo", promptfoo(original))
	after := asScores("promptfoo", promptfoo(another, respelled))
	testbed.Contains(t, after, before)
}

func TestPromptfooIDsOfRowsFromFilesAndLists(t *testing.T) {
	t.Parallel()

	// Each question has a score of its own, which shows whose id it is under.
	asking := func(description, question string) row {
		return row{
			test:    fmt.Sprintf(`{"description":%q,"vars":{"q":%q}}`, description, question),
			outcome: fmt.Sprintf(`"success":true,"score":%d`, len(question)),
		}
	}

	for _, tt := range []struct{ name, first, second string }{
		{name: "rows of a file", first: "Row #1", second: "Row #2"},
		{name: "values of a list", first: "greets", second: "greets"},
	} {
		got := asScores("promptfoo", promptfoo(asking(tt.first, "hi"), asking(tt.second, "hello")))
		reordered := asScores("promptfoo", promptfoo(asking(tt.first, "hello"), asking(tt.second, "hi")))

		testbed.Equal(t, tt.name+": results", strings.Count(got, `"pass":true`), 2)
		testbed.Equal(t, tt.name+": reordered", reordered, got)
	}
}

func TestAPrefixDoesNotPassAPromptOffAsItsLabel(t *testing.T) {
	t.Parallel()

	const listed = `"prompts":[{"raw":"PAYLOAD: {{q}}","label":"PAYLOAD: {{q}}"}]`

	file := promptfoo(row{prompt: `{"raw":"Be brief. PAYLOAD: hi","label":"PAYLOAD: {{q}}"}`})
	file = strings.Replace(file, `"prompts":[]`, listed, 1)

	testbed.Contains(t, asScores("promptfoo", file), " / prompt#")
}

func TestABrokenGraderIsAnErrorAndAFailedAssertionIsNot(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name, component string
		errored         bool
	}{
		{
			name:      "a failed assertion",
			component: `{"pass":false,"assertion":{"type":"contains"}}`,
		},
		{
			name:      "a grader's error",
			component: `{"pass":false,"assertion":{"type":"llm-rubric"},"metadata":{"graderError":true}}`,
			errored:   true,
		},
		{
			name:      "code that threw",
			component: `{"pass":false,"assertion":{"type":"javascript"},"reason":"Custom function threw error: x"}`,
			errored:   true,
		},
		{
			name:      "an old release's grader",
			component: `{"pass":false,"assertion":null}`,
			errored:   true,
		},
	} {
		got := observe(t, "promptfoo", promptfoo(row{outcome: failedWith(tt.component)}))[0]

		testbed.Equal(t, tt.name+": errored", got.Errored(), tt.errored)
		testbed.Equal(t, tt.name+": passed", got.Passed(), false)
	}
}
