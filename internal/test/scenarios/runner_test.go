package scenarios_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// cycles plays one cycle a day, each of which must succeed, and returns the last.
func (r *repo) cycles(days ...string) job {
	r.t.Helper()

	var last job
	for _, runs := range days {
		last = r.cycle(runs).exits(0)
	}

	return last
}

// cycle plays the next day's scheduled run, in which the suite does as runs says.
func (r *repo) cycle(runs string) job {
	r.results(runs)

	return r.step(r.tomorrow(), nil)
}

// tomorrow moves the clock on, and starts the next day's scheduled run.
func (r *repo) tomorrow() *githubtest.Run {
	r.Now = r.Now.Truncate(day).Add(day + 6*time.Hour)

	return r.Start("operator.yml", "main", "schedule")
}

// step runs the action as a step of a run, in a fresh workspace. The variables in more are for this step alone.
func (r *repo) step(run *githubtest.Run, more env) job {
	runner := tempDir(r.t)
	workspace := filepath.Join(runner, "workspace")
	r.checkOut(workspace)
	if r.inWorkspace != nil {
		r.inWorkspace(workspace)
	}

	vars := r.Env(run)
	vars["GITHUB_WORKSPACE"] = workspace
	vars["GITHUB_EVENT_PATH"] = Write(r.t, filepath.Join(runner, "event"), r.eventOf(run))
	vars["GITHUB_OUTPUT"] = Write(r.t, filepath.Join(runner, "output"), "")
	vars["GITHUB_STEP_SUMMARY"] = Write(r.t, filepath.Join(runner, "summary"), "")
	maps.Copy(vars, r.env)
	maps.Copy(vars, more)

	j := r.start(workspace, vars, "action")
	j.summary = Read(r.t, runner, "summary")
	j.outputs = parseOutputs(Read(r.t, runner, "output"))
	j.out = j.outputs["out"]
	r.conclude(run, j.code)

	return j
}

// eventOf returns a run's payload. That of a schedule says nothing of the repository.
func (r *repo) eventOf(run *githubtest.Run) string {
	if run.Event == "schedule" {
		return `{"schedule": "0 6 * * *"}`
	}

	return fmt.Sprintf(`{"repository": {"default_branch": "main", "private": %t}}`, !r.Public)
}

var outputLine = regexp.MustCompile(`(?m)^([\w-]+)<<.*\n(.*)\n`)

func parseOutputs(file string) map[string]string {
	outputs := map[string]string{}
	for _, match := range outputLine.FindAllStringSubmatch(file, -1) {
		outputs[match[1]] = match[2]
	}

	return outputs
}

// conclude marks a run as ended. One step that fails makes it a failure.
func (r *repo) conclude(run *githubtest.Run, code int) {
	r.Do(func() {
		if code != 0 {
			run.Conclusion = "failure"
		} else if run.Conclusion == "" {
			run.Conclusion = "success"
		}
	})
}
