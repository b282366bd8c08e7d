// Package child starts every subprocess: with no secret of the operator's in
// its environment, in a process group of its own, and never for longer than
// its context lasts.
package child

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// grace is how long a child has between being asked to stop and being killed.
const grace = 1500 * time.Millisecond

// withheld names the variables that no child gets, besides INPUT_* and ACTIONS_*.
var withheld = []string{
	"GITHUB_TOKEN", "GH_TOKEN",
	"GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY",
	"OPERATOR_WEBHOOK_URL", "OPERATOR_WEBHOOK_SECRET", "OPERATOR_HEARTBEAT_URL",
	"OPERATOR_CASES", // ours to set, or a whole run would be narrowed
}

// shortestSecret keeps a test value such as "x" from taking every variable with it.
const shortestSecret = 8

// Runner starts children.
type Runner struct {
	env []string
	// Log takes what children print. It is never stored or published.
	Log io.Writer
}

// NewRunner returns a runner whose children get environ, less the operator's
// own variables and less any other that holds one of the secrets.
func NewRunner(environ, secrets []string, log io.Writer) *Runner {
	env := slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return slices.Contains(withheld, name) || strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "ACTIONS_") ||
			slices.ContainsFunc(secrets, func(secret string) bool {
				return secret != "" && value == secret || len(secret) >= shortestSecret && strings.Contains(value, secret)
			})
	})
	return &Runner{env: env, Log: log}
}

// With returns a runner whose children also get the given NAME=value pairs.
func (r *Runner) With(env ...string) *Runner {
	return &Runner{env: slices.Concat(r.env, env), Log: r.Log}
}

// Logging returns a runner whose children print to another log.
func (r *Runner) Logging(log io.Writer) *Runner { return &Runner{env: r.env, Log: log} }

// Quiet returns a runner that discards what its children print.
func (r *Runner) Quiet() *Runner { return r.Logging(io.Discard) }

// Command returns argv ready to start in dir, with its stderr going to the log.
// Whoever starts it calls [Wait].
func (r *Runner) Command(ctx context.Context, dir string, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, r.Log, grace
	cmd.Env = append([]string{}, r.env...) // never nil, which would mean ours
	isolate(cmd)
	return cmd
}

// Wait waits for a child, then kills whatever it left running, which could
// otherwise go on spending or writing. It returns the exit code, or an error
// if the child did not end with one.
func Wait(cmd *exec.Cmd) (int, error) {
	err := cmd.Wait()
	Kill(cmd)
	if cmd.ProcessState != nil && cmd.ProcessState.Exited() {
		return cmd.ProcessState.ExitCode(), nil
	}
	return 0, err
}

// Run runs argv to its end, with its stdout going to the given writer.
func (r *Runner) Run(ctx context.Context, dir string, stdout io.Writer, argv ...string) (int, error) {
	cmd := r.Command(ctx, dir, argv...)
	cmd.Stdout = stdout
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	code, err := Wait(cmd)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	return code, err
}

// ErrFailed is the error of a child that exited with a code other than 0.
var ErrFailed = errors.New("it failed, and the log has its output")

// Output runs argv, which must succeed, and returns its stdout less the space around it.
func (r *Runner) Output(ctx context.Context, dir string, argv ...string) (string, error) {
	var stdout bytes.Buffer
	code, err := r.Run(ctx, dir, &stdout, argv...)
	if err == nil && code != 0 {
		err = ErrFailed
	}
	return strings.TrimSpace(stdout.String()), err
}

// Getenv returns the value that children get for a variable, or "".
func (r *Runner) Getenv(name string) string { return Environment(r.env).Get(name) }
