package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/instrument/command"
	"github.com/operator/operator/internal/loop"
)

func (a *App) runCommand() *cobra.Command {
	var f flags
	var failOn string
	cmd := &cobra.Command{
		Use: "run", Short: "Run one whole cycle", Args: cobra.NoArgs,
		Example: `  operator run
  operator run --config evals/operator.toml --python .venv/bin/python --fail-on escalate`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			failOnWake, err := parseFailOn(failOn)
			if err != nil {
				return err
			}
			return a.withOperator(cmd.Context(), f, func(o *loop.Operator) error {
				outcome, err := o.Run(cmd.Context())
				return conclude(outcome, failOnWake, errors.Join(err, a.report(f.json, outcome.Decision, func() string { return brief(outcome, o.Out) })))
			})
		},
	}
	cmd.Flags().StringVar(&f.out, "out", filepath.Join(disk.Home, "out"), "the `folder` for the cycle's files")
	cmd.Flags().StringVar(&failOn, "fail-on", "", "with the `word` escalate, exit 1 when the cycle wakes somebody")
	return f.bind(cmd, "config", "name", "journal", "workflow", "python", "now", "streak-unknown", "json")
}

func parseFailOn(word string) (bool, error) {
	switch strings.ToLower(word) {
	case "":
		return false, nil
	case "escalate":
		return true, nil
	}
	return false, fmt.Errorf("fail-on is %q; the only value is escalate", word)
}

// brief is what a terminal is told of a cycle.
func brief(outcome loop.Outcome, out string) string {
	text := fmt.Sprintf("%s\nAlert: %s\n", alert.Summary(outcome.Entry), filepath.Join(out, artifact.AlertFile))
	if outcome.IssueURL != "" {
		text += "Issue: " + outcome.IssueURL + "\n"
	}
	return text
}

// conclude turns a finished cycle into the error that gives its exit code.
func conclude(outcome loop.Outcome, failOnWake bool, failure error) error {
	var refusal error
	if e := outcome.Entry; e.Verdict == cycle.Refused {
		refusal = fmt.Errorf("refused: %w", e.Causes[0])
	}
	switch {
	case failure != nil:
		return failed(errors.Join(refusal, failure))
	case refusal == nil && failOnWake && outcome.Entry.Wakes():
		return exitError{exitFinding, errors.New("the cycle wakes somebody, and fail-on is escalate")}
	}
	return refusal
}

func (a *App) checkCommand() *cobra.Command {
	var f flags
	var send bool
	cmd := &cobra.Command{
		Use: "check", Short: "Verify all that run does before spending, and spend nothing", Args: cobra.NoArgs,
		Example: `  operator check
  operator check --workflow .github/workflows/evals.yml --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withOperator(cmd.Context(), f, func(o *loop.Operator) error {
				report, err := o.Check(cmd.Context())
				if err == nil {
					err = a.report(f.json, report, report.String)
				}
				if err != nil || !send {
					return err
				}
				if err = o.SendTest(cmd.Context()); errors.As(err, new(cycle.Cause)) {
					return err
				}
				return failed(err)
			})
		},
	}
	cmd.Flags().BoolVar(&send, "send", false, "also send a test message to the webhook")
	return f.bind(cmd, "config", "name", "journal", "workflow", "python", "json")
}

func (a *App) measureCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use: "measure", Short: "Run a command instrument once and print its scores", Args: cobra.NoArgs,
		Example: `  operator measure > baseline.jsonl
  operator measure | diff baseline.jsonl -`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withOperator(cmd.Context(), f, func(o *loop.Operator) error {
				results, err := o.Measure(cmd.Context())
				if err != nil {
					return err
				}
				return a.printScores(results)
			})
		},
	}
	return f.bind(cmd, "config")
}

func (a *App) printScores(results *command.Results) error {
	var scores strings.Builder
	if err := results.Write(&scores); err != nil {
		return failed(err)
	}
	if _, err := fmt.Fprint(a.Stdout, display.LogJSON([]byte(scores.String()))); err != nil {
		return failed(err)
	}
	if n := results.Errors(); n > 0 {
		return exitError{exitFinding, fmt.Errorf("%s errored, so these scores cannot be a baseline", display.Count(n, "result"))}
	}
	return nil
}
