// Package scaffold is `operator init`: the files that put an existing suite under watch.
package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
	"github.com/operator/operator/internal/instrument/digline"
	"github.com/operator/operator/internal/watch"
	"github.com/operator/operator/internal/weigh"
)

// DefaultCadence is weekly and off the hour, when GitHub drops fewer scheduled runs.
const DefaultCadence = "17 6 * * 1"

// A command that has no baseline yet has no known size. Its budget must let a large
// suite run, and its transient_errors must not take a small suite's outage for a few errors.
const (
	largeSuite = 2000
	smallSuite = 50
)

// Request is what the person said. All but WorkDir and Cadence may be empty.
type Request struct {
	// WorkDir is the absolute folder that paths start from, and Workspace a CI job's checkout.
	WorkDir, Workspace string

	Config, Suite, Root, Python string
	Format                      string
	Command                     []string
	Cadence                     string
}

// site is a suite in its repository. The templates read its exported fields and methods.
type site struct {
	Config *config.Config
	Cron   string
	// ConfigPath and WorkflowPath are from the repository's root.
	ConfigPath, WorkflowPath string
	// Size has no cases while it is not known.
	Size cycle.Size

	watch *watch.Watch
	// noBaseline says that there is none that a cycle could use.
	noBaseline bool
	// server is the MCP server's command, or noServer why there is none.
	server   []string
	noServer error
}

// ConfigName returns the config's name, without its folder.
func (s *site) ConfigName() string { return path.Base(s.ConfigPath) }

// Calibration returns the name of a digline suite's calibration.
func (s *site) Calibration() string { return digline.CalibrationOf(s.ConfigPath) }

// Budget returns max_target_calls.
func (s *site) Budget() int {
	if s.Size.Cases == 0 {
		return weigh.FitBudget(cycle.Size{Cases: largeSuite, CallsPerCase: 1})
	}

	return weigh.FitBudget(s.Size)
}

// TransientErrors returns transient_errors, for a suite whose errors have not been counted.
func (s *site) TransientErrors() int {
	return weigh.FitTransientErrors(cmp.Or(s.Size.Cases, smallSuite), 0, 0)
}

// Init writes the files and returns what to tell the person.
func Init(ctx context.Context, r Request, runner *child.Runner) (string, error) {
	s, err := newSite(r)
	if err != nil {
		return "", err
	}

	if err := os.MkdirAll(s.watch.Dir, 0o777); err != nil {
		return "", err
	}
	if err := s.survey(ctx, s.watch.Instrument(runner, r.Python)); err != nil {
		return "", err
	}

	account, err := s.write()
	if err != nil {
		return "", err
	}

	return account + s.nextSteps(), nil
}

func newSite(r Request) (*site, error) {
	schedule, err := config.ParseSchedule(r.Cadence, "UTC")
	if err != nil {
		return nil, fmt.Errorf("--cadence %q: %w", r.Cadence, err)
	}

	w, err := r.locate()
	if err != nil {
		return nil, err
	}
	w.Config.Rule = weigh.DefaultRule

	workflow := filepath.Join(w.Repository, ".github", "workflows", "operator.yml")
	if disk.Exists(workflow) {
		workflow = w.OwnWorkflow()
	}

	return &site{
		Config:       w.Config,
		Cron:         schedule.Line,
		ConfigPath:   w.ConfigPath(),
		WorkflowPath: w.Shown(workflow),
		watch:        w,
	}, nil
}

// survey plans the suite. Having no baseline yet is no reason to stop.
func (s *site) survey(ctx context.Context, measurer instrument.Instrument) error {
	defer measurer.Close()

	if suite, isDigline := measurer.(*digline.Suite); isDigline {
		if err := suite.Prepare(ctx); err != nil {
			return err
		}
		s.server, s.noServer = suite.AgentCommand(ctx)
	}

	plan, err := measurer.Plan(ctx)
	s.Size = plan.Size

	if cause, ok := errors.AsType[cycle.Cause](err); ok && cause.Code == cycle.CauseBaseline {
		s.noBaseline = true
		return nil
	}

	return err
}
