//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/test/githubtest"
)

// project is a folder to run commands in.
type project struct {
	dir string
	env []string
}

func newProject() project { return project{dir: must(os.MkdirTemp("", ""))} }

// with returns the same project with more variables.
func (p project) with(env ...string) project {
	return project{dir: p.dir, env: slices.Concat(p.env, env)}
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) write(name, text string) { check(os.WriteFile(p.path(name), []byte(text), 0o666)) }

func (p project) remove(names ...string) {
	for _, name := range names {
		check(os.RemoveAll(p.path(name)))
	}
}

// run meters a command that must succeed.
func (p project) run(argv ...string) usage {
	cmd := exec.Command(must(os.Executable()), append([]string{meterCommand}, argv...)...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), p.env...)
	cmd.Stderr = os.Stderr

	var took usage
	check(jsonio.Unmarshal(must(cmd.Output()), &took))

	return took.says("\nexit 0")
}

// operator meters the binary under test.
func (p project) operator(args ...string) usage {
	return p.run(append([]string{operator}, args...)...)
}

// action meters the action as a new job on the fake GitHub, with no journal on disk.
func (p project) action(github *githubtest.Server, inputs ...string) usage {
	p.run("sh", "-c", "rm -rf .operator .digline/*/decisions; : > step")
	run := github.Start("operator.yml", "main", "workflow_dispatch")

	job := p.with(
		"GITHUB_WORKSPACE="+p.dir,
		"GITHUB_OUTPUT="+p.path("step"),
		"GITHUB_STEP_SUMMARY="+p.path("step"),
		"INPUT_ESCALATE=true",
	).with(inputs...)
	for name, value := range github.Env(run) {
		job = job.with(name + "=" + value)
	}

	took := job.operator("action")
	github.Do(func() { run.Conclusion = "success" })

	return took
}
