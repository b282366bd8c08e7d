package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// killInMidRun starts a cycle, and kills it outright once its suite hangs.
func (p *project) killInMidRun(args ...string) {
	p.t.Helper()

	cmd := p.command(append([]string{"operator", "run"}, args...)...)
	Must(p.t, cmd.Start())
	suite := p.awaitHang()

	Must(p.t, cmd.Process.Kill())
	_ = cmd.Wait()                           // it was killed
	_ = syscall.Kill(suite, syscall.SIGKILL) // it may have died with the operator
}

func TestABaselineThatAKilledRunRewrote(t *testing.T) {
	t.Parallel()

	tests := []struct{ name, lines string }{
		{name: "to all failing", lines: "1,$"},
		{name: "with checks that still pass", lines: "1"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p := scriptedScores(t, threeOfThree, 12).with("RUNS=R")
			p.edit("operator.toml", `["python3", "scores.py"]`, `["sh", "suite.sh"]`)
			p.commit()
			p.write("suite.sh", "sed -i.bak '"+tt.lines+"s/true/false/' baseline.jsonl\n"+
				"printf $$ > hanging; exec sleep 600")

			p.killInMidRun()
			rewritten := p.read("baseline.jsonl")
			p.write("suite.sh", "python3 scores.py")

			Contains(t, p.exits(2, "operator", "check"), "baseline.jsonl changed while a cycle ran")
			p.refused().says("changed while a cycle ran")
			Equal(t, "the baseline", p.read("baseline.jsonl"), rewritten)

			p.sh("git checkout baseline.jsonl")
			p.cycle().is(cycle.Drift, 3)
		})
	}
}

func TestADiglineBaselineThatAKilledRunRewrote(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12)
	p.commit()

	p.with("HANG=0", "REWRITE="+scriptedBaseline).killInMidRun(pythonOnPath)
	p.refused(pythonOnPath).says("changed while a cycle ran")

	p.sh("git checkout " + scriptedBaseline)
	p.with("RUNS=R").cycle(pythonOnPath).is(cycle.Drift, 3)
}

// whileLoading makes the suite run a script the first time that it is loaded.
func (p *project) whileLoading(script string) {
	p.write("meanwhile", script)
	p.edit("suite.py", "canary = bool(", `if os.path.exists("meanwhile"):
    os.rename("meanwhile", "done")
    assert os.system("sh -e done") == 0

canary = bool(`)
}

func TestDiglineComparesWithThePrivateCopy(t *testing.T) {
	t.Parallel()

	for name, script := range map[string]string{"removed": "rm ", "garbled": "echo junk > "} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := scripted(t, threeOfThree+rerunSuspects, 12)
			p.whileLoading(script + scriptedBaseline)

			o := p.with("RUNS=R").cycle(pythonOnPath).is(cycle.Drift, 3)

			Equal(t, "the wall", o.Probe.Wall, cycle.Collapsed)
			p.sh("! grep -s tenant " + scriptedBaseline)
			Contains(t, p.read(".digline/acme/runs/scripted/"+o.Key+".json"), "case-3")
		})
	}
}

func TestAnotherSuiteIsPromotedDuringACycle(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12)
	p.write("other.py", strings.Replace(p.read("suite.py"), `name="scripted"`, `name="other"`, 1))
	p.write("other.toml", strings.Replace(p.read("operator.toml"), "suite.py", "other.py", 1))
	p.sh("digline run --suite other.py")
	p.whileLoading("digline promote --suite other.py --run latest --replacing none")

	o := p.cycle(pythonOnPath).is(cycle.Clean, 1).says("other.json")
	Equal(t, "the wall", o.Probe.Wall, cycle.Intact)
	Equal(t, "escalate", o.decision.Escalate, false)

	check := []string{"operator", "check", "--config", "other.toml", pythonOnPath}
	Contains(t, p.exits(2, check...), "other.json changed while a cycle ran")
	p.commit()
	p.exits(0, check...)
}
