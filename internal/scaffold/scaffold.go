// Package scaffold is `operator init`: the files that put an existing suite under watch.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/instrument"
	"github.com/operator/operator/internal/instrument/digline"
	"github.com/operator/operator/internal/tuning"
	"github.com/operator/operator/internal/watch"
)

// DefaultCadence is weekly and off the hour, when GitHub drops fewer scheduled runs.
const DefaultCadence = "17 6 * * 1"

// assumedCases sizes the budget of a command that has no baseline yet.
const assumedCases = 50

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
	Size                     cycle.Size
	Prediction               *tuning.Prediction

	watch *watch.Watch
	// noBaseline is what to do about there being none.
	noBaseline string
	// server is the MCP server's command, or noServer why there is none.
	server   []string
	noServer error
}

// ConfigName returns the config's name, without its folder.
func (s *site) ConfigName() string { return path.Base(s.ConfigPath) }

// Budget returns the rule's worst case, and a quarter more for new cases.
func (s *site) Budget() int { return s.Prediction.WorstCase + (s.Prediction.WorstCase+3)/4 }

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
	s.Prediction = s.fitRule()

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
	if s.Size.Cases == 0 {
		s.Size = cycle.Size{Cases: assumedCases, CallsPerCase: 1}
	}

	if cause, ok := errors.AsType[cycle.Cause](err); ok && cause.Code == cycle.CauseBaseline {
		s.noBaseline = cause.Text
		return nil
	}

	return err
}

// fitRule fits the rule to the suite's size.
func (s *site) fitRule() *tuning.Prediction {
	noise := tuning.Assume(s.Size, tuning.UsualNoise, tuning.UsualErrors)

	// Re-running only the suspects needs a command's help, and is no use beside
	// an aggregate. Whole re-runs are kept to two.
	if s.Config.Instrument != nil || s.Size.Aggregates {
		return noise.Propose(3*s.Size.Calls(), cycle.RerunSuite)
	}

	return noise.Propose(math.MaxInt, cycle.RerunSuspects)
}

func (s *site) nextSteps() string {
	var text string
	if s.noServer != nil {
		text = fmt.Sprintf("no .mcp.json was written: %v, and the promote probe needs it too\n", s.noServer)
	}

	flag := display.ConfigFlag(s.ConfigPath)

	return text + "\nNext, from the repository's root:\n" + s.baselineStep() +
		fmt.Sprintf("  - operator check%s spends nothing.\n", flag) +
		fmt.Sprintf("  - operator run%s runs one cycle, of at most %d calls.\n", flag, s.Prediction.WorstCase) +
		"  - Commit these files. When you trust the alerts, set the repository variable OPERATOR_ESCALATE to true.\n"
}

func (s *site) baselineStep() string {
	if s.noBaseline == "" {
		return ""
	}

	text := "  - " + s.noBaseline + "\n"
	if s.Config.Instrument == nil {
		return text
	}

	baseline := display.Quote(path.Join(path.Dir(s.ConfigPath), s.Config.Instrument.Baseline))
	text += fmt.Sprintf("      operator measure%s > new.jsonl && mv -i new.jsonl %s\n",
		display.ConfigFlag(s.ConfigPath), baseline)

	return text + fmt.Sprintf("    The rule and the budget assume %d cases. "+
		"With a baseline, operator tune --noise 0.01 fits a rule to yours.\n", s.Size.Cases)
}
