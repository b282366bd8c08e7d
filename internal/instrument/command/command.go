// Package command is the instrument for any suite that a command can run. It
// reads the command's results and compares them with a baseline file.
package command

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
)

// clockGrain allows for file systems that keep coarse times.
const clockGrain = 3 * time.Second

// Suite is a command and its baseline.
type Suite struct {
	config.Instrument
	// Dir is the config's folder, where the command runs.
	Dir    string
	Runner *child.Runner

	baseline *Results
	results  *Results
	// blamed holds the tests that have been red in this cycle.
	blamed map[string]bool
}

// Baselines lists the baseline, if it is there.
func (s *Suite) Baselines() []string {
	if path := disk.Resolve(s.Dir, s.Baseline); disk.Exists(path) {
		return []string{path}
	}
	return nil
}

// MCPCommand is nil: a command has no MCP server to probe.
func (s *Suite) MCPCommand() []string { return nil }

// Prepare checks that the command is there.
func (s *Suite) Prepare(context.Context) error {
	program := s.Command[0]
	if filepath.Base(program) != program {
		program = disk.Resolve(s.Dir, program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return cycle.Cause{Code: cycle.CauseEnvironment, Text: fmt.Sprintf("The program %s is not installed here, or cannot be run. "+
			"It is started without a shell, from the config's folder. In the Docker action only git, uv and Python are there; the host action has the job's own tools.", s.Command[0])}
	}
	return nil
}

// HowToApprove tells a person how to make a baseline.
func HowToApprove(baseline string) string {
	return fmt.Sprintf("Run operator measure several times, save the most typical result (never the first green one) as %s, and commit it.", baseline)
}

// Plan reads the baseline and runs nothing.
func (s *Suite) Plan(context.Context) (plan cycle.Plan, err error) {
	refuse := func(format string, args ...any) (cycle.Plan, error) {
		return plan, cycle.Cause{Code: cycle.CauseBaseline, Text: fmt.Sprintf(format, args...)}
	}
	plan.Instrument, s.blamed = "command, "+s.Format, map[string]bool{}
	switch s.baseline, err = load(disk.Resolve(s.Dir, s.Baseline), s.Baseline, "scores"); {
	case errors.Is(err, fs.ErrNotExist):
		return refuse("The suite has no baseline, and only a person can approve one. %s", HowToApprove(s.Baseline))
	case err != nil:
		return refuse("The baseline cannot be used. %s\n%v", HowToApprove(s.Baseline), err)
	case s.baseline.Errors() > 0:
		return refuse("The baseline holds errors, which nothing can be compared with. %s", HowToApprove(s.Baseline))
	}
	for _, id := range s.Canaries {
		if !s.baseline.cases[id] {
			return refuse("The canary %q is not a case of the baseline, so it would watch nothing. Give a case id as %s has it.", id, s.Baseline)
		}
	}
	key := sha256.New()
	if err := s.baseline.Write(key); err != nil {
		return plan, err
	}
	plan.Size = cycle.Size{Cases: len(s.baseline.cases), CallsPerCase: s.CallsPerCase}
	plan.Baseline.Key, plan.Canaries = fmt.Sprintf("%.8x", key.Sum(nil)), len(s.Canaries)
	plan.Checks = func(yield func(cycle.Check) bool) {
		for id := range s.baseline.checks {
			if !yield(cycle.Check{Case: id.Case, Assertion: id.Assertion}) {
				return
			}
		}
	}
	return plan, nil
}

// Measure runs the command once, for the given cases or for all. The exit code
// is nil if the command had none; it decides nothing when the results are whole.
func (s *Suite) Measure(ctx context.Context, seed int, cases []string) (*Results, *int, error) {
	// A new folder for each run, so that no earlier run's results can be read.
	scratch, err := os.MkdirTemp("", "operator-run-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	name := "results" + formats[s.Format].extension
	path := filepath.Join(scratch, name)
	runner := s.Runner.With(
		"OPERATOR_RESULTS="+path, "OPERATOR_RUN="+strconv.Itoa(seed), "DIGLINE_OPERATOR_SEED="+strconv.Itoa(seed),
		// In every format, since promptfoo writes JUnit too. A cache that is switched back on is empty.
		"PROMPTFOO_CACHE_ENABLED=false", "PROMPTFOO_CACHE_PATH="+filepath.Join(scratch, "cache"),
	)
	if len(cases) > 0 {
		list := filepath.Join(scratch, "cases.txt")
		if err := os.WriteFile(list, []byte(strings.Join(cases, "\n")+"\n"), 0o600); err != nil {
			return nil, nil, err
		}
		runner = runner.With("OPERATOR_CASES=" + list)
	}
	argv := make([]string, len(s.Command))
	for i, arg := range s.Command {
		argv[i] = strings.ReplaceAll(arg, "{results}", path)
	}

	started := time.Now()
	code, err := runner.Run(ctx, s.Dir, runner.Log, argv...)
	if err != nil {
		return nil, nil, fmt.Errorf("the command did not finish: %w", err)
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, &code, fmt.Errorf("the command exited %d and wrote no results; it must write them to {results}, which is also in OPERATOR_RESULTS", code)
	case info.ModTime().Before(started.Add(-clockGrain)):
		return nil, &code, errors.New("the results are older than the run, so they are left over from an earlier one")
	}
	results, err := load(path, name, s.Format)
	if err == nil && results.cached {
		return nil, &code, errors.New("some answers came from a cache, so they were not measured; switch off the provider's own cache")
	}
	return results, &code, err
}

// Run makes one run. Its reading holds only the cost, or why there is no verdict, until Read.
func (s *Suite) Run(ctx context.Context, seed int, cases []string) cycle.Run {
	run := cycle.Run{Seed: seed, Reading: &cycle.Reading{Asked: cases, Cost: cycle.Cost{Assumed: true}}}
	var err error
	if s.results, run.ExitCode, err = s.Measure(ctx, seed, cases); err != nil {
		run.Reading.Fail(cycle.CauseResults, "The run gave no results that can be used. The log has the command's output.\n%v", err)
		return run
	}
	calls := len(s.results.cases) * s.CallsPerCase
	// promptfoo's costs are the providers' and leave out the graders'.
	run.Reading.Cost = cycle.Cost{Calls: calls, USD: s.results.usd, Partial: s.results.usd != nil}
	if over := s.unasked(cases); over > 0 {
		run.Reading.Fail(cycle.CauseOverspend, "The command ignored OPERATOR_CASES: asked for %d of the cases, it ran %d and overspent by %d calls. "+
			`Make it run only the ids in that file, or set rerun = "suite".`, len(cases), len(s.results.cases), over*s.CallsPerCase)
	}
	return run
}

// unasked counts the cases that a narrowed run measured without being asked to.
func (s *Suite) unasked(cases []string) (n int) {
	if len(cases) == 0 {
		return 0
	}
	asked, allowed := set(cases), set(cases)
	for _, id := range cases {
		for parent := range parents(id) {
			allowed[parent] = true
		}
	}
	for id := range s.results.cases {
		if !allowed[id] && !slices.ContainsFunc(slices.Collect(parents(id)), func(parent string) bool { return asked[parent] }) {
			n++
		}
	}
	return n
}

// Read compares a run with the baseline as it was before any command ran.
func (s *Suite) Read(_ context.Context, run *cycle.Run) {
	if s.compare(s.results, run.Reading); s.Format == "junit" {
		s.excuseParents(run.Reading)
	}
}

// Close forgets the current run.
func (s *Suite) Close() { s.results = nil }
