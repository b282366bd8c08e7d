//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
)

const meterCommand = "-meter"

var operator = testbed.Path("bin", "operator")

// usage is what one command took.
type usage struct {
	Seconds, CPU, MB float64
	Output           string
}

func (u usage) String() string { return fmt.Sprintf("%.0f ms, %.0f MB", 1000*u.Seconds, u.MB) }

func (u usage) within(ms, mb float64) string {
	return atMost(ms, "%.0f ms", 1000*u.Seconds) + ", " + atMost(mb, "%.0f MB", u.MB)
}

// says makes sure that what was timed is what was meant.
func (u usage) says(text string) usage {
	if !strings.Contains(u.Output, text) {
		log.Fatalf("%q is not in:\n%s", text, u.Output)
	}
	return u
}

// meter runs a command from a new, small process: Linux counts a parent's peak memory as its child's.
func meter(argv []string) {
	var output bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	state := cmd.ProcessState
	check(json.NewEncoder(os.Stdout).Encode(usage{
		Seconds: time.Since(start).Seconds(), CPU: (state.UserTime() + state.SystemTime()).Seconds(),
		MB: float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6, Output: fmt.Sprintf("%s\nexit %d", &output, state.ExitCode()),
	}))
}

// site is a folder to run commands in.
type site struct {
	dir string
	env []string
}

func newSite() site { return site{dir: must(os.MkdirTemp("", ""))} }

func (s site) with(env ...string) site { return site{s.dir, slices.Concat(s.env, env)} }

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) write(name, text string) { check(os.WriteFile(s.path(name), []byte(text), 0o666)) }

func (s site) try(argv ...string) (u usage) {
	cmd := exec.Command(must(os.Executable()), append([]string{meterCommand}, argv...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), s.env...), os.Stderr
	check(json.Unmarshal(must(cmd.Output()), &u))
	return u
}

func (s site) run(argv ...string) usage { return s.try(argv...).says("\nexit 0") }

// step runs the action as a new job on the fake GitHub, with no journal on disk.
func (s site) step(github *githubtest.Server, inputs ...string) usage {
	s.run("sh", "-c", "rm -rf .operator .digline/*/decisions; : > step")
	run := github.Start("operator.yml", "main", "workflow_dispatch")
	s = s.with("GITHUB_WORKSPACE="+s.dir, "GITHUB_OUTPUT="+s.path("step"), "GITHUB_STEP_SUMMARY="+s.path("step"), "INPUT_ESCALATE=true").with(inputs...)
	for name, value := range github.Env(run) {
		s = s.with(name + "=" + value)
	}
	defer github.Do(func() { run.Conclusion = "success" })
	return s.run(operator, "action")
}

// medians takes turns between the commands, so that a busy moment falls on all of them.
func medians(rounds int, commands ...func() usage) []usage {
	taken := make([][]usage, len(commands))
	for range rounds {
		for i, command := range commands {
			taken[i] = append(taken[i], command())
		}
	}
	middle := make([]usage, len(commands))
	for i := range taken {
		slices.SortFunc(taken[i], func(a, b usage) int { return cmp.Compare(a.Seconds, b.Seconds) })
		middle[i] = taken[i][rounds/2]
	}
	return middle
}

func median(command func() usage) usage { return medians(5, command)[0] }
