// Package scaffold is `operator init`: the files that put an existing suite under watch.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument/digline"
	"github.com/operator/operator/internal/loop"
	"github.com/operator/operator/internal/tuning"
)

// DefaultCadence is weekly and off the hour, when GitHub drops fewer scheduled runs.
const DefaultCadence = "17 6 * * 1"

// assumedCases sizes the budget of a command that has no baseline yet.
const assumedCases = 50

// Request is what the person said. Paths are from the working directory, and all but Cadence may be empty.
type Request struct {
	Config, Suite, Root, Python string
	Format                      string
	Command                     []string
	Cadence                     string
}

// site is what the templates are filled with.
type site struct {
	*loop.Watch
	Cron string
	// ConfigPath and WorkflowPath are from the repository's root.
	ConfigPath, WorkflowPath string
	Size                     cycle.Size
	Prediction               *tuning.Prediction
	// NoBaseline is what to do about there being none.
	NoBaseline string
	// Server is the MCP server's command, or NoServer why there is none.
	Server   []string
	NoServer error
}

// Init writes the files and returns what to tell the person.
func Init(ctx context.Context, r Request, runner *child.Runner) (string, error) {
	schedule, err := config.ParseSchedule(r.Cadence, "UTC")
	if err != nil {
		return "", fmt.Errorf("--cadence %q: %w", r.Cadence, err)
	}
	w, err := locate(r)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(w.Dir, 0o777); err != nil {
		return "", err
	}
	workflow := filepath.Join(w.Repository, ".github", "workflows", "operator.yml")
	if disk.Exists(workflow) {
		workflow = w.OwnWorkflow()
	}
	s := &site{Watch: w, Cron: schedule.Line, ConfigPath: w.Shown(w.Path), WorkflowPath: w.Shown(workflow)}
	if err := s.survey(ctx, w.NewInstrument(runner, r.Python)); err != nil {
		return "", err
	}
	s.chooseRule()

	files := [][2]string{{w.Path, s.config()}, {workflow, s.workflow()}}
	if s.Server != nil {
		files = append(files, [2]string{filepath.Join(w.Dir, ".mcp.json"), s.mcp()})
	}
	if w.Instrument == nil {
		files = append(files, [2]string{filepath.Join(w.Dir, "operator-prompt.md"), s.prompt()})
	}
	var report strings.Builder
	for _, file := range files {
		switch err := create(file[0], file[1]); {
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintf(&report, "kept   %s, which was there already\n", w.Shown(file[0]))
		case err != nil:
			return "", err
		default:
			fmt.Fprintf(&report, "wrote  %s\n", w.Shown(file[0]))
		}
	}
	return report.String() + s.nextSteps(), nil
}

// survey plans the suite. Having no baseline yet is no reason to stop.
func (s *site) survey(ctx context.Context, instrument loop.Instrument) error {
	defer instrument.Close()
	suite, isDigline := instrument.(*digline.Suite)
	if isDigline {
		if err := suite.Prepare(ctx); err != nil {
			return err
		}
		s.Server, s.NoServer = suite.AgentCommand(ctx)
	}
	plan, err := instrument.Plan(ctx)
	if cause, ok := errors.AsType[cycle.Cause](err); ok && cause.Code == cycle.CauseBaseline {
		s.NoBaseline, err = cause.Text, nil
	}
	if s.Size = plan.Size; s.Size.Cases == 0 {
		s.Size = cycle.Size{Cases: assumedCases, CallsPerCase: 1}
	}
	return err
}

// chooseRule fits the rule to the suite's size. Re-running only the suspects
// needs a command's help and is no use beside an aggregate; whole re-runs are kept to two.
func (s *site) chooseRule() {
	budget, rerun := math.MaxInt, cycle.RerunSuspects
	if s.Instrument != nil || s.Size.Aggregates {
		budget, rerun = 3*s.Size.Calls(), cycle.RerunSuite
	}
	s.Prediction = tuning.Assume(s.Size, tuning.UsualNoise, tuning.UsualErrors).Propose(budget, rerun)
}

func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
