package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cli"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/records"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/web"
)

const (
	day = 24 * time.Hour

	workflowFile = ".github/workflows/operator.yml"
	workflow     = "on:\n  schedule:\n    - cron: '0 6 * * *'\n"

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
)

var monday = time.Date(2027, time.January, 4, 6, 0, 0, 0, time.UTC)

type env = map[string]string

// repo is a repository on the fake GitHub, with a daily workflow that uses the action.
type repo struct {
	*githubtest.Server
	t *testing.T
	// files is the checkout, and env the step's inputs and variables.
	files, env env
	cases      []string
	retry      web.RetryPolicy
	ctx        context.Context
	// inWorkspace, if set, is called in each new workspace.
	inWorkspace func()
}

func newRepo(t *testing.T) *repo {
	t.Chdir(t.TempDir())
	t.Cleanup(Scrub)
	r := &repo{
		Server: githubtest.New(monday.Add(-day)), t: t, ctx: t.Context(),
		files: env{workflowFile: workflow}, env: env{"INPUT_ESCALATE": "true"}, cases: []string{"flaky", "a", "b", "c"},
		retry: web.RetryPolicy{Timeout: time.Minute, Second: 100 * time.Microsecond},
	}
	t.Cleanup(r.Close)
	r.suite(".")
	r.Writers["maintainer"] = true
	return r
}

// suite puts a green suite in a folder.
func (r *repo) suite(dir string) {
	r.files[filepath.Join(dir, "operator.toml")] = baseConfig + holdFlaky
	r.files[filepath.Join(dir, "suite.sh")] = script
	r.files[filepath.Join(dir, "baseline.jsonl")] = r.scores("")
	r.results(dir, "")
}

// scores writes one run: "a b!" is a red, b errored and the rest green. "*" is every case.
func (r *repo) scores(run string) string {
	words := strings.Fields(run)
	var lines bytes.Buffer
	for _, id := range r.cases {
		Must(r.t, json.NewEncoder(&lines).Encode(map[string]any{
			"case": id, "check": "rubric", "pass": !slices.Contains(words, id) && run != "*", "error": slices.Contains(words, id+"!") || run == "*!",
		}))
	}
	return lines.String()
}

// results sets what the suite will say, with a bar between runs. The last run repeats.
func (r *repo) results(dir, runs string) {
	maps.DeleteFunc(r.files, func(name, _ string) bool { return strings.HasPrefix(name, filepath.Join(dir, "run-")) })
	for i, run := range strings.Split(runs, "|") {
		r.files[filepath.Join(dir, fmt.Sprint("run-", i))] = r.scores(run)
		r.files[filepath.Join(dir, "run-last")] = r.scores(run)
	}
}

// tomorrow starts the next day's scheduled run.
func (r *repo) tomorrow() *githubtest.Run {
	r.Now = r.Now.Truncate(day).Add(day + 6*time.Hour)
	return r.Start("operator.yml", "main", "schedule")
}

// cycle plays the next day's cycle with the given results.
func (r *repo) cycle(runs string) job {
	r.results(".", runs)
	return r.step(r.tomorrow(), nil)
}

// cycles plays cycles that must all succeed, and returns the last.
func (r *repo) cycles(days ...string) (last job) {
	r.t.Helper()
	for _, runs := range days {
		last = r.cycle(runs).exits(0)
	}
	return last
}

// job is what one use of the action left behind.
type job struct {
	t            *testing.T
	code         int
	log, summary string
	outputs      env
	workspace    string
}

func (j job) exits(code int) job {
	j.t.Helper()
	if j.code != code {
		j.t.Fatalf("exit %d, want %d:\n%s", j.code, code, j.log)
	}
	return j
}

// gives checks outputs, given as name=value.
func (j job) gives(outputs ...string) job {
	j.t.Helper()
	for _, output := range outputs {
		name, want, _ := strings.Cut(output, "=")
		if got, set := j.outputs[name]; got != want || !set {
			j.t.Errorf("output %s = %q, want %q:\n%s", name, got, want, j.log)
		}
	}
	return j
}

func (j job) file(name string) string { return Read(j.t, j.workspace, j.outputs["out"], name) }

func (j job) key() string {
	var d cycle.Decision
	Must(j.t, json.Unmarshal([]byte(j.file(artifact.DecisionFile)), &d))
	return d.Key
}

var outputLine = regexp.MustCompile(`(?m)^([\w-]+)<<.*\n(.*)\n`)

// step runs the action once, in a fresh workspace.
func (r *repo) step(run *githubtest.Run, more env) job {
	runner := r.t.TempDir()
	j := job{t: r.t, workspace: filepath.Join(runner, "workspace"), outputs: env{}}
	for name, text := range r.files {
		Write(r.t, filepath.Join(j.workspace, name), text)
	}
	Must(r.t, os.Chdir(j.workspace))
	if r.inWorkspace != nil {
		r.inWorkspace()
	}
	event := fmt.Sprintf(`{"repository": {"default_branch": "main", "private": %t}}`, !r.Public)
	if run.Event == "schedule" {
		event = `{"schedule": "0 6 * * *"}`
	}
	vars := r.Env(run)
	maps.Copy(vars, env{
		"GITHUB_WORKSPACE": j.workspace, "GITHUB_EVENT_PATH": Write(r.t, filepath.Join(runner, "event"), event),
		"GITHUB_OUTPUT": Write(r.t, filepath.Join(runner, "output"), ""), "GITHUB_STEP_SUMMARY": Write(r.t, filepath.Join(runner, "summary"), ""),
	})
	maps.Copy(vars, r.env)
	maps.Copy(vars, more)
	j.code, j.log = r.operator(vars, "action")

	j.summary = Read(r.t, runner, "summary")
	for _, match := range outputLine.FindAllStringSubmatch(Read(r.t, runner, "output"), -1) {
		j.outputs[match[1]] = match[2]
	}
	r.Do(func() {
		if j.code != 0 {
			run.Conclusion = "failure"
		} else if run.Conclusion == "" {
			run.Conclusion = "success"
		}
	})
	return j
}

// operator runs one command with the given variables, and returns its exit code and all that it printed.
func (r *repo) operator(vars env, args ...string) (int, string) {
	Scrub()
	for name, value := range vars {
		Must(r.t, os.Setenv(name, value))
	}
	defer func() {
		for name := range vars {
			Must(r.t, os.Unsetenv(name))
		}
	}()
	log, err := os.CreateTemp("", "operator-log-")
	Must(r.t, err)
	defer os.RemoveAll(log.Name())
	defer log.Close()
	dir, err := os.Getwd()
	Must(r.t, err)
	app := cli.App{Env: os.Environ(), Dir: dir, Stdout: log, Stderr: log, Now: r.Clock, Retry: r.retry}
	return app.Run(r.ctx, args), Read(r.t, log.Name())
}

// asPerson runs a command from a person's machine, with their token, and checks its exit code.
func (r *repo) asPerson(code int, args ...string) string {
	r.t.Helper()
	j := job{t: r.t}
	j.code, j.log = r.operator(env{"GITHUB_API_URL": r.URL, "GITHUB_TOKEN": githubtest.UserToken}, args...)
	return j.exits(code).log
}

func (r *repo) newest() *githubtest.Artifact { return r.Listed()[len(r.Listed())-1] }

func (r *repo) journalOf(a *githubtest.Artifact) *cycle.Journal {
	r.t.Helper()
	stored, err := artifact.OpenZip(a.Zip)
	Must(r.t, err)
	lines, err := stored.Journal()
	Must(r.t, err)
	j, err := records.Read(bytes.NewReader(lines))
	Must(r.t, err)
	return j
}

// journal returns the newest artifact's journal.
func (r *repo) journal() *cycle.Journal { return r.journalOf(r.newest()) }

// issues returns the operator's issues of one kind, oldest first.
func (r *repo) issues(kind string) []*githubtest.Issue {
	return slices.DeleteFunc(slices.Clone(r.Issues), func(issue *githubtest.Issue) bool {
		marker, _, _ := strings.Cut(issue.Body, "\n")
		return issue.Author == "stranger" || !strings.Contains(marker, `"kind":"`+kind+`"`)
	})
}

// only returns the one issue of a kind.
func (r *repo) only(kind string) *githubtest.Issue {
	r.t.Helper()
	issues := r.issues(kind)
	if len(issues) != 1 {
		r.t.Fatalf("there are %d %s issues, want 1", len(issues), kind)
	}
	return issues[0]
}

// notifications counts what people were sent about one kind of incident.
func (r *repo) notifications(kind string) (n int) {
	for _, issue := range r.issues(kind) {
		n += 1 + len(issue.Comments)
	}
	return n
}
