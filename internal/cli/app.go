// Package cli is the operator's outside: flags, the action's inputs, wiring and exit codes.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/web"
)

// The exit codes. An error that names none is a refusal.
const (
	exitFinding = 1
	exitRefused = 2
	exitFailed  = 3
)

type exitError struct {
	code int
	error
}

func (e exitError) Unwrap() error { return e.error }

// failed marks an error as a failure to record or deliver.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return exitError{exitFailed, err}
}

// App is the program with its streams and its clock.
type App struct {
	Version        string
	Stdin          *os.File
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Retry          web.RetryPolicy
}

// Run runs one command and returns its exit code.
func (a *App) Run(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(a.Stderr, display.Log("operator: "+err.Error()))
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if ctx.Err() != nil {
		return exitFailed
	}
	return exitRefused
}

func (a *App) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "operator",
		Short: "Watch an LLM evaluation suite, tell noise from drift, and wake a person only when it matters",
		Long: `operator runs an LLM evaluation suite, re-runs it within a rule declared in advance,
tells noise from drift, journals every decision and wakes a person only when it matters.
It can never approve a baseline.

Exit codes: 0 finished, whatever the verdict; 1 a finding that you asked to fail on;
2 refused before spending; 3 could not record or deliver, or was interrupted.`,
		Example: `  operator init --suite suite.py
  operator check
  operator run`,
		Version: a.version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.runCommand(), a.checkCommand(), a.initCommand(), a.decideCommand(), a.dossierCommand(), a.answerCommand(),
		a.historyCommand(), a.backtestCommand(), a.tuneCommand(), a.auditCommand(), a.measureCommand(), a.actionCommand(),
	)
	return root
}

func (a *App) version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(a.Version, info.Main.Version)
	}
	return cmp.Or(a.Version, "unknown")
}

// flags are the options that commands share.
type flags struct {
	config, name, journal, workflow, python, out, now string
	streakUnknown, json                               bool
}

// bind gives a command the named flags.
func (f *flags) bind(cmd *cobra.Command, names ...string) *cobra.Command {
	set := cmd.Flags()
	for _, name := range names {
		switch name {
		case "config":
			set.StringVar(&f.config, name, cycle.DefaultConfig, "the config `file`; paths in it are relative to it")
		case "name":
			set.StringVar(&f.name, name, "", "the `watch`, which then has a journal of its own (default: the config's path)")
		case "journal":
			set.StringVar(&f.journal, name, "", "the journal `file` (default: the suite's own)")
		case "workflow":
			set.StringVar(&f.workflow, name, "", "the workflow `file` to check the cadence against (default: the nearest operator.yml)")
		case "python":
			set.StringVar(&f.python, name, "", "the `path` of an interpreter that has digline (default: an environment built by uv)")
		case "now":
			set.StringVar(&f.now, name, "", "fix the clock at this RFC 3339 `time`")
		case "streak-unknown":
			set.BoolVar(&f.streakUnknown, name, false, "record that earlier cycles are missing, so that no clause with max_cycles holds")
		case "json":
			set.BoolVar(&f.json, name, false, "print the machine form")
		default:
			panic("no flag is called " + name)
		}
	}
	return cmd
}

// clock returns the time as records keep it, fixed if --now was given.
func (a *App) clock(fixed string) (func() time.Time, error) {
	if fixed == "" {
		return func() time.Time { return a.Now().UTC().Truncate(time.Microsecond) }, nil
	}
	at, err := time.Parse(time.RFC3339, fixed)
	if err != nil {
		return nil, fmt.Errorf("--now %q is not an RFC 3339 time, such as 2027-01-04T06:00:00Z", fixed)
	}
	return at.UTC, nil
}

// report prints a result: v as JSON if that was asked for, or else the text.
func (a *App) report(asJSON bool, v any, text func() string) error {
	if !asJSON {
		_, err := io.WriteString(a.Stdout, display.Log(text()))
		return failed(err)
	}
	data, err := jsonio.Document(v)
	if err == nil {
		_, err = io.WriteString(a.Stdout, display.LogJSON(data))
	}
	return failed(err)
}
