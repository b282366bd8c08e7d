package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
)

// clockGrain allows for file systems that keep coarse times.
const clockGrain = 3 * time.Second

// Measure runs the command once, for the given cases or for all. The command's
// exit code decides nothing when its results are whole.
func (s *Suite) Measure(ctx context.Context, seed int, cases []string) cycle.Measurement {
	results, exitCode, err := s.run(ctx, seed, cases)

	m := cycle.Measurement{Seed: seed, Asked: cases, ExitCode: exitCode}
	if err != nil {
		m.Cost = cycle.Cost{Assumed: true}
		m.Failure = new(cycle.NewCause(cycle.CauseResults,
			"The run gave no results that can be used. The log has the command's output.\n%v", err))

		return m
	}

	measured := results.cases()
	m.Observations = results.observations
	m.Failure = s.overspend(measured, cases)
	m.Cost = cycle.Cost{
		Calls: len(measured) * s.CallsPerCase,
		USD:   results.usd,
		// promptfoo's costs are the providers' and leave out the graders'.
		Partial: results.usd != nil,
	}

	return m
}

// run starts the command and reads its results. The exit code is nil if the command had none.
func (s *Suite) run(ctx context.Context, seed int, cases []string) (*Results, *int, error) {
	// Each run has a new folder, so that no earlier run's results can be read.
	scratch, err := s.Runner.MkdirTemp("operator-run-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)

	path := filepath.Join(scratch, "results"+formats[s.Format].extension)
	runner, err := s.runnerFor(path, seed, cases)
	if err != nil {
		return nil, nil, err
	}

	started := time.Now()
	exitCode, err := runner.Run(ctx, s.Dir, runner.Log, s.argv(path)...)
	if err != nil {
		return nil, nil, fmt.Errorf("the command did not finish: %w", withoutProgram(err))
	}

	results, err := s.collect(ctx, path, started, exitCode)

	return results, &exitCode, err
}

// runnerFor returns a runner whose variables tell the command what to run and
// where to write. The run's other files go beside its results.
func (s *Suite) runnerFor(results string, seed int, cases []string) (*child.Runner, error) {
	scratch := filepath.Dir(results)
	runner := s.Runner.With(
		"OPERATOR_RESULTS="+results,
		"OPERATOR_RUN="+strconv.Itoa(seed),
		"DIGLINE_OPERATOR_SEED="+strconv.Itoa(seed),
	)

	// promptfoo writes JUnit too, so this is done in every format.
	runner = runner.With(withoutPromptfooCache(scratch)...)
	if len(cases) == 0 {
		return runner, nil
	}

	list := filepath.Join(scratch, "cases.txt")
	if err := os.WriteFile(list, []byte(strings.Join(cases, "\n")+"\n"), 0o600); err != nil {
		return nil, err
	}

	return runner.With("OPERATOR_CASES=" + list), nil
}

// argv returns the command with the path of its results filled in.
func (s *Suite) argv(results string) []string {
	argv := make([]string, len(s.Command))
	for i, arg := range s.Command {
		argv[i] = strings.ReplaceAll(arg, "{results}", results)
	}

	return argv
}

// collect reads the results, and makes sure that this run measured them.
func (s *Suite) collect(ctx context.Context, path string, started time.Time, exitCode int) (*Results, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("the command exited %d and wrote no results; "+
			"it must write them to {results}, which is also in OPERATOR_RESULTS", exitCode)
	}
	if info.Mode().IsRegular() && info.ModTime().Before(started.Add(-clockGrain)) {
		return nil, errors.New("the results are older than the run, so they are left over from an earlier one")
	}

	results, err := load(ctx, path, filepath.Base(path), s.Format)
	if err != nil {
		return nil, err
	}
	if results.cached {
		return nil, errors.New("some answers came from a cache, so they were not measured; " +
			"switch off the provider's own cache")
	}

	return results, nil
}

// overspend says how a narrowed run went beyond the cases that it was asked for, or returns nil.
func (s *Suite) overspend(measured map[string]bool, asked []string) *cycle.Cause {
	if len(asked) == 0 {
		return nil
	}

	unasked := countUnasked(measured, asked)
	if unasked == 0 {
		return nil
	}

	return new(cycle.NewCause(cycle.CauseOverspend,
		"The command ignored OPERATOR_CASES: asked for %d of the cases, it ran %d and overspent by %d calls. "+
			`Make it run only the ids in that file, or set rerun = "suite".`,
		len(asked), len(measured), unasked*s.CallsPerCase))
}

// countUnasked counts the cases that were measured without being asked for. The
// parents and the subtests of a Go test run with it, so they do not count.
func countUnasked(measured map[string]bool, asked []string) int {
	isAsked := map[string]bool{}
	aroundAsked := map[string]bool{}
	for _, id := range asked {
		isAsked[id] = true
		for _, parent := range goParents(id) {
			aroundAsked[parent] = true
		}
	}

	unasked := 0
	for id := range measured {
		insideAsked := slices.ContainsFunc(goParents(id), func(parent string) bool { return isAsked[parent] })
		if !isAsked[id] && !aroundAsked[id] && !insideAsked {
			unasked++
		}
	}

	return unasked
}
