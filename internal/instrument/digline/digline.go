// Package digline is the instrument for digline suites. It plans, runs and
// reads a suite in the suite's own Python environment.
package digline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
)

// Suite is a digline suite and the means to run it.
type Suite struct {
	// Dir is the config's folder, where the suite runs. Repository bounds the search for its project.
	Dir, Repository string
	// Spec and Root are digline's --suite and --root, relative to Dir.
	Spec, Root string
	// Python is the interpreter to use. When empty, uv builds an environment.
	Python string
	Runner *child.Runner

	env     *environment
	origin  string
	session *session
	scratch string
}

// Store returns the path of the suite's .digline folder.
func (s *Suite) Store() string { return filepath.Join(disk.Resolve(s.Dir, s.Root), ".digline") }

// Baselines lists the approved files of every suite in the store.
func (s *Suite) Baselines() []string { return disk.Glob(s.Store(), "*/baselines/*") }

// MCPCommand returns the command of the environment's own MCP server.
func (s *Suite) MCPCommand() []string { return []string{s.Python, "-P", "-c", surfaceScript, s.Root} }

// Plan loads the suite and spends nothing. The process stays for the first run.
func (s *Suite) Plan(ctx context.Context) (cycle.Plan, error) {
	if err := s.open(ctx, 0); err != nil {
		return cycle.Plan{}, cycle.Cause{Code: cycle.CauseEnvironment, Text: fmt.Sprintf(
			"digline does not start in %s. It needs Python 3.12 or later with digline installed; the log has the details.", s.origin)}
	}
	plan := cycle.Plan{Instrument: "digline " + s.session.hello.Version}
	if cause := understood(s.session.hello.OutputVersion); cause != nil {
		return plan, *cause
	}
	r, err := s.session.ask(ctx, request{Do: "plan"})
	if err != nil || r.Error != "" {
		hint := "It must find there whatever files and variables it reads as it loads."
		if r.Error == "ModuleNotFoundError" || r.Error == "ImportError" {
			hint = "Whatever it imports must be installed there."
		}
		return plan, cycle.Cause{Code: cycle.CauseSuite, Text: fmt.Sprintf(
			"The suite %s did not load (%s) in %s. %s The log has digline's message.", s.Spec, failure(r, err), s.origin, hint)}
	}
	plan.Size = cycle.Size{Cases: r.Cases, CallsPerCase: r.Samples, Aggregates: len(r.Aggregates) > 0}
	plan.Tenant, plan.Canaries, plan.Baseline.Key, plan.Checks = r.Tenant, r.Canaries, r.Baseline.Key, r.checks
	plan.Reproduce, plan.Dropped = s.reproduce(), r.Baseline.Dropped
	switch {
	case r.Baseline.Error != "":
		return plan, cycle.Cause{Code: cycle.CauseBaseline, Text: fmt.Sprintf(
			"%s cannot read the baseline (%s); the log has its message. Use the digline that wrote it, or have a person migrate or replace it.",
			plan.Instrument, r.Baseline.Error)}
	case r.Baseline.Key == "":
		return plan, errNoBaseline
	}
	return plan, nil
}

var errNoBaseline = cycle.Cause{Code: cycle.CauseBaseline, Text: "The suite has no baseline, and only a person can approve one. " +
	"Run it several times with digline run, promote the run that is most typical of them (never the first green one) " +
	"with digline promote, and commit the .digline folder."}

func (r reply) checks(yield func(cycle.Check) bool) {
	for _, check := range r.Aggregates {
		if !yield(check) {
			return
		}
	}
	for _, id := range r.CaseIDs {
		for _, check := range r.Assertions {
			if check.Case = id; !yield(check) {
				return
			}
		}
	}
}

func (s *Suite) reproduce() string {
	flags := display.Quote("--suite", s.Spec)
	if s.Root != "." {
		flags += " " + display.Quote("--root", s.Root)
	}
	commands := fmt.Sprintf("digline run %s\ndigline explain %[1]s --run latest", flags)
	// digline itself imports only from the suite's folder.
	if project := s.env.imports(); project != "" && project != filepath.Dir(disk.Resolve(s.Dir, s.Spec)) {
		return "export PYTHONPATH=" + display.Quote(disk.Shown(s.Dir, project)) + "\n" + commands
	}
	return commands
}

func (s *Suite) open(ctx context.Context, seed int) (err error) {
	if s.session == nil {
		runner := s.Runner.With("DIGLINE_OPERATOR_SEED="+strconv.Itoa(seed), "OPERATOR_RUN="+strconv.Itoa(seed))
		// -P keeps the working directory off the import path, as the digline command does.
		s.session, err = start(ctx, runner, s.Dir, []string{s.Python, "-P", "-c", sessionScript, s.Spec, s.Root})
	}
	return err
}

// runReport is the output of digline run --json.
type runReport struct {
	Key      string `json:"key"`
	Sentence string `json:"sentence"`
	Usage    *struct {
		Target, Judge usage
	} `json:"usage"`
	Unpriced []string `json:"unpriced"`
}

type usage struct {
	Calls          int     `json:"calls"`
	SpentUSD       float64 `json:"spent_usd"`
	Partial        bool    `json:"partial"`
	EveryCallSeen  *bool   `json:"every_call_seen"`
	EveryCostKnown *bool   `json:"every_cost_known"`
}

func (u usage) whole() bool {
	return !u.Partial && u.EveryCallSeen != nil && *u.EveryCallSeen && u.EveryCostKnown != nil && *u.EveryCostKnown
}

var plannedCalls = regexp.MustCompile(`= (\d+) calls? to the target`)

// cost takes the larger of what was planned and what was billed, because the bill leaves out calls that raised.
func (r runReport) cost() cycle.Cost {
	match := plannedCalls.FindStringSubmatch(r.Sentence)
	cost := cycle.Cost{Assumed: match == nil}
	if match != nil {
		cost.Calls, _ = strconv.Atoi(match[1]) // digits, by the pattern
	}
	if u := r.Usage; u != nil {
		cost.Calls = max(cost.Calls, u.Target.Calls)
		cost.GraderCalls, cost.USD = &u.Judge.Calls, new(u.Target.SpentUSD+u.Judge.SpentUSD)
		cost.Partial = !u.Target.whole() || !u.Judge.whole() || len(r.Unpriced) > 0
		if cost.Partial && *cost.USD == 0 {
			cost.USD, cost.Partial = nil, false
		}
	}
	return cost
}

// Run makes one run, of the given cases or of all. Its reading holds only the
// cost, or why there is no verdict, until Read.
func (s *Suite) Run(ctx context.Context, seed int, cases []string) cycle.Run {
	run := cycle.Run{Seed: seed, Reading: &cycle.Reading{Asked: cases, Cost: cycle.Cost{Assumed: true}}}
	r, err := s.measure(ctx, seed, cases)
	var report runReport
	switch {
	case err != nil || r.Error != "":
		if err != nil {
			run.ExitCode = s.end()
		}
		run.Reading.Fail(cycle.CauseCrashed, "The run did not finish (%s). The log has digline's output.", failure(r, err))
	case r.Exit == 64:
		run.ExitCode = &r.Exit
		run.Reading.Fail(cycle.CauseRunRefused, "digline refused the run (exit 64), most often because the target did not answer. The log has its message.")
	case r.Exit != 0 && r.Exit != 2, json.Unmarshal([]byte(r.Stdout), &report) != nil, report.Key == "":
		run.ExitCode = &r.Exit
		run.Reading.Fail(cycle.CauseCrashed, "digline run exited %d with no run to read. The log has its output.", r.Exit)
	default:
		run.Key, run.Spend, run.ExitCode, run.Reading.Cost = report.Key, report.Sentence, &r.Exit, report.cost()
	}
	return run
}

func (s *Suite) measure(ctx context.Context, seed int, cases []string) (r reply, err error) {
	if err := s.open(ctx, seed); err != nil {
		return reply{}, err
	}
	if len(cases) == 0 {
		return s.session.ask(ctx, request{Do: "command", Argv: []string{"run"}})
	}
	if s.scratch, err = os.MkdirTemp("", "operator-narrowed-"); err != nil {
		return reply{}, err
	}
	return s.session.ask(ctx, request{Do: "narrow", Cases: cases, Scratch: s.scratch})
}

// Read compares a run with the baseline and fills in its reading.
func (s *Suite) Read(ctx context.Context, run *cycle.Run) {
	narrowed := len(run.Reading.Asked) > 0
	var r reply
	var err error
	if narrowed {
		r, err = s.session.ask(ctx, request{Do: "borrow_baseline"})
	}
	if err == nil && r.Error == "" {
		r, err = s.session.ask(ctx, request{Do: "command", Argv: []string{"explain", "--run", run.Key}})
	}
	if err != nil || r.Error != "" {
		run.Reading.Fail(cycle.CauseCrashed, "digline explain did not finish (%s). The log has its output.", failure(r, err))
		return
	}
	if run.ExitCode = new(r.Exit); r.Exit > 2 || !json.Valid([]byte(r.Stdout)) {
		run.Reading.Fail(cycle.CauseCrashed, "digline explain exited %d with no comparison. The log has its output.", r.Exit)
		return
	}
	run.Explain = []byte(r.Stdout)
	if r.Exit != 0 {
		s.askCauses(ctx, run)
	}
	ReadExplain(run)
	if narrowed {
		run.Explain = nil // it calls every case that was not asked for missing
	}
}

// askCauses asks compare why a run is unjudged, since explain does not give every cause.
func (s *Suite) askCauses(ctx context.Context, run *cycle.Run) {
	r, err := s.session.ask(ctx, request{Do: "command", Argv: []string{"compare", "--run", run.Key}})
	var comparison struct {
		Causes *[]string `json:"unjudged_causes"`
	}
	if err != nil || json.Unmarshal([]byte(r.Stdout), &comparison) != nil || comparison.Causes == nil {
		run.Reading.Fail(cycle.CauseNotUnderstood, "digline compare did not say whether all of the run was judged. The log has its output.")
		return
	}
	run.UnjudgedCauses = *comparison.Causes
}

// Close ends the process of the current run.
func (s *Suite) Close() { s.end() }

// end is Close, and returns the process's exit code if it had one.
func (s *Suite) end() (code *int) {
	if s.session != nil {
		code = s.session.close()
	}
	if s.scratch != "" {
		os.RemoveAll(s.scratch)
	}
	s.session, s.scratch = nil, ""
	return code
}

// failure names what went wrong with a request in words that hold no payload.
func failure(r reply, err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "it timed out"
	case err != nil:
		return "Python stopped"
	}
	return r.Error
}
