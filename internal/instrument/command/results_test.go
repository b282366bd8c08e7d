package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// scores returns what a file says in the scores format, or its fault.
func scores(format, text string) string {
	r, err := parse(strings.NewReader(text), "f", format)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	if err := r.Write(&out); err != nil {
		return err.Error()
	}
	return out.String()
}

func row(test, prompt, provider, rest string) string {
	return fmt.Sprintf(`{"testCase":%s,"prompt":%s,"provider":%s,%s}`, test, prompt, provider, rest)
}

func promptfoo(rows ...string) string {
	return "{\"results\":{\"version\":3,\"prompts\":[],\n\"results\":[\n" + strings.Join(rows, ",\n") + "]}}"
}

const (
	labelled = `{"raw":"PAYLOAD","label":"polite: p.txt: PAYLOAD"}`
	passed   = `"success":true,"score":1`
)

var samples = map[string]string{
	"scores":    "{\"case\": \"caffè\", \"check\": \"r\", \"pass\": true, \"score\": 0.9}\n{\"case\": \"b\", \"error\": true}\n",
	"junit":     "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<testsuites><testsuite name=\"s\">\n<testcase name=\"caffè\"/>\n</testsuite></testsuites>\n",
	"promptfoo": promptfoo(row(`{"description":"caffè"}`, labelled, `{"id":"echo"}`, passed)),
}

func TestFilesAsToolsWriteThem(t *testing.T) {
	for format, text := range samples {
		want := scores(format, text)
		testbed.Contains(t, want, "caffè", `"pass":true`)
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		powershell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for _, saved := range []string{"\ufeff" + text, crlf, powershell, strings.ReplaceAll(text, "\n", "\n \n"), strings.TrimSpace(text)} {
			testbed.Equal(t, format, scores(format, saved), want)
		}
	}
	for _, text := range []string{
		"<testsuite name='s'><testcase name='caffè'/></testsuite>",
		"<testsuites><testsuite name='outer'><testsuite name='s'><testcase name='caffè'/></testsuite></testsuite></testsuites>",
		"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase classname='s' name='caff\xe8'/></testsuite>",
		"<?xml version='1.0' encoding='UTF-16'?><testsuite name='s'><testcase name='caffè'/><testcase name='x'><skipped/></testcase></testsuite>",
	} {
		testbed.Equal(t, text, scores("junit", text), scores("junit", samples["junit"]))
	}
}

func TestFaultsNameTheLineAndQuoteNothing(t *testing.T) {
	good := `{"case":"a","pass":true}` + "\n"
	for _, tt := range [][3]string{
		{"scores", "", "no results"},
		{"scores", `{"case":"a","skipped":true}`, "only skipped"},
		{"scores", good + "\n" + `{"case":"b","output":"PAYLOAD`, "f:3: not a whole JSON object"},
		{"scores", good + `{"case":"b","pass":"PAYLOAD"}`, `f:2: "pass" has the wrong type`},
		{"scores", `{"case":"b","score":0.5}`, `f:1: the line needs "pass"`},
		{"scores", `{"pass":true}`, "f:1: a result has no case id"},
		{"scores", `{"case":"a\nPAYLOAD","pass":true}`, "f:1: a case id"},
		{"scores", good + good, `f:2: two results have the case id "a"`},
		{"junit", "<testsuite>\n<testcase name='a'/>\n<testcase name='b'><failure>PAYLOAD", "f:3: not well-formed"},
		{"junit", "<testsuite><testcase name='a'>&PAYLOAD;</testcase></testsuite>", "f:1: not well-formed"},
		{"junit", "<testsuite><testcase name='a'/><testcase name='a'/></testsuite>", "two results"},
		{"junit", "<testsuite><testcase name='a'><skipped/></testcase></testsuite>", "only skipped"},
		{"junit", strings.Repeat("<a>", maxNesting+1), "limit of 100"},
		{"promptfoo", samples["promptfoo"][:len(samples["promptfoo"])-2], "cut off after 1 results"},
		{"promptfoo", `{"results":"PAYLOAD"}`, "not the JSON"},
		{"promptfoo", promptfoo(), "no results"},
		{"promptfoo", promptfoo(row(`{}`, labelled, `{}`, passed), row(`{}`, labelled, `{}`, passed)), "result 2: two results"},
	} {
		got := scores(tt[0], tt[1])
		testbed.Contains(t, got, tt[2])
		testbed.Lacks(t, got, "PAYLOAD")
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	path := testbed.Write(t, filepath.Join(t.TempDir(), "f"), "")
	testbed.Must(t, os.Truncate(path, maxBytes+1))
	_, err := load(path, "f", "scores")
	testbed.Contains(t, fmt.Sprint(err), "limit of 512 MiB")
}

func TestIDsHoldNoPayload(t *testing.T) {
	got := scores("promptfoo", promptfoo(
		row(`{"vars":{"q":"PAYLOAD one"}}`, `{"raw":"Say: PAYLOAD one","label":"Say: {{q}}"}`, `{"id":"https://h.example/?key=PAYLOAD"}`, passed),
		row(`{"description":"Asks PAYLOAD two","vars":{"q":"PAYLOAD two"}}`, `{"raw":"PAYLOAD","label":"PAYLOAD"}`, `{"id":"exec: run PAYLOAD"}`, passed),
		row(`{"description":"refund","vars":{"topic":"refund"}}`, labelled, `{"id":"openai:chat:gpt-5"}`, `"success":false,"failureReason":2,"error":"PAYLOAD"`),
	)) + scores("junit", `<testsuite><testcase classname="t" name="ask[PAYLOAD?]"/><testcase classname="t" name="ask[card-41111111]"/><testcase classname="t" name="ask[refund]"/><testcase name="ask[PAYLOAD]@group"/><testcase name="[1] PAYLOAD"/></testsuite>`)
	testbed.Contains(t, got, `{"case":"refund / polite / openai:chat:gpt-5","error":true}`, `"t::ask[refund]"`, `"t::ask[#`, `"test#`, " / prompt#", " / provider#")
	testbed.Lacks(t, got, "PAYLOAD", "Say", "4111")
}

func TestPromptfooIDsIgnoreOrderAndSpelling(t *testing.T) {
	a := row(`{"vars":{"x":1,"y":2}}`, labelled, `{"id":"echo"}`, passed)
	respelled := row(`{"vars": {"y": 2, "x": 1}}`, `{"raw":"edited","label":"polite: p.txt: edited"}`, `{"id":"echo"}`, passed)
	testbed.Contains(t, scores("promptfoo", promptfoo(row(`{"vars":{"x":0}}`, labelled, `{"id":"echo"}`, passed), respelled)), scores("promptfoo", promptfoo(a)))
}

func TestPromptfooIDsOfRowsFromFilesAndLists(t *testing.T) {
	test := func(description, q string) string {
		return row(fmt.Sprintf(`{"description":%q,"vars":{"q":%q}}`, description, q), labelled, `{"id":"echo"}`, fmt.Sprint(`"success":true,"score":`, len(q)))
	}
	for _, names := range [][2]string{{"Row #1", "Row #2"}, {"greets", "greets"}} {
		got := scores("promptfoo", promptfoo(test(names[0], "hi"), test(names[1], "hello")))
		testbed.Equal(t, "results", strings.Count(got, `"pass":true`), 2)
		testbed.Equal(t, "reordered", scores("promptfoo", promptfoo(test(names[0], "hello"), test(names[1], "hi"))), got)
	}
}

func TestAPrefixDoesNotPassAPromptOffAsItsLabel(t *testing.T) {
	file := promptfoo(row(`{}`, `{"raw":"Be brief. PAYLOAD: hi","label":"PAYLOAD: {{q}}"}`, `{"id":"echo"}`, passed))
	got := scores("promptfoo", strings.Replace(file, `"prompts":[]`, `"prompts":[{"raw":"PAYLOAD: {{q}}","label":"PAYLOAD: {{q}}"}]`, 1))
	testbed.Contains(t, got, " / prompt#")
}

func TestOnlyARegressedSubtestExcusesItsParent(t *testing.T) {
	s := Suite{blamed: map[string]bool{}}
	for _, run := range [][2]string{
		{"p::TestA p::TestA/x p::TestA/x/y", "[p::TestA/x/y]"}, {"api::/users api::/users/1", "[api::/users api::/users/1]"},
		{"p::TestC +p::TestC/new", "[]"}, {"p::TestB", "[p::TestB]"}, {"p::TestB p::TestB/x", "[p::TestB p::TestB/x]"},
	} {
		var r cycle.Reading
		for id := range strings.FieldsSeq(run[0]) {
			kind := cycle.Regressed
			if strings.HasPrefix(id, "+") {
				id, kind = id[1:], cycle.New
			}
			r.Moves = append(r.Moves, cycle.Move{Check: cycle.Check{Case: id}, Kind: kind, After: new(0.0)})
		}
		s.excuseParents(&r)
		testbed.Equal(t, run[0], fmt.Sprint(r.Cases(cycle.Regressed)), run[1])
	}
}

func TestExceptionsAreErrorsAndAssertionsAreNot(t *testing.T) {
	for failure, errored := range map[string]bool{
		`<failure message="assert 1 == 2"/>`: false, `<failure message="AssertionError: no"/>`: false, `<failure message="Failed" type=""/>`: false,
		`<failure type="org.opentest4j.AssertionFailedError"/>`: false, `<failure message="Error: expect(a).toBe(b)"/>`: false,
		`<failure message="ConnectionRefusedError: [Errno 111]"/>`: true, `<failure message="httpx.ReadTimeout"/>`: true, `<error/>`: true,
	} {
		got := scores("junit", "<testcase name='a'>"+failure+"</testcase>")
		testbed.Contains(t, got, map[bool]string{true: `"error":true`, false: `"pass":false`}[errored])
	}
	for component, errored := range map[string]bool{
		`"assertion":{"type":"contains"}`: false, `"assertion":{"type":"llm-rubric"},"metadata":{"graderError":true}`: true,
		`"assertion":{"type":"javascript"},"reason":"Custom function threw error: x"`: true, `"assertion":null`: true,
	} {
		got := scores("promptfoo", promptfoo(row(`{}`, labelled, `{}`, `"success":false,"gradingResult":{"componentResults":[{"pass":false,`+component+`}]}`)))
		testbed.Contains(t, got, map[bool]string{true: `"error":true`, false: `"pass":false`}[errored])
	}
}

func TestCompare(t *testing.T) {
	load := func(text string) *Results {
		r, err := parse(strings.NewReader(text), "f", "scores")
		testbed.Must(t, err)
		return r
	}
	s := Suite{Instrument: config.Instrument{Tolerance: 0.05, Canaries: []string{"a"}}, baseline: load(`{"case":"a","check":"r","pass":true,"score":0.9}`)}
	for now, want := range map[string]string{
		`"check":"r","pass":true,"score":0.9`:  "[] false",
		`"check":"r","pass":true,"score":0.85`: "[unchanged] false",
		`"check":"r","pass":true,"score":0.84`: "[regressed] true",
		`"check":"r","pass":false,"score":0.9`: "[regressed] true",
		`"check":"r","pass":true,"score":0.99`: "[improved] true",
		`"check":"r","pass":true`:              "[missing] false",
		`"check":"s","pass":false`:             "[missing new] false",
		`"error":"the target is down"`:         "[errored] false",
	} {
		var r cycle.Reading
		s.compare(load(`{"case":"a",`+now+`}`), &r)
		var kinds []cycle.MoveKind
		for _, m := range r.Moves {
			kinds = append(kinds, m.Kind)
		}
		testbed.Equal(t, now, fmt.Sprint(kinds, r.CanaryMoved), want)
	}
}

func FuzzResults(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Add(`{"case":"a","check":" ","pass":true}`)
	f.Add(promptfoo(row(`{"threshold":0.5}`, labelled, `{}`, `"success":false,"gradingResult":{"componentResults":[{"assertion":{"type":"a","value":1}},{"assertion":{"type":"a"}}]}`)))
	f.Fuzz(func(t *testing.T, text string) {
		for format := range formats {
			// What measure prints must load as a baseline that says the same.
			if printed := scores(format, text); strings.HasPrefix(printed, "{") {
				testbed.Equal(t, "read back", scores("scores", printed), printed)
			}
		}
	})
}
