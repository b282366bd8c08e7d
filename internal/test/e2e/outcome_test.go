package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	. "github.com/operator/operator/internal/test/testbed"
)

const outDir = ".operator/out"

// outcome is what a cycle left behind.
type outcome struct {
	cycle.Cycle
	t        *testing.T
	decision cycle.Decision
	alert    string
	journal  string
	log      string
	// files is all of the out folder, which is what leaves the perimeter.
	files string
}

// cycle runs a cycle that must finish.
func (p *project) cycle(args ...string) outcome {
	p.t.Helper()

	log := p.operator(append([]string{"run"}, args...)...)

	return p.outcome(log)
}

// refused runs a cycle that must be refused, and so spend nothing.
func (p *project) refused(args ...string) outcome {
	p.t.Helper()

	log := p.exits(2, append([]string{"operator", "run"}, args...)...)

	return p.outcome(log).is(cycle.Refused, 0)
}

// outcome reads the last cycle's files. They must hold its record and pass an audit.
func (p *project) outcome(log string) outcome {
	p.t.Helper()

	o := outcome{
		t:       p.t,
		alert:   p.read(outDir + "/alert.md"),
		journal: p.read(outDir + "/journal.jsonl"),
		log:     log,
		files:   p.readAll(outDir),
	}
	p.readJSON(outDir+"/cycle.json", &o.Cycle)
	p.readJSON(outDir+"/decision.json", &o.decision)

	Contains(p.t, o.journal, `"id":"decision:`+o.Key+`"`)
	p.operator("audit", outDir)

	return o
}

// readAll returns the text of every file in a folder.
func (p *project) readAll(dir string) string {
	p.t.Helper()

	files, err := os.ReadDir(p.path(dir))
	Must(p.t, err)

	var text strings.Builder
	for _, file := range files {
		text.WriteString(p.read(dir + "/" + file.Name()))
	}

	return text.String()
}

func (p *project) readJSON(name string, v any) {
	p.t.Helper()

	Must(p.t, jsonio.Unmarshal([]byte(p.read(name)), v))
}

// is stops the test unless the cycle reached the verdict in so many runs.
func (o outcome) is(verdict cycle.Verdict, runs int) outcome {
	o.t.Helper()

	if o.Verdict != verdict || len(o.Runs) != runs {
		o.t.Fatalf("%s in %d runs, want %s in %d:\n%.3000s\n%s", o.Verdict, len(o.Runs), verdict, runs, o.log, o.alert)
	}

	return o
}

// says fails the test unless the alert has each of the parts.
func (o outcome) says(parts ...string) outcome {
	o.t.Helper()

	Contains(o.t, o.alert, parts...)

	return o
}

// withholds fails the test if any of the parts would leave the perimeter.
func (o outcome) withholds(parts ...string) outcome {
	o.t.Helper()

	Lacks(o.t, o.files, parts...)

	return o
}

// scenarios are the five days that every example knows.
var scenarios = []struct {
	name    string
	verdict cycle.Verdict
	runs    int
}{
	{name: "steady", verdict: cycle.Clean, runs: 1},
	{name: "wobble", verdict: cycle.Draw, runs: 2},
	{name: "drift", verdict: cycle.Drift, runs: 3},
	{name: "structural", verdict: cycle.Structural, runs: 1},
	{name: "outage", verdict: cycle.SystemError, runs: 1},
}

// playScenarios takes a suite through the scenarios in order, and returns each one's outcome.
func (p *project) playScenarios(args ...string) map[string]outcome {
	p.t.Helper()

	outcomes := map[string]outcome{}
	for _, s := range scenarios {
		outcomes[s.name] = p.with("OPERATOR_SCENARIO="+s.name).cycle(args...).is(s.verdict, s.runs)
	}

	return outcomes
}
