package calibrate

import (
	"context"
	"errors"
	"fmt"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// mostFailures is how many runs in a row may give no results.
const mostFailures = 3

var errInterrupted = Failure{errors.New("interrupted, so there is no proposal; " +
	"on a disk that lasts, the same command goes on from the runs that were finished")}

// measure takes the saved runs, and then makes runs until the survey is done or the calls are spent.
func (c *Calibrator) measure(ctx context.Context, m *measuring, saved *savedRuns) error {
	if err := c.resume(m, saved); err != nil {
		return err
	}

	failures := 0
	for {
		wanted, done := m.next()
		if done {
			return nil
		}

		if fits, err := c.admitRun(m, wanted); !fits {
			return err
		}

		made := c.runOnce(ctx, m, wanted, saved.nextSeed())
		if ctx.Err() != nil {
			return errInterrupted
		}

		if made.Failure != nil {
			failures++
			if err := c.takeFailure(m, made, failures); err != nil {
				return err
			}

			continue
		}

		failures = 0
		if err := saved.add(made); err != nil {
			return Failure{err}
		}
		if err := m.take(made); err != nil {
			return err
		}
	}
}

func (c *Calibrator) resume(m *measuring, saved *savedRuns) error {
	for _, r := range saved.runs {
		if err := m.take(r); err != nil {
			return err
		}
	}

	m.reused = m.made
	if m.reused > 0 {
		c.Progress.Say(fmt.Sprintf("going on from %s, of %s",
			display.Count(m.reused, "saved run"), display.Count(m.calls, "call")))
	}

	return nil
}

// admitRun reports whether a run fits the calls. It is a refusal only if a run that every case must have does not.
func (c *Calibrator) admitRun(m *measuring, wanted run) (bool, error) {
	cost := m.costOf(wanted.Asked)
	required := m.survey == nil || len(m.runs) < m.request.Runs

	switch {
	case m.affords(max(cost, m.stillNeeds())):
	case required:
		return false, m.tooFewCalls(cost)
	default:
		m.cutShort = true

		return false, nil
	}

	if m.size.Cases > 0 {
		c.Progress.State(m.statement())
	}
	c.Progress.Step(m.step(wanted))

	return true, nil
}

// step describes the run that is about to be made.
func (m *measuring) step(wanted run) Step {
	step := Step{Done: len(m.runs), Of: m.request.Runs, What: "the whole suite", Calls: m.calls}
	if len(wanted.Asked) > 0 {
		step.What = display.Count(len(wanted.Asked), "case")
	}

	switch {
	case wanted.Probe:
		step.Aside = "asking for one case, to see whether the command obeys OPERATOR_CASES"
	case step.Done >= step.Of:
		step.Of = m.survey.MostRuns()
		step.AtMost = true
	}

	return step
}

// runOnce has the instrument make a run, within the config's run_timeout.
func (c *Calibrator) runOnce(ctx context.Context, m *measuring, r run, seed int) run {
	defer c.Instrument.Close()

	timeout := c.Watch.Config.RunTimeout
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	r.Measurement = c.Instrument.Measure(ctx, seed, r.Asked)
	if r.Cost.Assumed {
		r.Cost.Calls = m.costOf(r.Asked)
	}

	switch {
	case r.Failure == nil:
	case r.Failure.Code == cycle.CauseOverspend:
		r.Failure = nil
		r.Overran = true
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		r.Failure = new(cycle.NewCause(cycle.CauseTimeout, "The run was stopped at run_timeout, %s.", timeout))
	}

	return r
}

// takeFailure counts the calls of a run that gave no results, and gives up after so many in a row.
func (c *Calibrator) takeFailure(m *measuring, r run, inARow int) error {
	m.made++
	m.calls += r.Cost.Calls

	if inARow == mostFailures {
		return Failure{fmt.Errorf("%d runs in a row gave no results, so there is no proposal\n%w", inARow, *r.Failure)}
	}
	c.Progress.Say("that run is made again: " + display.Sentence(r.Failure.Error()))

	// The last try is a whole run, in case it is the narrowing that fails.
	if inARow == mostFailures-1 && len(r.Asked) > 0 && m.subject.digline == nil {
		m.cannotNarrow("The command gave no results when OPERATOR_CASES was set")
	}

	return nil
}
