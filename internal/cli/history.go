package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/loop"
	"github.com/operator/operator/internal/page"
	"github.com/operator/operator/internal/report"
	"github.com/operator/operator/internal/tuning"
)

func (a *App) historyCommand() *cobra.Command {
	var s source
	var pageFile string
	cmd := &cobra.Command{
		Use: "history", Short: "Show the scorecard: verdicts, holds, false and missed wakes, and spend", Args: cobra.NoArgs,
		Example: `  operator history
  operator history --journal downloaded-artifact.zip --html history.html
  operator history --repo acme/shop --watch evals/operator.toml --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o, j, err := a.open(cmd.Context(), s)
			if err != nil {
				return err
			}
			scorecard := history.Score(j, o.Policy, o.Now())
			if pageFile != "" {
				html, err := page.History(o.ID, j, scorecard)
				if err != nil {
					return failed(err)
				}
				if err := writeFile(pageFile, html); err != nil {
					return failed(err)
				}
			}
			return a.report(s.json, scorecard, func() string { return report.Scorecard(scorecard) })
		},
	}
	cmd.Flags().StringVar(&pageFile, "html", "", "also write the scorecard to this `file`, as one page")
	return s.bind(cmd)
}

func (a *App) backtestCommand() *cobra.Command {
	var s source
	cmd := &cobra.Command{
		Use: "backtest CANDIDATE.toml", Short: "Replay the journal under another policy", Args: cobra.ExactArgs(1),
		Example: `  operator backtest candidate.toml
  operator backtest operator.toml --repo acme/shop`,
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := disk.Read(args[0], config.MaxBytes)
			if err != nil {
				return err
			}
			candidate, rule, err := config.ParseCandidate(args[0], data)
			if err != nil {
				return err
			}
			_, j, err := a.open(cmd.Context(), s)
			if err != nil {
				return err
			}
			backtest := history.Replay(j, candidate, rule)
			return a.report(s.json, backtest, func() string { return report.Backtest(backtest) })
		},
	}
	return s.bind(cmd)
}

// assumed is the noise that `tune` is told of, for a suite with no journal.
type assumed struct {
	noise, errors float64
	cases         int
}

func (a *App) tuneCommand() *cobra.Command {
	var s source
	var told assumed
	cmd := &cobra.Command{
		Use: "tune", Short: "Predict what the stopping rule does on this suite, and propose a better one", Args: cobra.NoArgs,
		Example: `  operator tune
  operator tune --noise 0.01 --errors 0.001`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o, j, err := a.open(cmd.Context(), s)
			if err != nil {
				return err
			}
			if o.Fault != nil {
				return o.Fault
			}
			noise, err := a.noise(cmd, o, j, told)
			if err != nil {
				return err
			}
			tuned := tuning.Tune(noise, o.Rule, o.MaxCalls)
			return a.report(s.json, tuned, func() string {
				text := report.Tuning(tuned)
				if p := tuned.Proposed; p != nil && p.Rule.Narrowed() && !o.Rule.Narrowed() && o.Instrument != nil {
					text += "\nWith rerun = \"suspects\", your command must run only the cases listed in the file that OPERATOR_CASES names.\n"
					if whole := noise.Propose(o.MaxCalls, cycle.RerunSuite); whole != nil {
						text += "If it cannot, this is the best rule that re-runs the whole suite:\n\n" + report.RuleTOML(whole.Rule)
					}
				}
				return text
			})
		},
	}
	cmd.Flags().Float64Var(&told.noise, "noise", 0, "assume this `chance` that a case is red in a run, in place of the journal's")
	cmd.Flags().Float64Var(&told.errors, "errors", tuning.UsualErrors, "with --noise, the `chance` that a case errors in a run")
	cmd.Flags().IntVar(&told.cases, "cases", 0, "with --noise, the `number` of cases, at one call each (default: the suite's own)")
	return s.bind(cmd, "python")
}

func (a *App) noise(cmd *cobra.Command, o *loop.Operator, j *cycle.Journal, told assumed) (tuning.Noise, error) {
	if !cmd.Flags().Changed("noise") {
		if noise, ok := tuning.Estimate(j); ok {
			return noise, nil
		}
		return tuning.Noise{}, errors.New("the journal has no cycle to learn the noise from; say what to assume, such as --noise 0.01")
	}
	if !(told.noise >= 0 && told.noise <= 0.5 && told.errors >= 0 && told.errors <= 0.5) || told.cases < 0 || told.cases > tuning.MaxCases {
		return tuning.Noise{}, fmt.Errorf("--noise and --errors are chances from 0 to 0.5, such as 0.01 for 1%%, and --cases is at most %d", tuning.MaxCases)
	}
	size := cycle.Size{Cases: told.cases, CallsPerCase: 1}
	if told.cases == 0 {
		defer fence(a.Stderr)()
		var err error
		if size, err = o.Size(cmd.Context()); err != nil {
			return tuning.Noise{}, err
		}
	}
	return tuning.Assume(size, told.noise, told.errors), nil
}
