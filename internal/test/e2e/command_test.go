package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func instrument(format, command string) string {
	return fmt.Sprintf("suite = \"evals\"\n[instrument]\nformat = %q\ncommand = %s", format, command)
}

func TestPlain(t *testing.T) {
	t.Parallel()
	p := example(t, "plain")
	p.write("go.mod", "module plain\ngo 1.26\n")
	drift := p.playScenarios()["drift"]
	Equal(t, "the clause", drift.decision.Clause, "flaky-waterproof")
	Equal(t, "calls", drift.Budget.Spent, 6)
	drift.says("promote not applicable, baselines-and-config intact")
}

func TestPytest(t *testing.T) {
	t.Parallel()
	p := newProject(t).using("pypeers/bin")
	p.write("operator.toml", docBlock(t, "docs/junit.md", "toml", "pytest"))
	p.write("evals/conftest.py", docBlock(t, "docs/junit.md", "python", "OPERATOR_CASES"))
	p.write("evals/test_support.py", Read(t, "testdata", "test_support.py"))
	p.sh("operator measure > baseline.jsonl && rm calls.log")
	days := p.playScenarios()
	Equal(t, "calls at the target", p.calls(), 4+5+6+4+4)
	days["drift"].says("`evals.test_support::test_answer[waterproof]`")
	days["outage"].says("4 cases errored")
	for _, o := range days {
		Lacks(t, o.files, marker)
	}
	p.with("OPERATOR_SCENARIO=skipped").cycle().is(cycle.SystemError, 1).says("only skipped")

	p.sh("rm evals/conftest.py")
	p.with("OPERATOR_SCENARIO=drift").cycle().is(cycle.SystemError, 2).says("ignored `OPERATOR_CASES`", "overspent by 3 calls")
}

func TestGotestsum(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("go.mod", "module shop\ngo 1.26\n")
	p.write("operator.toml", docBlock(t, "docs/junit.md", "toml", "gotestsum"))
	p.write("evals/support_test.go", Read(t, "testdata", "support_test.go"))
	p.sh("operator measure > baseline.jsonl")
	days := p.playScenarios()
	days["drift"].says("`shop/evals::TestAnswer/waterproof`")
	for _, o := range days {
		Lacks(t, o.files, marker)
	}
}

func TestResultsThatProveNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.configure(instrument("scores", `["sh", "suite.sh", "{results}"]`), threeOfThree, 6)
	p.write("baseline.jsonl", "{\"case\": \"a\", \"pass\": true}\n{\"case\": \"b\", \"pass\": true}\n")
	for script, want := range map[string]string{
		`true`:                             "wrote no results",
		`: > "$1"`:                         "has no results",
		`head -c 40 baseline.jsonl > "$1"`: "results.jsonl:2",
		`head -n 1 baseline.jsonl > "$1"`:  "lacks 1 of the baseline's checks",
		`cp baseline.jsonl "$1"; touch -t 202001010000 "$1"`: "left over",
		`sed 's/pass/skipped/' baseline.jsonl > "$1"`:        "only skipped",
		`cp baseline.jsonl "$1"; kill -9 $$`:                 "did not finish",
	} {
		p.write("suite.sh", script)
		p.cycle().is(cycle.SystemError, 1).says(want)
	}
	p.write("suite.sh", `cp baseline.jsonl "$1"; exit 7`)
	p.cycle().is(cycle.Clean, 1)
}

// TestBothInstrumentsConform plays one sequence of results through digline and through a command.
func TestBothInstrumentsConform(t *testing.T) {
	t.Parallel()
	const rule = "max_reruns = 3\nmin_reds = 3\nstructural_flip_cases = 3\ntransient_errors = 1\nrerun = \"suspects\"\n" +
		"[[policy.hold]]\nname = \"known\"\nbecause = \"it wavers\"\ncase = \"case-0\"\nmax_cycles = 1"
	digline, command := scripted(t, rule, 13), newProject(t)
	command.configure(instrument("scores", `["python3", "scores.py"]`), rule, 13)
	command.write("scores.py", Read(t, "testdata", "scores.py"))
	command.sh("operator measure > baseline.jsonl")

	outline := func(o outcome) string {
		return fmt.Sprintf("%s in %d runs and %d calls, escalate %t, clause %q, floor %q",
			o.Verdict, len(o.Runs), o.Budget.Spent, o.decision.Escalate, o.decision.Clause, o.decision.Floor)
	}
	for _, day := range [][2]string{
		{"R G", "draw in 3 runs and 6 calls, escalate false"},
		{"R G R", `drift in 4 runs and 7 calls, escalate false, clause "known"`},
		{"RR RG", "drift in 3 runs and 8 calls, escalate true"},
		{"GE G", "clean in 2 runs and 5 calls"},
		{"GE", `system-error in 4 runs and 7 calls, escalate true, clause "", floor "unjudged"`},
		{"REE", "system-error in 1 runs"},
		{"RRR", "structural in 1 runs"},
	} {
		got := outline(digline.with("RUNS=" + day[0]).cycle(python))
		Equal(t, day[0]+" through a command", outline(command.with("RUNS="+day[0]).cycle()), got)
		if !strings.HasPrefix(got, day[1]) {
			t.Errorf("%s: %s, want %s", day[0], got, day[1])
		}
	}
}
