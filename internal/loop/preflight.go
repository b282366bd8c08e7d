package loop

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/wall"
)

// preflight is what has been learned before anything is spent.
type preflight struct {
	outlets    deliver.Outlets
	workflow   *config.Workflow
	instrument Instrument
	approved   *wall.Approved
	plan       cycle.Plan
}

// preflight verifies the config, the cadence, the baseline and the budget, and
// returns the first refusal. prepared is called once the environment is ready,
// so that its work can overlap with loading the suite.
func (o *Operator) preflight(ctx context.Context, prepared func(Instrument)) (p preflight, refusal *cycle.Cause) {
	var unreachable, err error
	p.outlets, unreachable = deliver.Connect(o.Delivery, o.Escalation)
	if o.Fault != nil {
		return p, &cycle.Cause{Code: cycle.CauseConfig, Text: "The config is not valid.\n" + o.Fault.Error()}
	}
	if unreachable != nil {
		return p, &cycle.Cause{Code: cycle.CauseDelivery, Text: "Delivery is not set up right.\n" + unreachable.Error()}
	}
	if p.workflow, err = o.checkCadence(ctx); err != nil {
		return p, &cycle.Cause{Code: cycle.CauseCadence, Text: "The cadence does not agree with the workflow.\n" + err.Error()}
	}

	p.instrument = o.NewInstrument(o.Runner, o.Python)
	if p.approved, err = wall.Snapshot(o.Repository, o.Path, p.instrument.Baselines); err != nil {
		return p, &cycle.Cause{Code: cycle.CauseBaseline, Text: "A baseline cannot be read.\n" + err.Error()}
	}
	// Building an environment may take longer than a short run_timeout allows a run.
	ctx, cancel := context.WithTimeout(ctx, max(o.RunTimeout, planningTime))
	defer cancel()
	if err = p.instrument.Prepare(ctx); err == nil {
		prepared(p.instrument)
		p.plan, err = p.instrument.Plan(ctx)
	}
	if err == nil {
		err = triage.Afford(o.Rule, p.plan.Size, o.MaxCalls)
	}
	if cause, ok := errors.AsType[cycle.Cause](err); ok {
		return p, &cause
	}
	if err != nil {
		return p, &cycle.Cause{Code: cycle.CauseEnvironment, Text: "The suite could not be planned.\n" + err.Error()}
	}
	return p, nil
}

// checkCadence compares the cadence with the workflow's schedule. With no workflow to compare with, it returns nil.
func (o *Operator) checkCadence(ctx context.Context) (*config.Workflow, error) {
	name, data, err := o.findWorkflow(ctx)
	if name == "" || err != nil {
		return nil, err
	}
	workflow, err := config.ParseWorkflow(name, data)
	if err == nil {
		err = workflow.Agrees(o.Cadence, o.Shown(o.Path), o.Job.Fired)
	}
	if err != nil {
		return nil, err
	}
	return workflow, nil
}

func (o *Operator) findWorkflow(ctx context.Context) (name string, data []byte, err error) {
	if o.Workflow != "" {
		data, err = disk.Read(o.Workflow, config.MaxBytes)
		return filepath.ToSlash(o.Workflow), data, err
	}
	if name = o.Job.Workflow; name != "" {
		if data, err = disk.Read(filepath.Join(o.Repository, name), config.MaxBytes); err != nil && o.Job.Fetch != nil {
			data, err = o.Job.Fetch(ctx, name)
		}
		if err != nil {
			o.logf("the cadence is not checked, because %s cannot be read: %v", name, err)
			return "", nil, nil
		}
		return name, data, nil
	}
	candidates := []string{o.OwnWorkflow()}
	for dir := range disk.Upward(o.Dir, o.Repository) {
		candidates = append(candidates, filepath.Join(dir, ".github", "workflows", "operator.yml"))
	}
	for _, file := range candidates {
		if disk.Exists(file) {
			data, err = disk.Read(file, config.MaxBytes)
			return o.Shown(file), data, err
		}
	}
	return "", nil, nil
}
