package e2e_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

const (
	// marker is what the suites in testdata put wherever a real suite has payload.
	marker = "payload-5f1c"

	scriptedBaseline = ".digline/acme/baselines/scripted.json"

	// pythonOnPath makes the operator use the interpreter that is first on the path.
	pythonOnPath = "--python=python"
)

// Parts of a config.
const (
	diglineSuite  = `suite = "suite.py"`
	threeOfThree  = "max_reruns = 2\nstructural_flip_cases = 2\n"
	rerunSuspects = "rerun = \"suspects\"\n"
	holdCaseZero  = `[[policy.hold]]
name = "known"
because = "it wavers"
case = "case-0"
`
)

const configTemplate = `[operator]
cadence = "0 6 * * 1"
%s
[stopping_rule]
%s
[budget]
max_target_calls = %d
`

// configure writes a config around the given keys of [operator] and [stopping_rule].
func (p *project) configure(suite, rule string, budget int) {
	p.write("operator.toml", fmt.Sprintf(configTemplate, suite, rule, budget))
}

// commandSuite returns the keys of a suite that a command measures.
func commandSuite(format, command string) string {
	return fmt.Sprintf("suite = \"evals\"\n[instrument]\nformat = %q\ncommand = %s", format, command)
}

// measureBaseline makes the baseline of a suite that a command measures.
func (p *project) measureBaseline() {
	p.t.Helper()

	p.sh("operator measure > baseline.jsonl")
}

// scriptedScores returns a project with testdata/scores.py and its baseline.
func scriptedScores(t *testing.T, rule string, budget int) *project {
	t.Helper()

	p := newProject(t)
	p.write("scores.py", Read(t, "testdata", "scores.py"))
	p.configure(commandSuite("scores", `["python3", "scores.py"]`), rule, budget)
	p.measureBaseline()

	return p
}

// scripted returns a project with testdata/suite.py, approved under the given variables.
func scripted(t *testing.T, rule string, budget int, env ...string) *project {
	t.Helper()

	p := newProject(t).using("digline/bin").with(env...)
	p.write("suite.py", Read(t, "testdata", "suite.py"))
	p.write("prompt.txt", marker)
	p.configure(diglineSuite, rule, budget)

	if len(env) == 0 {
		p.shareApproval()
	} else {
		p.approve("suite.py")
	}

	return p
}

// approve makes a baseline as a person does, with digline itself.
func (p *project) approve(suite string) {
	p.t.Helper()

	p.sh(fmt.Sprintf(`key=$(digline run --suite %s --json 2>/dev/null | grep -o '"key": "[^"]*' | cut -d'"' -f4)
		digline promote --suite %[1]s --run "$key" --replacing none
		rm -f calls.log`, suite))
}

// approval is a copy of digline's store just after testdata/suite.py was approved with no variable set.
var approval struct {
	sync.Mutex
	dir string
}

// shareApproval approves testdata/suite.py for the first test that asks. The
// others each get a copy of its store, which spares them two starts of digline.
func (p *project) shareApproval() {
	p.t.Helper()

	approval.Lock()
	defer approval.Unlock()

	store := p.path(".digline")
	if approval.dir != "" {
		Must(p.t, os.CopyFS(store, os.DirFS(approval.dir)))
		return
	}

	p.approve("suite.py")

	kept := filepath.Join(home, "approval")
	Must(p.t, os.CopyFS(kept, os.DirFS(store)))
	approval.dir = kept
}

// calls counts the calls that the target has logged.
func (p *project) calls() int {
	// The log is not there until the first call.
	data, _ := os.ReadFile(p.path("calls.log"))

	return bytes.Count(data, []byte("\n"))
}
