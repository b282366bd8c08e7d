package e2e_test

import (
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestRefusalsSpendNothing(t *testing.T) {
	t.Parallel()

	p := scripted(t, threeOfThree, 11)
	p.refused(pythonOnPath).says("4 for the first run + 2 × 4 for re-runs = 12 calls")

	p.edit("operator.toml", "= 11", "= 12")
	p.with("BROKEN=1").refused(pythonOnPath).says("did not load", "ValueError").withholds(marker)

	Contains(t, p.operator("check", pythonOnPath), "4 cases", "Nothing was spent")
	Contains(t, p.with("CASES=3").operator("check", pythonOnPath), "no longer has 1 of the baseline's checks")

	p.sh("rm " + scriptedBaseline)
	o := p.refused(pythonOnPath).says("never the first green one")

	Equal(t, "records", strings.Count(o.journal, `"kind":"decision"`), 3)
	Equal(t, "calls", p.calls(), 0)
}

func TestASuiteThatRewritesWhatWasApproved(t *testing.T) {
	t.Parallel()

	p := scripted(t, threeOfThree, 12)

	for _, file := range []string{scriptedBaseline, "operator.toml"} {
		approved := p.read(file)

		o := p.with("RUNS=R", "REWRITE="+file).cycle(pythonOnPath).is(cycle.Drift, 3).says("left the change alone")
		Equal(t, "the wall", o.Probe.Wall, cycle.Collapsed)
		Equal(t, file, p.read(file), strings.ReplaceAll(approved, "0.9", "0.1")+strings.Repeat("\n", 12))

		p.refused(pythonOnPath).says("changed while a cycle ran")
		p.write(file, approved)
	}
}

func TestDiglineIsNeverAskedToApprove(t *testing.T) {
	t.Parallel()

	p := scripted(t, threeOfThree+rerunSuspects, 12)
	p.write("listening-python", "#!/bin/sh\n"+`tee -a requests.log | python "$@"`)

	p.with("RUNS=R").cycle("--python", "./listening-python").is(cycle.Drift, 3)

	commands := p.sh(`grep -o '"argv":\["[a-z]*' requests.log | cut -d'"' -f4 | sort -u | xargs`)
	Equal(t, "commands", commands, "compare explain run\n")
	Lacks(t, p.read("requests.log"), "--accepting")
}
