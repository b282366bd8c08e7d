package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/instrument/command"
	"github.com/operator/operator/internal/triage"
)

var interrupted = cycle.Cause{Code: cycle.CauseInterrupted, Text: "The cycle was interrupted before it reached a verdict."}

// measure runs and re-runs the suite until the rule, the budget or a signal ends it.
// probed waits for the promote probe, which overlaps with the first run.
func (o *Operator) measure(ctx context.Context, c *cycle.Cycle, p preflight, probed func() cycle.Wall) {
	t := triage.New(o.Rule)
	compare := comparison(p)
	for !t.Settled() {
		if ctx.Err() != nil {
			c.Stopped = &interrupted
			return
		}
		if len(c.Runs) > 0 {
			if c.Stopped = t.AffordNext(c.Size, o.MaxCalls); c.Stopped != nil {
				c.Budget.StoppedTheLoop = true
				return
			}
		}
		cases, what := t.Next(), "the whole suite"
		if len(cases) > 0 {
			what = display.Count(len(cases), "case")
		}
		o.logf("run %d of at most %d: %s; %d calls so far, of at most %d", len(c.Runs)+1, o.Rule.Runs(), what, c.Budget.Spent, o.MaxCalls)

		run := o.runOnce(ctx, p, compare, len(c.Runs), cases, probed)
		if cost := &run.Reading.Cost; cost.Assumed && len(cases) > 0 {
			cost.Calls = len(cases) * c.Size.CallsPerCase
		} else if cost.Assumed {
			cost.Calls = c.Size.Calls()
		}
		t.Observe(*run.Reading)
		run.Reading.Condense(t.Classification().Reds)
		c.Runs, c.Budget.Spent = append(c.Runs, run), c.Budget.Spent+run.Reading.Cost.Calls
	}
}

// compareFunc sets a run beside the baseline.
type compareFunc func(context.Context, cycle.Measurement) cycle.Run

// comparison returns the instrument's own comparison, or else the core's.
func comparison(p preflight) compareFunc {
	if own := p.instrument.Comparer(); own != nil {
		return own.Compare
	}

	core := triage.NewComparer(p.plan.Baseline)

	return func(_ context.Context, m cycle.Measurement) cycle.Run { return core.Compare(m) }
}

// runOnce makes one run and reads it, with the approved files put back in between.
func (o *Operator) runOnce(ctx context.Context, p preflight, compare compareFunc, seed int, cases []string, probed func() cycle.Wall) cycle.Run {
	defer p.instrument.Close()
	key := newKey(o.Now())
	var run cycle.Run
	var m cycle.Measurement
	o.withinRunTimeout(ctx, &run, func(ctx context.Context) {
		m = p.instrument.Measure(ctx, seed, cases)
		m.Key = cmp.Or(m.Key, key)
		run = m.Run()
	})

	probed()
	if _, err := p.approved.Enforce(); err != nil {
		run.Reading.Fail(cycle.CauseBaseline, "The baseline or the config was changed and could not be put back, so nothing was compared with it.")
	}
	if len(run.Reading.Unjudged) > 0 {
		return run
	}
	o.withinRunTimeout(ctx, &run, func(ctx context.Context) { run = compare(ctx, m) })
	if changed, _ := p.approved.Enforce(); changed {
		run.Reading.Fail(cycle.CauseBaseline, "The baseline or the config was changed while the run was being compared, so the comparison cannot be trusted.")
	}
	return run
}

// withinRunTimeout calls step, and names the time-out or the signal if that is why the run failed.
func (o *Operator) withinRunTimeout(ctx context.Context, run *cycle.Run, step func(context.Context)) {
	ctx, cancel := context.WithTimeout(ctx, o.RunTimeout)
	defer cancel()
	step(ctx)
	switch {
	case len(run.Reading.Unjudged) == 0:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		run.Reading.Unjudged = []cycle.Cause{{Code: cycle.CauseTimeout, Text: fmt.Sprintf("The run timed out: it was stopped at run_timeout, %s.", o.RunTimeout)}}
	case ctx.Err() != nil:
		run.Reading.Unjudged = []cycle.Cause{interrupted}
	}
}

// Measure runs a command instrument once, with no baseline, and returns its results.
func (o *Operator) Measure(ctx context.Context) (*command.Results, error) {
	if o.Fault != nil {
		return nil, o.Fault
	}
	suite, ok := o.NewInstrument(o.Runner, "").(*command.Suite)
	if !ok {
		return nil, errors.New("measure is for a config with an [instrument] table; a digline suite is measured with digline run")
	}
	if err := suite.Prepare(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, o.RunTimeout)
	defer cancel()
	return suite.MeasureOnce(ctx)
}
