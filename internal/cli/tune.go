package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/report"
	"github.com/operator/operator/internal/tuning"
	"github.com/operator/operator/internal/watch"
)

// assumption is the noise that `tune` is told of, in place of the journal's.
type assumption struct {
	given         bool
	noise, errors float64
	cases         int
}

func (a *App) tuneCommand() *cobra.Command {
	var s source
	var assumed assumption
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Predict what the stopping rule does on this suite, and propose a better one",
		Example: `  operator tune
  operator tune --noise 0.01 --errors 0.001`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			assumed.given = cmd.Flags().Changed("noise")
			return a.tune(cmd.Context(), s, assumed)
		},
	}

	cmd.Flags().Float64Var(&assumed.noise, "noise", 0,
		"assume this `chance` that a case is red in a run, in place of the journal's")
	cmd.Flags().Float64Var(&assumed.errors, "errors", tuning.UsualErrors,
		"with --noise, the `chance` that a case errors in a run")
	cmd.Flags().IntVar(&assumed.cases, "cases", 0,
		"with --noise, the `number` of cases, at one call each (default: the suite's own)")
	pythonFlag(&s.flags, cmd)

	return s.bind(cmd)
}

func (a *App) tune(ctx context.Context, s source, assumed assumption) error {
	from, err := a.open(ctx, s)
	if err != nil {
		return err
	}
	if from.watch.Fault != nil {
		return from.watch.Fault
	}

	noise, err := a.noise(ctx, s.flags, from, assumed)
	if err != nil {
		return err
	}

	settings := from.watch.Config
	tuned := tuning.Tune(noise, settings.Rule, settings.MaxCalls)

	return printReport(a, s.json, tuned, func(tuned tuning.Tuning) string {
		return report.Tuning(tuned) + narrowingAdvice(tuned, settings)
	})
}

// narrowingAdvice is for a command that has never had to re-run only the suspects.
func narrowingAdvice(tuned tuning.Tuning, settings *config.Config) string {
	narrows := tuned.Proposed != nil && tuned.Proposed.Rule.Narrowed()
	if !narrows || settings.Rule.Narrowed() || settings.Instrument == nil {
		return ""
	}

	text := "\nWith rerun = \"suspects\", your command must run only the cases listed in the file " +
		"that OPERATOR_CASES names.\n"
	if whole := tuned.Noise.Propose(settings.MaxCalls, cycle.RerunSuite); whole != nil {
		text += "If it cannot, this is the best rule that re-runs the whole suite:\n\n" + report.RuleTOML(whole.Rule)
	}

	return text
}

// noise returns the noise that was assumed, or else the journal's.
func (a *App) noise(ctx context.Context, f flags, from opened, assumed assumption) (tuning.Noise, error) {
	if !assumed.given {
		return measuredNoise(from.journal)
	}
	if err := assumed.validate(); err != nil {
		return tuning.Noise{}, err
	}

	size := cycle.Size{Cases: assumed.cases, CallsPerCase: 1}
	var err error
	if assumed.cases == 0 {
		size, err = a.suiteSize(ctx, f, from.watch)
	}

	return tuning.Assume(size, assumed.noise, assumed.errors), err
}

func measuredNoise(j *cycle.Journal) (tuning.Noise, error) {
	noise, known := tuning.Estimate(j)
	if !known {
		return noise, errors.New("the journal has no cycle to learn the noise from; " +
			"say what to assume, such as --noise 0.01")
	}

	return noise, nil
}

func (s assumption) validate() error {
	isChance := func(p float64) bool { return p >= 0 && p <= 0.5 }
	if isChance(s.noise) && isChance(s.errors) && s.cases >= 0 && s.cases <= tuning.MaxCases {
		return nil
	}

	return fmt.Errorf("--noise and --errors are chances from 0 to 0.5, such as 0.01 for 1%%, and --cases is at most %d",
		tuning.MaxCases)
}

// suiteSize loads the suite to count its cases.
func (a *App) suiteSize(ctx context.Context, f flags, w *watch.Watch) (cycle.Size, error) {
	lift := a.fence(a.Stderr)
	defer lift()

	o, err := a.offlineOperator(w, f, a.runner(a.accessFromEnv(), a.Stderr), a.Stderr)
	if err != nil {
		return cycle.Size{}, err
	}

	return o.Size(ctx)
}
