package scenarios_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	. "github.com/operator/operator/internal/test/testbed"
)

// The runs that name no case. The package's comment explains the notation.
const (
	green  = ""
	allRed = "*"
	outage = "*!"
)

const (
	baseConfig = `[operator]
suite = "support"
cadence = "0 6 * * *"
[instrument]
format = "scores"
command = ["sh", "suite.sh"]
[stopping_rule]
max_reruns = 2
structural_flip_cases = 3
[budget]
max_target_calls = 12
[escalation]
labels = ["operator"]
`
	holdFlaky = `[[policy.hold]]
name = "known"
because = "it wavers"
case = "flaky"
max_cycles = 2
`
	// script gives each run its own results, or else the last that were written.
	script = `cp "run-$OPERATOR_RUN" "$OPERATOR_RESULTS" 2>/dev/null || cp run-last "$OPERATOR_RESULTS"` + "\n"
	// tattler stands in for the script where nothing may be spent.
	tattler = "echo SPENT\n"
)

// holdFlakyFor returns holdFlaky with another max_cycles.
func holdFlakyFor(cycles int) string {
	return strings.Replace(holdFlaky, "max_cycles = 2", fmt.Sprint("max_cycles = ", cycles), 1)
}

// score is one line of the scores format.
type score struct {
	Case  string `json:"case"`
	Check string `json:"check"`
	Pass  bool   `json:"pass"`
	Error bool   `json:"error"`
}

// scoreOf returns what one run, in the notation, says of a case.
func scoreOf(id, run string) score {
	words := strings.Fields(run)

	return score{
		Case:  id,
		Check: "rubric",
		Pass:  run != allRed && !slices.Contains(words, id),
		Error: run == outage || slices.Contains(words, id+"!"),
	}
}

// scores returns the results file of one run, which also serves as a baseline.
func (r *repo) scores(run string) string {
	var lines strings.Builder
	for _, id := range r.cases {
		Must(r.t, json.MarshalWrite(&lines, scoreOf(id, run)))
		lines.WriteByte('\n')
	}

	return lines.String()
}

// addSuite puts a green suite of the repository's cases in a folder.
func (r *repo) addSuite(dir string) {
	r.files[filepath.Join(dir, "operator.toml")] = baseConfig + holdFlaky
	r.files[filepath.Join(dir, "suite.sh")] = script
	r.files[filepath.Join(dir, "baseline.jsonl")] = r.scores(green)
	r.resultsIn(dir, green)
}

// useCases replaces the suite at the top of the repository with a green one of these cases.
func (r *repo) useCases(cases ...string) {
	r.cases = cases
	r.addSuite(".")
}

// results sets what the suite at the top of the repository does from now on.
func (r *repo) results(runs string) { r.resultsIn(".", runs) }

// resultsIn sets what the suite in a folder does from now on.
func (r *repo) resultsIn(dir, runs string) {
	prefix := filepath.Join(dir, "run-")
	maps.DeleteFunc(r.files, func(name, _ string) bool { return strings.HasPrefix(name, prefix) })

	for i, run := range strings.Split(runs, "|") {
		scores := r.scores(run)
		r.files[fmt.Sprint(prefix, i)] = scores
		r.files[prefix+"last"] = scores
	}
}

// daysOf returns a number of cycles in which the suite does the same.
func daysOf(runs string, days int) []string { return slices.Repeat([]string{runs}, days) }
