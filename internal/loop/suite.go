package loop

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/instrument"
	"github.com/operator/operator/internal/records"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/wall"
)

// suiteRunner makes the runs of one cycle.
type suiteRunner struct {
	instrument instrument.Instrument
	size       cycle.Size
	timeout    time.Duration
	now        func() time.Time
	// calibrated says that the runs are for the calibrated rule.
	calibrated bool

	// comparer compares for an instrument that has no verdicts of its own.
	comparer *triage.Comparer
	approved *wall.Approved
	probes   *probes
}

func (o *Operator) newSuiteRunner(plan plan, probes *probes) suiteRunner {
	return suiteRunner{
		instrument: o.Instrument,
		size:       plan.suite.Size,
		timeout:    o.Watch.Config.RunTimeout,
		now:        o.Now,
		calibrated: o.Watch.Config.Rule.Calibrated(),
		comparer:   triage.NewComparer(plan.suite.Baseline),
		approved:   plan.approved,
		probes:     probes,
	}
}

// runOnce measures the given cases, or all, and compares them with the baseline.
func (s suiteRunner) runOnce(ctx context.Context, seed int, cases []string) (cycle.Run, []cycle.Observation) {
	defer s.instrument.Close()

	m := s.observe(ctx, seed, cases)
	run := s.compare(ctx, m)
	run.Reading.Census = s.comparer.Census(m.Observations, run.Reading)
	if s.calibrated {
		s.addOutcomes(run.Reading, m)
	}

	// A later run might undo what this one did to the approved files. What the probe did is rolled back first.
	s.probes.waitForPromote()
	s.approved.Inspect(ctx)

	return run, m.Observations
}

// addOutcomes gives a reading what the calibrated rule weighs. A tool's own comparison stays beside it.
func (s suiteRunner) addOutcomes(reading *cycle.Reading, m cycle.Measurement) {
	if len(reading.Unjudged) == 0 {
		reading.Outcomes = triage.Outcomes(m)
	}
	if s.instrument.Comparer() == nil {
		s.comparer.KeepUnweighed(reading)
	}
}

// observe has the instrument measure, and fills in what it did not report.
func (s suiteRunner) observe(ctx context.Context, seed int, cases []string) cycle.Measurement {
	key := records.NewKey(s.now())
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()

	m := s.instrument.Measure(ctx, seed, cases)
	m.Key = cmp.Or(m.Key, key)
	if m.Cost.Assumed {
		m.Cost.Calls = cmp.Or(len(cases), s.size.Cases) * s.size.CallsPerCase
	}

	// To the calibrated rule, results that it did not ask for are evidence like any others.
	if s.calibrated && m.Failure != nil && m.Failure.Code == cycle.CauseOverspend {
		m.Failure = nil
	}
	if m.Failure != nil {
		m.Failure = cmp.Or(s.cutShort(ctx), m.Failure)
	}

	return m
}

// compare sets a run beside the baseline: by the tool's own verdicts if it has them, or else in the core.
func (s suiteRunner) compare(ctx context.Context, m cycle.Measurement) cycle.Run {
	if m.Failure != nil {
		return m.Run()
	}

	own := s.instrument.Comparer()
	if own == nil {
		return s.comparer.Compare(m)
	}

	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()

	run := own.Compare(ctx, m)
	if why := s.cutShort(ctx); why != nil && len(run.Reading.Unjudged) > 0 {
		run.Reading.Unjudged = []cycle.Cause{*why}
	}

	return run
}

// cutShort names the time-out or the signal that ended ctx, or returns nil.
func (s suiteRunner) cutShort(ctx context.Context) *cycle.Cause {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return new(cycle.NewCause(cycle.CauseTimeout,
			"The run timed out: it was stopped at run_timeout, %s.", s.timeout))
	case ctx.Err() != nil:
		return &interrupted
	default:
		return nil
	}
}
