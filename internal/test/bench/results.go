//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
)

// formats has each format's opening, one result and its end. A result takes its number, whether it passes and its payload.
var formats = map[string]struct {
	open, between, end string
	result             func(n int, pass bool, payload string) string
}{
	"scores": {"", "\n", "\n", func(n int, pass bool, payload string) string {
		return fmt.Sprintf(`{"case": "case-%d", "check": "rubric", "pass": %t, "score": 0.9, "output": %q}`, n, pass, payload)
	}},
	"junit": {`<testsuites><testsuite name="evals">`, "\n", "</testsuite></testsuites>", func(n int, pass bool, payload string) string {
		element := map[bool]string{true: "system-out", false: "failure"}[pass]
		return fmt.Sprintf(`<testcase classname="evals" name="case_%d" time="0.1"><%s>%s</%[2]s></testcase>`, n, element, payload)
	}},
	"promptfoo": {`{"results": {"prompts": [], "results": [`, ",\n", "]}}", func(n int, pass bool, payload string) string {
		return fmt.Sprintf(`{"provider": {"id": "echo"}, "prompt": {"raw": %[3]q, "label": "support"}, "success": %[2]t, "score": 1,
"testCase": {"description": "case-%[1]d", "vars": {"q": %[3]q}, "assert": [{"type": "contains", "value": "six"}]}, "response": {"output": %[3]q},
"gradingResult": {"pass": %[2]t, "componentResults": [{"pass": %[2]t, "score": 1, "reason": "", "assertion": {"type": "contains", "value": "six"}}]}}`, n, pass, payload)
	}},
}

// commandSuite returns a suite whose command only copies its results. One in every redEvery has regressed.
func commandSuite(format string, cases, redEvery int) site {
	s, f := newSite(), formats[format]
	s.write("operator.toml", fmt.Sprintf(`operator = { suite = "bench", cadence = "0 6 * * 1" }
instrument = { format = %q, command = ["cp", "--sparse=always", "results", "{results}"] }
stopping_rule = { max_reruns = 2, structural_flip_cases = 2 }
budget = { max_target_calls = %d }
policy = { hold = [{ name = "known", because = "it wavers", case = "case-7", max_cycles = 2 }] }`, format, 3*cases))
	write := func(redEvery int) {
		results := make([]string, cases)
		for n := range results {
			results[n] = f.result(n, redEvery == 0 || n%redEvery > 0, strings.Repeat("We are open until six. ", 4))
		}
		s.write("results", f.open+strings.Join(results, f.between)+f.end)
	}
	write(0)
	s.run("sh", "-c", `"$0" measure > baseline.jsonl`, operator)
	write(redEvery)
	return s
}

// results times a whole cycle that reads, compares and renders a large file.
func results() {
	header("Format", "10,000 results", "100,000 results", "100,000, all red", "A 1 GB file")
	for _, format := range []string{"scores", "junit", "promptfoo"} {
		cycle := func(s site, says string) usage {
			return median(func() usage {
				os.RemoveAll(s.path(".operator"))
				return s.run(operator, "run").says(says)
			})
		}
		small := commandSuite(format, 10_000, 100)
		cells := []string{
			format, cycle(small, "Structural").String(), cycle(commandSuite(format, 100_000, 100), "Structural").within(2000, 300),
			cycle(commandSuite(format, 100_000, 1), "Structural").String(),
		}
		check(os.Truncate(small.path("results"), 1e9))
		refused := cycle(small, "System error")
		small.run("grep", "limit of 512 MiB", ".operator/out/alert.md")
		row(append(cells, "refused in "+refused.String())...)
	}
}
