// Package child starts every subprocess: with no secret of the operator's in
// its environment, in a session of its own, and never for longer than its
// context or the operator lasts.
package child

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/disk"
)

// grace is how long a child has between being asked to stop and being killed.
const grace = 1500 * time.Millisecond

// lastWords is how long a child's output may take to reach the log after the child has ended.
const lastWords = 500 * time.Millisecond

// ErrFailed is the error of a child that exited with a code other than 0.
var ErrFailed = errors.New("it failed, and the log has its output")

// Runner starts children.
type Runner struct {
	env Environment
	// Log takes what children print. It is never stored or published.
	Log io.Writer
}

// NewRunner returns a runner whose children get environ, less the operator's
// own variables and less any other that holds one of the secrets.
func NewRunner(environ, secrets []string, log io.Writer) *Runner {
	return &Runner{env: forChildren(environ, secrets), Log: log}
}

// With returns a runner whose children also get the given NAME=value pairs.
func (r *Runner) With(env ...string) *Runner {
	return &Runner{env: slices.Concat(r.env, env), Log: r.Log}
}

// Logging returns a runner whose children print to another log.
func (r *Runner) Logging(log io.Writer) *Runner { return &Runner{env: r.env, Log: log} }

// Quiet returns a runner that discards what its children print.
func (r *Runner) Quiet() *Runner { return r.Logging(io.Discard) }

// Getenv returns the value that children get for a variable, or "".
func (r *Runner) Getenv(name string) string { return r.env.Get(name) }

// LookPath is [exec.LookPath] for a child that starts in dir. It searches the
// PATH that children get, which need not be this process's.
func (r *Runner) LookPath(dir, program string) (string, error) {
	if !isBareName(program) {
		return executable(disk.Resolve(dir, program))
	}

	for _, folder := range filepath.SplitList(r.Getenv("PATH")) {
		path, err := executable(filepath.Join(disk.Resolve(dir, folder), program))
		if err != nil {
			continue
		}
		// As in os/exec, a relative entry in PATH must not let a checkout supply its own git.
		if !filepath.IsAbs(folder) {
			return "", &exec.Error{Name: program, Err: exec.ErrDot}
		}

		return path, nil
	}

	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// executable returns the program at path, with the extension that Windows may add to it.
func executable(path string) (string, error) {
	// Given a bare name, exec.LookPath would search this process's PATH.
	if isBareName(path) {
		path = "." + string(filepath.Separator) + path
	}

	return exec.LookPath(path)
}

func isBareName(program string) bool { return filepath.Base(program) == program }

// Command returns argv ready to start in dir, with its stderr going to the log.
// Whoever starts it calls [Wait].
func (r *Runner) Command(ctx context.Context, dir string, argv ...string) *Cmd {
	startReaper()

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	if isBareName(argv[0]) {
		cmd.Path, cmd.Err = r.LookPath(dir, argv[0])
	}

	cmd.Dir = dir
	cmd.Env = append([]string{}, r.env...) // A nil Env would pass on this process's own.
	cmd.Stderr = r.Log
	cmd.WaitDelay = grace
	isolate(cmd)

	return &Cmd{Cmd: cmd}
}

// Run runs argv to its end, with its stdout going to the given writer, and returns its exit code.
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

// Output runs argv, which must succeed, and returns its stdout less the space around it.
func (r *Runner) Output(ctx context.Context, dir string, argv ...string) (string, error) {
	var stdout bytes.Buffer
	code, err := r.Run(ctx, dir, &stdout, argv...)
	if err == nil && code != 0 {
		err = ErrFailed
	}

	return strings.TrimSpace(stdout.String()), err
}
