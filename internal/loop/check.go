package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/journal"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/report"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/tuning"
)

// nextCycles is how many cycles ahead a check looks.
const nextCycles = 3

// Check verifies all that Run does before spending, and spends nothing.
func (o *Operator) Check(ctx context.Context) (report.Checkup, error) {
	p, err := o.dryRun(ctx)
	if err != nil {
		return report.Checkup{}, err
	}
	report := report.Checkup{
		Config: o.Shown(o.Path), Suite: o.Suite, Tenant: p.plan.Tenant, Instrument: p.plan.Instrument, BaselineKey: p.plan.Baseline.Key,
		Size: p.plan.Size, Canaries: p.plan.Canaries, Rule: o.Rule, Cadence: o.Cadence.Lines(), Policy: o.Policy,
		PlannedPerRun: p.plan.Calls(), WorstCase: triage.WorstCase(o.Rule, p.plan.Size), MaxCalls: o.MaxCalls, Sinks: []string{},
	}
	for due := range o.Cadence.After(o.Now()) {
		if report.Next = append(report.Next, due); len(report.Next) == nextCycles {
			break
		}
	}
	if p.workflow != nil {
		report.Workflow = p.workflow.File
	}
	for _, sink := range p.outlets.Sinks {
		name, _, _ := strings.Cut(sink.Name(), ":")
		report.Sinks = append(report.Sinks, name)
	}
	report.Warnings = o.warnings(p)
	return report, nil
}

// dryRun is the preflight with nothing after it.
func (o *Operator) dryRun(ctx context.Context) (preflight, error) {
	p, refusal := o.preflight(ctx, func(Instrument) {})
	if p.approved != nil {
		p.instrument.Close()
		if changed, _ := p.approved.Enforce(); changed {
			return p, errors.New("loading the suite collapsed a wall: " + alert.Walls(p.approved.Report(true), display.Sentence))
		}
	}
	if refusal != nil {
		return p, *refusal
	}
	return p, nil
}

func (o *Operator) warnings(p preflight) []string {
	warnings := []string{}
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if p.workflow != nil {
		for _, schedule := range p.workflow.Undeclared(o.Cadence) {
			warn("%s also schedules %s, which the config does not declare. A cycle that it starts will be refused.", p.workflow.File, schedule)
		}
	}
	if p.plan.Dropped > 0 {
		warn("The suite no longer has %d of the baseline's checks, so a cycle will be a system error. If it was edited on purpose, a new baseline needs approving.", p.plan.Dropped)
	}
	checks := slices.Collect(p.plan.Checks)
	for _, clause := range o.Policy.Clauses {
		switch {
		case !slices.ContainsFunc(checks, func(check cycle.Check) bool { return policy.Covers(clause, check) }):
			warn("Clause %q matches nothing in the suite, so it can never hold.", clause.Name)
		case policy.Expired(clause, o.Now()):
			warn("Clause %q expired on %s.", clause.Name, clause.Expires)
		case policy.Expiring(clause, o.Now()):
			warn("Clause %q is about to expire, on %s.", clause.Name, clause.Expires)
		}
	}
	noise, source := tuning.Assume(p.plan.Size, tuning.UsualNoise, 0), "at an assumed noise of 1% a case"
	if j, err := o.ReadJournal(p.plan.Tenant); err == nil {
		if measured, ok := tuning.Estimate(j); ok {
			noise, source = measured, "at the noise in its journal"
		}
	}
	if wakes := noise.Predict(o.Rule).FalseWakes; wakes > tuning.TooNoisy && p.plan.Cases > 0 {
		warn("The suite is too large or too noisy for its rule: %s, %.0f in 100 cycles would wake somebody for nothing. operator tune proposes a better one.", source, wakes)
	}
	return warnings
}

// ReadJournal reads the journal on disk without making one. tenant may be empty.
func (o *Operator) ReadJournal(tenant string) (*cycle.Journal, error) {
	file, err := os.Open(cmp.Or(o.Journal, o.JournalPath(tenant)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return journal.Read(file)
}

// Size returns how large the suite is, whether or not the budget covers it.
func (o *Operator) Size(ctx context.Context) (cycle.Size, error) {
	p, err := o.dryRun(ctx)
	if p.plan.Cases > 0 {
		return p.plan.Size, nil
	}
	return cycle.Size{}, cmp.Or(err, errors.New("the suite has no case that calls the target"))
}

// SendTest sends a test message to the webhook, whatever the switch says.
func (o *Operator) SendTest(ctx context.Context) error {
	outlets, _ := deliver.Connect(o.Delivery, o.Escalation) // Check has reported any fault
	if outlets.Webhook == nil {
		return cycle.Cause{Code: cycle.CauseDelivery, Text: "--send needs the webhook's http or https address in OPERATOR_WEBHOOK_URL."}
	}
	if err := outlets.Webhook.SendTest(ctx); err != nil {
		return fmt.Errorf("sending the test message: %w", err)
	}
	o.logf("the webhook took the test message")
	return nil
}
