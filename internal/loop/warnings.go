package loop

import (
	"fmt"
	"iter"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/calibrate"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/tuning"
)

// warnings returns what a watch that is ready to run will come to regret. It is never nil.
func (o *Operator) warnings(plan plan) []string {
	all := o.scheduleWarnings(plan)
	all = append(all, droppedWarning(plan.suite), calibrate.StaleWarning(o.Watch))
	for _, clause := range o.Watch.Config.Policy.Clauses {
		all = append(all, o.clauseWarning(clause, plan.suite.Checks))
	}
	all = append(all, o.noiseWarning(plan.suite))

	warnings := []string{}
	for _, warning := range all {
		if warning != "" {
			warnings = append(warnings, warning)
		}
	}

	return warnings
}

func (o *Operator) scheduleWarnings(plan plan) []string {
	if plan.workflow == nil {
		return nil
	}

	var warnings []string
	for _, schedule := range plan.workflow.Undeclared(o.Watch.Config.Cadence) {
		warnings = append(warnings, fmt.Sprintf(
			"%s also schedules %s, which the config does not declare. A cycle that it starts will be refused.",
			plan.workflow.File, schedule))
	}

	return warnings
}

func droppedWarning(suite cycle.Plan) string {
	if suite.Dropped == 0 {
		return ""
	}

	return fmt.Sprintf("The suite no longer has %d of the baseline's checks, so a cycle will be a system error. "+
		"If it was edited on purpose, a new baseline needs approving.", suite.Dropped)
}

func (o *Operator) clauseWarning(clause cycle.Clause, checks iter.Seq[cycle.Check]) string {
	coverage := policy.CoverageOf(clause, checks)

	switch {
	case coverage.Checks == 0:
		return fmt.Sprintf("Clause %q matches nothing in the suite, so it can never hold.", clause.Name)
	case policy.Unlimited(clause):
		return fmt.Sprintf("Clause %q %s", clause.Name, alert.HoldsForEver(&coverage))
	case policy.Expired(clause, o.Now()):
		return fmt.Sprintf("Clause %q expired on %s.", clause.Name, clause.Expires)
	case policy.Expiring(clause, o.Now()):
		return fmt.Sprintf("Clause %q is about to expire, on %s.", clause.Name, clause.Expires)
	default:
		return ""
	}
}

func (o *Operator) noiseWarning(suite cycle.Plan) string {
	noise, source := o.noise(suite)

	wakes := noise.Predict(o.Watch.Config.Rule).FalseWakes
	if wakes <= tuning.TooNoisy || suite.Cases == 0 {
		return ""
	}

	return fmt.Sprintf("The suite is too large or too noisy for its rule: %s, %.0f in 100 cycles would wake "+
		"somebody for nothing. operator tune proposes a better one.", source, wakes)
}

// noise returns the suite's noise, and how that is known.
func (o *Operator) noise(suite cycle.Plan) (tuning.Noise, string) {
	if j, err := o.Watch.Journal(suite.Tenant).Read(); err == nil {
		if measured, ok := tuning.Estimate(j); ok {
			return measured, "at the noise in its journal"
		}
	}

	return tuning.Assume(suite.Size, tuning.UsualNoise, 0), "at an assumed noise of 1% a case"
}
