//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/operator/operator/internal/archive"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
)

const journalFile = ".operator/decisions/bench.jsonl"

// journal returns the lines of so many hourly cycles on a noisy suite.
func journal(cases, cycles int) []byte {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	rule := cycle.Rule{MaxReruns: 2, StructuralCases: 4 + cases/50}
	for _, e := range (simulate.Suite{Cases: cases, Noise: 0.01, Uneven: true, Carry: 0.1}).Journal(rule, cycle.Policy{}, cycles, 3).Entries {
		check(encoder.Encode(e))
	}
	return lines.Bytes()
}

// remembering returns a GitHub whose newest artifact holds the journal.
func remembering(lines []byte) *githubtest.Server {
	github := githubtest.New(time.Now().Add(-time.Hour))
	run := github.Start("operator.yml", "main", "schedule")
	run.Conclusion = "success"
	files := artifact.Files{artifact.JournalFile: lines}
	check(files.Seal(artifact.Manifest{Watch: "operator.toml", Job: cycle.Job{ID: run.ID, Number: 1, Attempt: 1}}))
	github.Plant(run, archive.Name("operator.toml"), must(files.Zip(github.Now)))
	return github
}

// commands times each command on a usual watch and on one ten times its size.
func commands() {
	var names []string
	took := map[string][]string{}
	for _, scale := range []int{1, 10} {
		cases, lines := 100*scale, journal(100*scale, 365*scale)
		s, github := commandSuite("scores", cases, cases), remembering(lines)
		s.run(operator, "run")
		s.write(journalFile, string(lines))
		note := func(name string, u usage) {
			if took[name] = append(took[name], u.String()); scale == 1 {
				names = append(names, name)
			}
		}
		for _, command := range []string{
			"run", "check", "measure", "history --html page.html", "backtest operator.toml", "tune", "answer 2017-01-02T03 no", "audit .operator/out",
		} {
			name, _, _ := strings.Cut(command, " ")
			note("`"+name+"`", median(func() usage { return s.run(append([]string{operator}, strings.Fields(command)...)...) }))
		}
		note("`init`", median(func() usage {
			s.run("rm", "-rf", ".github", "new.toml")
			return s.run(operator, "init", "--config", "new.toml", "--format", "scores", "true")
		}))
		s.run("rm", "-rf", ".github")
		for _, command := range []string{"run", "check", "backtest"} {
			note("the action's `"+command+"`", median(func() usage { return s.step(github, "INPUT_COMMAND="+command) }))
		}
		note("the action's `answer`", median(func() usage { return s.step(github, "INPUT_ANSWER=2017-01-02T03 no") }))
		github.Close()
	}
	header("Command", "100 cases, 365 cycles", "1,000 cases, 3,650 cycles")
	for _, name := range names {
		row(append([]string{name}, took[name]...)...)
	}

	s := northwind(250).with("OPERATOR_SCENARIO=drift")
	s.run(operator, "run", "--python", python).says("Drift:")
	header("Command", "Three digline runs of 1,000 cases")
	row("`decide`", median(func() usage {
		os.RemoveAll(s.path("new.jsonl"))
		return s.run(operator, "decide", "--cycle", ".operator/out/cycle.json", "--journal", "new.jsonl")
	}).within(50, 50))
	row("`dossier`", median(func() usage {
		return s.run(operator, "dossier", "--cycle", ".operator/out/cycle.json", "--decision", ".operator/out/decision.json")
	}).within(50, 50))
}

// longJournal times the reports on one year and on ten of hourly cycles.
func longJournal() {
	s := commandSuite("scores", 50, 0)
	s.write("year.jsonl", string(journal(50, 8760)))
	s.write("decade.jsonl", string(journal(50, 87_600)))
	header("Command", "8,760 cycles", "87,600 cycles", "Ratio")
	for _, command := range [][]string{{"history", "--html", "page.html"}, {"backtest", "operator.toml"}} {
		on := func(file string) func() usage {
			return func() usage { return s.run(append([]string{operator, "--journal", file}, command...)...) }
		}
		took := medians(5, on("year.jsonl"), on("decade.jsonl"))
		row("`"+command[0]+"`", took[0].String(), took[1].says("87600").within(2000, 200), atMost(12, "%.1f", took[1].Seconds/took[0].Seconds))
	}
}

// restCalls counts what a clean cycle asks of a busy repository.
func restCalls() {
	s, github := commandSuite("scores", 50, 0), remembering(journal(50, 100))
	defer github.Close()
	for i := range 5000 {
		github.Plant(github.Start("ci.yml", "main", "push"), fmt.Sprint("coverage-", i), nil)
	}
	for range 1000 {
		github.OpenIssue("somebody", "A bug", "It breaks.")
	}
	s.step(github).says("Clean:")
	calls := 0.0
	for _, e := range github.Exchanges {
		if e.REST() {
			calls++
		}
	}
	header("Repository", "REST calls in a clean cycle")
	row("1,000 open issues, 5,000 artifacts of other workflows", atMost(10, "%.0f", calls))
}

// build is what a job pays for an action that is built from source.
func build() {
	s := newSite()
	cold := s.with("GOCACHE="+s.path("cache"), "CGO_ENABLED=0").run("go", "-C", testbed.Path(), "build", "-trimpath", "-ldflags=-s -w", "-o", s.path("operator"), ".")
	header("Stripped binary", "Cold build")
	row(atMost(15, "%.1f MB", float64(must(os.Stat(s.path("operator"))).Size())/1e6), atMost(75, "%.0f CPU seconds", cold.CPU))
}
