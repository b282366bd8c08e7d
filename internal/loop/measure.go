package loop

import (
	"context"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/triage"
)

var interrupted = cycle.NewCause(cycle.CauseInterrupted, "The cycle was interrupted before it reached a verdict.")

// measured is the runs of a cycle, and why there were no more.
type measured struct {
	runs  []cycle.Run
	calls int
	// first is what the first run observed.
	first []cycle.Observation

	// stopped is why the runs ended before the rule had its verdict, or nil.
	stopped *cycle.Cause
	// refused says that there were none because the cycle may not spend.
	refused bool
	// overBudget says that the next run did not fit.
	overBudget bool
}

// measure runs and re-runs the suite until the rule, the budget or a signal ends it.
func (o *Operator) measure(ctx context.Context, plan plan, probes *probes) measured {
	defer o.Instrument.Close()

	if plan.refusal != nil {
		return notMeasured(ctx, *plan.refusal)
	}
	probes.startPush(plan.suite.Tenant)

	settings := o.Watch.Config
	rule := triage.New(settings.Rule)
	suite := o.newSuiteRunner(plan, probes)

	var m measured
	for !rule.Settled() {
		if ctx.Err() != nil {
			m.stopped = &interrupted
			break
		}
		if len(m.runs) > 0 {
			m.stopped = rule.AffordNext(plan.suite.Size, settings.MaxCalls)
		}
		if m.stopped != nil {
			m.overBudget = true
			break
		}

		cases := rule.Next()
		o.logRun(m, cases)
		run, observed := suite.runOnce(ctx, len(m.runs), cases)
		if len(m.runs) == 0 {
			m.first = observed
		}

		run.Reading.Census = suite.comparer.Census(observed, run.Reading)
		rule.Observe(*run.Reading)
		m.runs = append(m.runs, run)
		m.calls += run.Reading.Cost.Calls
	}
	triage.Condense(m.runs, rule.Classification().Reds)

	return m
}

// notMeasured is a cycle whose plan did not pass. One that was interrupted, or
// met something that it does not understand, is a system error and no refusal.
func notMeasured(ctx context.Context, why cycle.Cause) measured {
	if ctx.Err() != nil {
		return measured{stopped: &interrupted}
	}

	return measured{stopped: &why, refused: why.Code != cycle.CauseNotUnderstood}
}

func (o *Operator) logRun(sofar measured, cases []string) {
	what := "the whole suite"
	if len(cases) > 0 {
		what = display.Count(len(cases), "case")
	}

	settings := o.Watch.Config
	o.logf("run %d of at most %d: %s; %d calls so far, of at most %d",
		len(sofar.runs)+1, settings.Rule.Runs(), what, sofar.calls, settings.MaxCalls)
}
