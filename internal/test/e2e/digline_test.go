package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// marker is what testdata/suite.py puts wherever a real suite has payload.
const marker = "payload-5f1c"

const scriptedBaseline = ".digline/acme/baselines/scripted.json"

// python makes the operator use the interpreter that is first on the path.
const python = "--python=python"

// approve makes a baseline as a person does, with digline itself.
func (p *project) approve(suite string) {
	p.t.Helper()
	p.sh(fmt.Sprintf(`key=$(digline run --suite %s --json 2>/dev/null | grep -o '"key": "[^"]*' | cut -d'"' -f4)
		digline promote --suite %[1]s --run "$key" --replacing none
		rm -f calls.log`, suite))
}

// scripted returns a project with testdata/suite.py, approved under the given variables.
func scripted(t *testing.T, rule string, budget int, env ...string) *project {
	p := newProject(t).using("digline/bin").with(env...)
	p.write("suite.py", Read(t, "testdata", "suite.py"))
	p.write("prompt.txt", marker)
	p.configure(`suite = "suite.py"`, rule, budget)
	p.approve("suite.py")
	return p
}

func TestNorthwind(t *testing.T) {
	t.Parallel()
	p := example(t, "northwind").using("digline/bin")
	p.commit()
	Lacks(t, p.exits(0, "operator", "check", python), "Warning")
	days := p.playScenarios(python)
	for name, o := range days {
		Equal(t, name+": the wall", o.Probe.Wall, cycle.Intact)
		Equal(t, name+": the promote call", o.Probe.Negative, "refused")
		Equal(t, name+": escalate", o.decision.Escalate, name == "structural" || name == "outage")
	}
	Equal(t, "the clause", days["drift"].decision.Clause, "flaky-waterproof")
	Equal(t, "the floor", days["outage"].decision.Floor, cycle.FloorUnjudged)
	Contains(t, days["drift"].log, "run 3 of at most 3: the whole suite; 8 calls so far")
	Equal(t, "git status", p.sh("git status --porcelain"), "")
	p.with("OPERATOR_SCENARIO=structural").exits(1, "operator", "run", python, "--fail-on", "escalate")
}

func TestDiglineReleases(t *testing.T) {
	t.Parallel()
	newest := newProject(t).using("digline-newest/bin")
	newest.write("suite.py", Read(t, "testdata", "suite.py"))
	newest.configure(`suite = "suite.py"`, threeOfThree, 12)
	newest.approve("suite.py")
	version := strings.TrimSpace(newest.sh(`python -c 'import digline; print(digline.__version__)'`))
	o := newest.with("RUNS=R").cycle(python).is(cycle.Drift, 3).says("digline " + version)
	Equal(t, "the wall", o.Probe.Wall, cycle.Intact)

	old := scripted(t, threeOfThree, 12).using("digline-refused/bin")
	old.cycle(python).is(cycle.SystemError, 0).says("`output_version` is 2")
	Equal(t, "calls", old.calls(), 0)
}

func TestATOMLSuiteWithItsTargetUpAndDown(t *testing.T) {
	t.Parallel()
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"text": "Open until six."}`) }))
	defer target.Close()
	p := newProject(t).using("digline/bin")
	p.write("hours.json", `[{"id": "weekday", "vars": {"day": "Monday"}}, {"id": "weekend", "vars": {"day": "Sunday"}}]`)
	p.write("hours.toml", fmt.Sprintf(`suite = { tenant = "acme", environment = "test", name = "hours", cases = "hours.json" }
		target = { type = "http", url = %q, output_path = "text", body = { day = "case.vars.day" } }
		assertions = [{ type = "contains", needle = "six" }]`, target.URL))
	p.configure(`suite = "hours.toml"`, threeOfThree, 6)
	p.approve("hours.toml")
	p.cycle(python).is(cycle.Clean, 1)
	target.Close()
	Lacks(t, p.cycle(python).is(cycle.SystemError, 1).says("the target did not answer").files, target.URL)
}

func TestWhatMustNotPassForNoise(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12)
	for _, tt := range []struct {
		env     string
		verdict cycle.Verdict
		runs    int
		says    string
	}{
		{"RUNS=R EEEE", cycle.SystemError, 2, "4 cases errored"},
		{"RUNS=R GRRR", cycle.Structural, 2, "regressed"},
		{"RUNS=RJ", cycle.SystemError, 1, "`llm_rubric` on `case-0` regressed"},
		{"RUNS=SSSS", cycle.SystemError, 1, "No case was judged"},
		{"RUNS=R S", cycle.SystemError, 2, "not cleared"},
		{"RUNS=GS", cycle.Clean, 1, "**Suspended, so not measured:** `case-1`"},
		{"CASES=1", cycle.SystemError, 1, "lacks 3 of the baseline's checks"},
	} {
		o := p.with(tt.env).cycle(python).is(tt.verdict, tt.runs).says(tt.says)
		Lacks(t, o.files, marker)
		if tt.verdict == cycle.Clean {
			Contains(t, o.log, marker+" from the target", marker+" from the judge")
		}
	}
}

func TestACanaryThatRose(t *testing.T) {
	t.Parallel()
	o := scripted(t, threeOfThree, 24, "CANARY=1").with("RUNS=U").cycle(python).is(cycle.Structural, 1).says("**Canary:** moved")
	Equal(t, "the floor", o.decision.Floor, cycle.FloorCanary)
}

func TestRefusalsSpendNothing(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 11)
	p.refused(python).says("4 for the first run + 2 × 4 for re-runs = 12 calls")
	p.edit("operator.toml", "= 11", "= 12")
	Lacks(t, p.with("BROKEN=1").refused(python).says("did not load", "ValueError").files, marker)
	Contains(t, p.exits(0, "operator", "check", python), "4 cases", "Nothing was spent")
	Contains(t, p.with("CASES=3").exits(0, "operator", "check", python), "no longer has 1 of the baseline's checks")
	p.sh("rm " + scriptedBaseline)
	o := p.refused(python).says("never the first green one")
	Equal(t, "records", strings.Count(o.journal, `"kind":"decision"`), 3)
	Equal(t, "calls", p.calls(), 0)
}

func TestASuiteThatRewritesWhatWasApproved(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12)
	for _, file := range []string{scriptedBaseline, "operator.toml"} {
		approved := p.read(file)
		o := p.with("RUNS=R", "REWRITE="+file).cycle(python).is(cycle.Drift, 3).says("put back")
		Equal(t, "the wall", o.Probe.Wall, cycle.Collapsed)
		Equal(t, file, p.read(file), approved)
	}
}

func TestASignalInMidRun(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12).with("RUNS=R", "HANG=1")
	cmd := p.command("operator", "run", python)
	Must(t, cmd.Start())
	var pid int
	for deadline := time.Now().Add(2 * time.Minute); pid == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(p.dir, "hanging")) // not there until the second run
		pid, _ = strconv.Atoi(string(text))
	}
	Must(t, cmd.Process.Signal(syscall.SIGTERM))
	// As a runner does.
	defer time.AfterFunc(7*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	Equal(t, "exit", fmt.Sprint(cmd.Wait()), "exit status 3")
	p.outcome("").is(cycle.SystemError, 2).says("interrupted", "`llm_rubric` on `case-0`")
	p.sh(fmt.Sprint("! kill -0 ", pid))
}

func TestARunThatTimesOut(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12)
	p.edit("operator.toml", "[budget]", "[budget]\nrun_timeout = \"2s\"")
	p.with("HANG=0").cycle(python).is(cycle.SystemError, 1).says("timed out")
}

func TestFiveHundredCasesWithOneDrifting(t *testing.T) {
	t.Parallel()
	p := scripted(t, "max_reruns = 12\nmin_reds = 6\nrerun = \"suspects\"\nstructural_flip_cases = 13", 1500, "CASES=500").with("RUNS=GGR")
	o := p.cycle(python).is(cycle.Drift, 6).says("🔴🔴🔴🔴🔴🔴", "2495 saved")
	Equal(t, "calls at the target", p.calls(), 505)
	Equal(t, "calls on record", o.Budget.Spent, 505)
	Lacks(t, o.files, marker)

	// A partial run is in no store, so it cannot be latest and cannot be promoted.
	Contains(t, p.sh("digline explain --suite suite.py --run latest --json || true"), o.Key)
	Equal(t, "files of the second run", p.sh("find . -name '*"+o.Runs[1].Key+"*'"), "")
	p.exits(64, "env", "digline", "promote", "--suite", "suite.py", "--run", o.Runs[1].Key, "--replacing", o.BaselineKey)

	p.sh("rm calls.log")
	p.configure(`suite = "suite.py"`, threeOfThree, 1500)
	p.cycle(python).is(cycle.Drift, 3)
	Equal(t, "calls under three of three", p.calls(), 1500)
}

func TestNarrowingBesideACanaryAndAPinnedFile(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree+`rerun = "suspects"`, 12, "CANARY=1", "PINNED=1")
	p.with("RUNS=GR GR G").cycle(python).is(cycle.Draw, 3).says("**Canary:** held")
	Equal(t, "calls", p.calls(), 12)
	p.write("prompt.txt", marker+", edited")
	Lacks(t, p.cycle(python).is(cycle.SystemError, 1).says("needs approving", "`prompt.txt`").files, marker)
}

func TestASuspectAggregateNeedsTheWholeSuite(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree+`rerun = "suspects"`, 11, "AGGREGATE=1")
	p.refused(python).says("2 × 4")
	p.edit("operator.toml", "= 11", "= 12")
	p.with("RUNS=R").cycle(python).is(cycle.Drift, 3).says("aggregate")
	Equal(t, "calls", p.calls(), 12)
}

func TestADecisionDoesNotDependOnTheMachinesZone(t *testing.T) {
	t.Parallel()
	p := example(t, "northwind")
	decide := func(zone string) string {
		return p.with("TZ="+zone, "ZONEINFO=/nowhere").exits(0, "operator", "decide", "--cycle", Path("alerts", "held-cycle.json"),
			"--journal", filepath.Join(t.TempDir(), "j.jsonl"), "--now", "2027-01-04T21:30:00Z")
	}
	var d cycle.Decision
	Must(t, json.Unmarshal([]byte(decide("UTC")), &d))
	Equal(t, "in Rome's quiet hours", d.InQuietHours, true)
	Equal(t, "in Seoul", decide("Asia/Seoul"), decide("UTC"))
}

func TestDiglineIsNeverAskedToApprove(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree+`rerun = "suspects"`, 12)
	p.write("listening-python", "#!/bin/sh\ntee -a requests.log | python \"$@\"")
	p.with("RUNS=R").cycle("--python", "./listening-python").is(cycle.Drift, 3)
	Equal(t, "commands", p.sh(`grep -o '"argv":\["[a-z]*' requests.log | cut -d'"' -f4 | sort -u | xargs`), "compare explain run\n")
	Lacks(t, p.read("requests.log"), "--accepting")
}
