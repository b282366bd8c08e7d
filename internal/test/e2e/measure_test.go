package e2e_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

// scoresOf returns the results of so many cases, the first of which may fail.
func scoresOf(cases int, firstFails bool) string {
	var lines strings.Builder
	for i := range cases {
		fmt.Fprintf(&lines, `{"case":"c%d","pass":%t}`+"\n", i, i > 0 || !firstFails)
	}

	return lines.String()
}

// endingWith returns a project whose command writes the results and then exits with the code.
func endingWith(t *testing.T, results string, code int) *project {
	p := newProject(t)
	p.configure(commandSuite("scores", `["sh", "suite.sh", "{results}"]`), threeOfThree, 150)
	p.write("results", results)
	p.write("suite.sh", fmt.Sprintf(`cp results "$1"; exit %d`, code))

	return p
}

func TestMeasureStatesHowTheCommandEnded(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name                  string
		code, cases, baseline int
		fails                 bool
		wantExit              int
		says                  string
	}{
		{name: "a first whole run", cases: 50, says: "exited 0 and gave 50 cases\n"},
		{name: "a failing test", code: 1, cases: 50, fails: true, says: "exited 1 and gave 50 cases\n"},
		{name: "promptfoo's failing test", code: 100, cases: 50, fails: true, baseline: 50, says: "exited 100"},
		{name: "whole results and a failure", code: 1, cases: 50, baseline: 50, says: "baseline.jsonl has 50"},
		{name: "cases were removed", cases: 2, baseline: 50, says: "gave 2 cases; baseline.jsonl has 50"},
		{name: "dead, with no baseline", code: 1, cases: 2, wantExit: 1, says: "exited 1 and gave 2 cases\n"},
		{name: "killed after a failure", code: 137, cases: 2, fails: true, wantExit: 1, says: "ended early"},
		{
			name:     "dead after a failure",
			code:     1,
			cases:    2,
			fails:    true,
			baseline: 50,
			wantExit: 1,
			says:     "exited 1 and gave 2 cases; baseline.jsonl has 50",
		},
		{name: "dead at once", code: 1, baseline: 50, wantExit: 2, says: "exited 1 and gave 0 cases"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p := endingWith(t, scoresOf(tt.cases, tt.fails), tt.code)
			p.write("baseline.jsonl", scoresOf(tt.baseline, false))

			p.exits(tt.wantExit, "sh", "-c", "operator measure > scores 2> log")

			Contains(t, p.read("log"), tt.says)
			Equal(t, "lines of scores", strings.Count(p.read("scores"), "\n"), tt.cases)
		})
	}
}

var measureExample = regexp.MustCompile(`(?m)^\s*operator measure.*$`)

func TestNoExampleOfMeasureSpoilsABaseline(t *testing.T) {
	t.Parallel()

	fresh := newProject(t)
	texts := []string{
		fresh.operator("measure", "--help"),
		fresh.operator("init", "--format", "scores", "--", "true"),
		Read(t, Path("docs", "baselines.md")),
	}
	approved := scoresOf(50, false)

	for _, p := range []*project{endingWith(t, "", 1), endingWith(t, scoresOf(2, false), 0)} {
		p.write("baseline.jsonl", approved)

		for _, text := range texts {
			examples := measureExample.FindAllString(text, -1)
			Equal(t, "has examples", len(examples) > 0, true)

			for _, example := range examples {
				if strings.Contains(example, "[flags]") {
					continue
				}

				p.sh(example + " || true")
				Equal(t, "the baseline after "+example, p.read("baseline.jsonl"), approved)
			}
		}
	}
}
