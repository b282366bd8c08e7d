package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/instrument/digline"
	"github.com/operator/operator/internal/proposal"
)

func (c *Calibrator) learnDigline(ctx context.Context, s *subject, suite *digline.Suite) error {
	if err := suite.Prepare(ctx); err != nil {
		return c.unprepared(err)
	}

	plan, err := suite.Plan(ctx)
	s.lacksBaseline = digline.LacksBaseline(err)
	if s.lacksBaseline && c.InCI {
		return errBaselineInCI
	}
	if err != nil && !s.lacksBaseline {
		return err
	}

	s.listing, err = suite.List(ctx)
	s.digline = suite
	s.plan = plan
	s.size = plan.Size
	s.approved = plan.Baseline.Calibration()
	s.canaries = s.listing.Canaries
	s.narrowing = proposal.Narrows

	return err
}

var errBaselineInCI = errors.New("the suite has no baseline, and a run that is made in CI cannot be promoted; " +
	"run operator calibrate on your own machine, promote the run that it names, and commit the .digline folder")

// unprepared rewords the fault of a suite that has neither pins nor a baseline to name digline's version.
func (c *Calibrator) unprepared(err error) error {
	switch {
	case !digline.LacksBaseline(err):
		return err
	case c.InCI:
		return errBaselineInCI
	default:
		return errors.New("nothing says which digline the suite needs; " +
			"pin it in a requirements.txt or a uv.lock, or give an interpreter that has it with --python")
	}
}

// listed returns the checks that digline says a run would measure.
func (s subject) listed() proposal.Inventory {
	inventory := proposal.Inventory{}
	for _, check := range s.listing.Checks {
		inventory.Add(check)
	}

	return inventory
}

// advisePromotion tells a person which run to promote, if digline has no baseline that fits the suite.
func (c *Calibrator) advisePromotion(report *proposal.Report, m *measuring, lines []cycle.Line) {
	s := m.subject
	if s.digline == nil || !s.lacksBaseline && s.plan.Dropped == 0 {
		return
	}

	why := "digline has no baseline for this suite, and only a person can promote one."
	if !s.lacksBaseline {
		why = fmt.Sprintf("The suite no longer has %s of digline's baseline, so a person must promote another.",
			display.Count(s.plan.Dropped, "check"))
	}

	typical := proposal.Typical(m.runs, lines)
	if typical < 0 || c.InCI {
		report.Notes = append(report.Notes, why+" Make a whole run with digline run on your own machine, "+
			"and promote it if it has no error.")

		return
	}

	key := m.runs[typical].Key
	report.Notes = append(report.Notes, why+" The most typical of these runs is "+key+".")
	report.Commands = slices.Insert(report.Commands, 0, c.promotion(key, s.plan.Baseline.Key))
}

// promotion returns the line with which a person promotes a run. The operator never runs it.
func (c *Calibrator) promotion(run, replacing string) string {
	settings := c.Watch.Config

	argv := []string{"digline", "promote", "--suite", settings.Suite}
	if settings.Root != "." {
		argv = append(argv, "--root", settings.Root)
	}
	line := display.Quote(append(argv, "--run", run, "--replacing", cmp.Or(replacing, "none"))...)

	if dir := disk.Shown(c.WorkDir, c.Watch.Dir); dir != "." {
		return fmt.Sprintf("(cd %s && %s)", display.Quote(dir), line)
	}

	return line
}
