package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

var headings = []string{"## 1. The fact", "## 2. The dossier", "## 3. The judgment"}

func TestWeeksOfCycles(t *testing.T) {
	r := newRepo(t)
	for i, week := range []struct {
		runs, outputs, summary string
		notifications          int
	}{
		{"", "verdict=clean escalate=false clause= floor= wall=intact issue-url=", "Clean: no check regressed", 0},
		{"flaky|", "verdict=draw escalate=false", "red in 1 of 2 runs", 0},
		{"flaky", "verdict=drift escalate=false clause=known issue-url=", "cycle 1 of at most 2", 0},
		{"flaky", "verdict=drift escalate=false clause=known", "cycle 2 of at most 2", 0},
		{"flaky", "verdict=drift escalate=true clause= issue-url=https://github.example/acme/shop/issues/2", "is used up", 1},
		{"flaky", "verdict=drift escalate=true", "4 of the last 5", 1},
		{"flaky a", "verdict=drift escalate=true", "`rubric` on `a`", 2},
		{"", "verdict=clean escalate=false issue-url=", "Nobody is woken", 2},
		{"", "verdict=clean", "Nobody is woken", 3},
	} {
		j := r.cycles(week.runs).gives(strings.Fields(week.outputs)...).gives(fmt.Sprint("artifact-id=", r.newest().ID), "out=.operator/out")
		Contains(t, j.summary, append(headings, week.summary)...)
		Equal(t, "the summary", j.summary, j.file(artifact.AlertFile))
		Equal(t, fmt.Sprint("notifications after cycle ", i+1), r.notifications("regression"), week.notifications)
		Equal(t, "journaled cycles", len(r.journal().Entries), i+1)
		Equal(t, "a warning", strings.Contains(j.log, "\n::warning::"), j.outputs["escalate"] == "true")
	}
	issue := r.only("regression")
	Equal(t, "closed", issue.Closed, true)
	Equal(t, "labels", fmt.Sprint(issue.Labels), "[operator]")
	Contains(t, issue.Comments[0].Body, "has grown", "`rubric` on `a`")
	Contains(t, issue.Comments[1].Body, "Recovered")
	Equal(t, "gaps", len(r.journal().Gaps), 0)
	Contains(t, r.asPerson(0, "audit", "--repo", githubtest.Repository), "9 of 9 artifacts passed")
}

func TestMatrixLegsNeverMeet(t *testing.T) {
	r := newRepo(t)
	r.files["uv.lock"] = "version = 1\n"
	// The last two differ only in what an artifact's name may not hold.
	legs := map[string]string{"search": "", "chat/v2": "a", "chat-v2": "b"}
	for range 3 {
		run := r.tomorrow()
		for dir, runs := range legs {
			r.suite(dir)
			r.results(dir, runs)
			r.step(run, env{"INPUT_CONFIG": dir + "/operator.toml"}).exits(0)
		}
	}
	for dir, runs := range legs {
		var newest *githubtest.Artifact
		for _, a := range r.Listed() {
			if a.Name == artifact.Name(dir+"/operator.toml") {
				newest = a
			}
		}
		j := r.journalOf(newest)
		Equal(t, dir+"'s cycles and gaps", fmt.Sprint(len(j.Entries), len(j.Gaps)), "3 0")
		for _, e := range j.Entries {
			Equal(t, dir+"'s facts", fmt.Sprint(e.Facts), strings.Replace("[["+runs+" rubric]]", "[ rubric]", "", 1))
		}
	}
	Equal(t, "issues", len(r.Issues), 2)
	Equal(t, "notifications", r.notifications("regression"), 2)
}

func TestTwoStepsOfTheVeryFirstRunShareAJournal(t *testing.T) {
	r := newRepo(t)
	run := r.tomorrow()
	r.step(run, nil).exits(0)
	r.step(run, nil).exits(0)
	Equal(t, "cycles and gaps", fmt.Sprint(len(r.journal().Entries), len(r.journal().Gaps)), "2 0")
	r.asPerson(0, "audit", "--repo", githubtest.Repository)
}

func TestTheSwitch(t *testing.T) {
	for _, tt := range []struct {
		input, variable, config string
		on                      bool
	}{
		{"", "", "", false}, {"", "", "dry_run = false\n", true}, {"", " TRUE", "", true},
		{"False", "true", "dry_run = false\n", false}, {"true", "false", "", true},
	} {
		r := newRepo(t)
		r.env = env{"INPUT_ESCALATE": tt.input, "OPERATOR_ESCALATE": tt.variable}
		r.files["operator.toml"] = baseConfig + tt.config + holdFlaky
		j := r.cycles("flaky", "a").gives("escalate=true")
		wrote := false
		for _, e := range r.Exchanges {
			wrote = wrote || e.REST() && e.Request.Method != http.MethodGet
		}
		Equal(t, fmt.Sprint("wrote with ", tt), wrote, tt.on)
		Equal(t, "called a dry run", strings.Contains(j.summary, "a dry run"), !tt.on)
		Equal(t, "artifacts", len(r.Listed()), 2)
	}
}

func TestRefusalsAreRecordedAndDelivered(t *testing.T) {
	for name, tt := range map[string]struct{ file, old, text, says string }{
		"budget":   {"operator.toml", "= 12", "= 11", "4 for the first run + 2 × 4 for re-runs = 12 calls, and `max_target_calls` is 11"},
		"config":   {"operator.toml", "max_reruns", "max_rerun", "operator.toml:8: unknown key"},
		"syntax":   {"operator.toml", "[budget]", "[budget", "not valid TOML"},
		"cadence":  {workflowFile, "0 6", "0 7", `"0 7 * * *"`},
		"baseline": {"baseline.jsonl", "{", "{{", "baseline.jsonl:1:"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.cycles("")
			good := r.files[tt.file]
			r.files[tt.file], r.files["suite.sh"] = strings.Replace(good, tt.old, tt.text, 1), "echo SPENT\n"
			j := r.cycle("").exits(2).gives("verdict=refused", "escalate=true")
			Lacks(t, j.log, "SPENT")
			Contains(t, j.log, "\n::error::")
			Contains(t, r.only("refusal").Body, tt.says)

			r.files[tt.file], r.files["suite.sh"] = good, script
			r.cycles("", "")
			Equal(t, "closed", r.only("refusal").Closed, true)
			Equal(t, "cycles and gaps", fmt.Sprint(len(r.journal().Entries), len(r.journal().Gaps)), "4 0")
		})
	}
}

func TestBadInputs(t *testing.T) {
	for input, says := range map[string]string{
		"INPUT_ESCALATE": "make it true or false", "INPUT_COMMAND": "run, check or backtest", "INPUT_FAIL-ON": "the only value is escalate",
		"INPUT_RETENTION-DAYS": "a number of days", "INPUT_HEARTBEAT-URL": "not an http or https URL", "INPUT_CONFIG": "yes: file does not exist",
	} {
		r := newRepo(t)
		Contains(t, r.step(r.tomorrow(), env{input: "yes"}).exits(2).summary, says)
		Equal(t, input+" left a record", len(r.Listed()) == 1, input != "INPUT_COMMAND")
	}
}

func TestEventsThatReachNobody(t *testing.T) {
	r := newRepo(t)
	r.results(".", "a")
	r.step(r.Start("operator.yml", "feature", "workflow_dispatch"), nil).exits(0).gives("escalate=true", "issue-url=")
	Equal(t, "issues", len(r.Issues), 0)

	r.files["suite.sh"] = "echo SPENT\n"
	j := r.step(r.Start("operator.yml", "main", "pull_request_target"), nil).exits(2)
	Contains(t, j.summary, "pull_request_target is refused")
	Lacks(t, j.log, "SPENT")
}

func TestFailOnAndCheck(t *testing.T) {
	r := newRepo(t)
	r.env["INPUT_FAIL-ON"] = "escalate"
	r.cycle("flaky").exits(0)
	r.cycle("a").exits(1)
	Contains(t, r.cycles("", "flaky").summary, "cycle 1 of at most 2")

	j := r.step(r.tomorrow(), env{"INPUT_COMMAND": "check"}).exits(0)
	Contains(t, j.summary, "is ready to run", "12 calls")
	Equal(t, "artifacts", len(r.Listed()), 4)
}

func TestTheCallingWorkflowIsFetchedWhenTheCheckoutLacksIt(t *testing.T) {
	r := newRepo(t)
	delete(r.files, workflowFile)
	Contains(t, r.cycles("").summary, "not checked against a workflow")
	r.Files[workflowFile] = strings.Replace(workflow, "0 6", "0 9", 1)
	Contains(t, r.cycle("").exits(2).summary, `"0 9 * * *"`, `"0 6 * * *"`)
}

func TestMissedCycles(t *testing.T) {
	r := newRepo(t)
	r.cycles("")
	run := r.tomorrow()
	r.Now = r.Now.Add(5 * time.Hour)
	Lacks(t, r.step(run, nil).exits(0).summary, "Missed")
	r.Now = r.Now.Add(70 * day)
	Contains(t, r.cycles("").summary, "70 scheduled cycles")
}

func TestRetention(t *testing.T) {
	r := newRepo(t)
	r.env["INPUT_RETENTION-DAYS"] = "400"
	Lacks(t, r.cycles("").summary, "expires")
	Equal(t, "days kept", r.newest().Expires.Sub(r.Now).Round(day), 90*day)
	r.env["INPUT_RETENTION-DAYS"] = "1"
	Contains(t, r.cycles("").summary, "before the next cycle is due")
}

func TestALocalhostTargetPointsToTheHostAction(t *testing.T) {
	r := newRepo(t)
	r.env["OPERATOR_CONTAINER"] = "1"
	Contains(t, r.cycles("*!").summary, "localhost is the container itself", "operator/host")
}

func TestDeliveryFromAnyScheduler(t *testing.T) {
	r := newRepo(t)
	r.results(".", "a")
	for name, text := range r.files {
		Write(t, name, text)
	}
	for range 3 {
		code, log := r.operator(env{
			"GITHUB_API_URL": r.URL, "GITHUB_TOKEN": githubtest.UserToken, "GITHUB_REPOSITORY": githubtest.Repository, "OPERATOR_ESCALATE": "true",
		}, "run")
		Equal(t, "exit code", code, 0)
		Contains(t, log, "Issue: https://github.example/acme/shop/issues/1", "run 3 of at most 3")
	}
	Equal(t, "author", r.only("regression").Author, githubtest.UserLogin)
	Equal(t, "notifications", r.notifications("regression"), 1)
}

func TestTwoWatchesOfOneSuiteInOneJob(t *testing.T) {
	r := newRepo(t)
	var prod job
	for range 3 {
		run := r.tomorrow()
		r.results(".", "")
		r.inWorkspace = nil
		staging := r.step(run, env{"INPUT_NAME": "staging"}).exits(0)
		r.inWorkspace = func() { Must(t, os.CopyFS(".operator", os.DirFS(staging.workspace+"/.operator"))) }
		r.results(".", "flaky")
		prod = r.step(run, env{"INPUT_NAME": "prod"}).exits(0)
	}
	Contains(t, prod.gives("escalate=true").summary, " yes --name prod`")
	Equal(t, "prod's cycles", len(r.journal().Entries), 3)
}

func TestAConfigThatDoesNotParseStillReachesPeople(t *testing.T) {
	r := newRepo(t)
	delete(r.env, "INPUT_ESCALATE")
	r.files["operator.toml"] = baseConfig + "dry_run = false\n[[policy.hold]]\nname = oops\n"
	Lacks(t, r.cycle("").exits(2).summary, "has no because")
	Contains(t, r.only("refusal").Body, "operator.toml:16: not valid TOML")
}
