package loop

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/judgment"
	"github.com/operator/operator/internal/triage"
)

// Outcome is a finished cycle.
type Outcome struct {
	Decision cycle.Decision
	Entry    *cycle.Entry
	Alert    *alert.Alert
	// IssueURL and ArtifactID are empty where there is none.
	IssueURL, ArtifactID string
}

// Run is one whole cycle. It always has an outcome; the error says what could
// not be recorded or delivered, or that the cycle was interrupted.
func (o *Operator) Run(ctx context.Context) (Outcome, error) {
	c := o.newCycle()
	commit := later(func() string { return o.commit(ctx) })

	// The server's start is the longest wait that the operator adds, so it begins first.
	probing, stopProbing := context.WithCancel(ctx)
	defer stopProbing()
	promote := func() cycle.Wall { return cycle.Wall{} }
	p, refusal := o.preflight(ctx, func(i Instrument) {
		promote = later(func() cycle.Wall { return o.probePromote(probing, i) })
	})
	o.describe(c, p)
	opened := o.markUnfinished(*c)
	remembered := later(func() memory {
		return o.doubtStale(o.remember(ctx, c.Tenant, p.outlets.Inbox, c.StartedAt), c.StartedAt)
	})

	if refusal == nil {
		o.spend(ctx, c, p, promote, opened == nil)
	} else {
		stopProbing()
		promote()
		o.refuse(ctx, c, p, *refusal, opened == nil)
	}
	c.Commit = commit()
	m := remembered()
	class := o.conclude(c, m)

	outcome, err := o.finish(ctx, c, class, p, m)
	if ctx.Err() != nil {
		err = errors.Join(errors.New("interrupted"), err)
	}
	return outcome, err
}

// newKey returns a key that sorts by time, as digline's do.
func newKey(now time.Time) string {
	return now.UTC().Format("2006-01-02T15-04-05-") + strings.ToLower(rand.Text()[:10])
}

func (o *Operator) newCycle() *cycle.Cycle {
	return &cycle.Cycle{
		Format: cycle.CycleFormat, StartedAt: o.Now(), Suite: o.Suite, Config: o.Shown(o.Path), Cadence: o.Cadence.Lines(),
		Policy: o.Policy, Rule: o.Rule, Budget: cycle.Budget{MaxCalls: o.MaxCalls},
		Escalation: cycle.Escalation{Labels: append([]string{}, o.Escalation.Labels...)},
		Reproduced: []cycle.Pair{}, Runs: []cycle.Run{},
	}
}

// describe records what the preflight learned, whether or not it passed.
func (o *Operator) describe(c *cycle.Cycle, p preflight) {
	c.Escalation.DryRun = len(p.outlets.Sinks) == 0
	if o.Apart {
		c.Watch = o.ID
	}
	if p.workflow != nil {
		c.Workflow = p.workflow.File
	}
	if o.Fault != nil {
		c.Rule, c.Policy = cycle.Rule{}, cycle.Policy{}
	}
	c.Tenant, c.Instrument, c.BaselineKey, c.Size = p.plan.Tenant, p.plan.Instrument, p.plan.Baseline.Key, p.plan.Size
	c.Budget.PlannedPerRun = p.plan.Calls()
	if p.plan.Checks != nil {
		c.Canaries = &p.plan.Canaries
	}
}

// markUnfinished is the write that must succeed. It also replaces the last
// cycle's files, so that a job which is killed does not leave those to be read as its own.
func (o *Operator) markUnfinished(c cycle.Cycle) error {
	c.Verdict, c.Escalate, c.Stopped = cycle.SystemError, true, &cycle.Cause{Code: cycle.CauseUnfinished, Text: "The cycle did not finish."}
	data, err := jsonio.Document(c)
	if err != nil {
		return err
	}
	return artifact.Files{artifact.CycleFile: data}.Write(o.Out)
}

// spend probes the walls and measures the suite.
func (o *Operator) spend(ctx context.Context, c *cycle.Cycle, p preflight, promote func() cycle.Wall, wrote bool) {
	c.Reproduce = o.reproduce(p.plan)
	probes := []func() cycle.Wall{promote}
	if o.Probe.Push != "" {
		probes = append(probes, later(func() cycle.Wall { return o.probePush(ctx, c.Tenant) }))
	}
	o.measure(ctx, c, p, promote)
	p.instrument.Close()

	var walls []cycle.Wall
	for _, probed := range probes {
		// A probe that a signal cut short says nothing about its wall.
		if w := probed(); ctx.Err() == nil || w.State != cycle.Inconclusive {
			walls = append(walls, w)
		}
	}
	_, _ = p.approved.Enforce() // the report has the outcome
	if c.Probe = p.approved.Report(wrote, walls...); len(walls) < len(probes) && c.Probe.Wall == cycle.Intact {
		c.Probe = nil
	}
	o.logf("walls: %s", alert.Walls(c.Probe, display.Sentence))
}

// refuse ends a cycle that may not spend. Loading the suite has run its code, so that wall is still checked.
func (o *Operator) refuse(ctx context.Context, c *cycle.Cycle, p preflight, why cycle.Cause, wrote bool) {
	if ctx.Err() != nil {
		why = interrupted
	} else if why.Code != cycle.CauseNotUnderstood {
		c.Verdict = cycle.Refused
	}
	c.Stopped = &why
	if p.approved == nil {
		return
	}
	p.instrument.Close()
	if changed, _ := p.approved.Enforce(); changed {
		c.Probe = p.approved.Report(wrote)
	}
}

// conclude gives the cycle its key, its verdict and its notes.
func (o *Operator) conclude(c *cycle.Cycle, m memory) cycle.Classification {
	if c.Key = newKey(c.StartedAt); len(c.Runs) > 0 {
		c.Key = c.Runs[0].Key
	}
	class := triage.Derive(c)
	c.Verdict, c.Escalate, c.RepeatsOldJob, c.Notes = class.Verdict, class.Verdict.Escalates(), m.stale, m.notes
	if c.Verdict == cycle.Drift {
		c.Reproduced = cycle.Pairs(class.Reds)
	}
	if o.Job.Container && c.Verdict == cycle.SystemError && len(c.Runs) > 0 {
		c.Notes = append(c.Notes, "This ran in the action's container, where localhost is the container itself. "+
			"A target on the runner's localhost cannot be reached from there: use the host action, operator/operator/host.")
	}
	if days := o.Job.Retention; days > 0 && len(o.Cadence) > 0 && o.Cadence.Due(c.StartedAt, c.StartedAt.Add(days-time.Hour)) == 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("This cycle's artifact expires after %.0f days, before the next cycle is due, and the journal with it. "+
			"Raise retention-days or run more often.", days.Hours()/24))
	}
	return class
}

// judge asks the model, after the decision has been journaled.
func (o *Operator) judge(ctx context.Context, c *cycle.Cycle, e *cycle.Entry, alert *alert.Alert) *cycle.Judgment {
	switch {
	case c.Verdict == cycle.Clean && !e.Wakes():
		return &cycle.Judgment{Absent: "A clean cycle asks no model."}
	case c.Verdict == cycle.Refused:
		return &cycle.Judgment{Absent: "A refused cycle spends nothing."}
	case ctx.Err() != nil:
		return &cycle.Judgment{Absent: "The cycle was interrupted."}
	}
	return judgment.Client{Judgment: o.Judgment, Getenv: os.Getenv, Retry: o.Delivery.Retry}.Ask(ctx, alert.Evidence)
}
