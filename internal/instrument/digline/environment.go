package digline

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/disk"
)

// lockRetry is how often a build looks whether another has finished.
const lockRetry = 20 * time.Millisecond

// environment is a virtualenv in the user's cache, outside the workspace.
type environment struct {
	runner *child.Runner
	dir    string
	// project is the folder of the lock or the requirements, if there is one.
	project string
	// locked says that the project has a uv.lock.
	locked bool
	// baselines say which digline to add if the project has none.
	baselines map[string][]byte
}

// importPath returns the folder of a project whose own packages nothing installs, or "". e may be nil.
func (e *environment) importPath() string {
	if e == nil || e.locked {
		return ""
	}

	return e.project
}

func (e *environment) python() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(e.dir, "Scripts", "python.exe")
	}

	return filepath.Join(e.dir, "bin", "python")
}

// wantedPython returns the version of Python to ask uv for.
func (e *environment) wantedPython() string {
	pinned, _ := os.ReadFile(filepath.Join(cmp.Or(e.project, e.dir), ".python-version")) // most projects have none
	if versions := strings.Fields(string(pinned)); len(versions) > 0 {
		return versions[0]
	}

	return cmp.Or(e.runner.Getenv("UV_PYTHON"), ">=3.12")
}

// has reports whether a distribution is installed, by its normalised name.
func (e *environment) has(name string) bool {
	metadata := "site-packages/" + name + "-*.dist-info"

	return len(disk.Glob(e.dir, "[Ll]ib/*/"+metadata)) > 0 || len(disk.Glob(e.dir, "Lib/"+metadata)) > 0
}

// build brings the environment up to date, under a lock that keeps other operators out meanwhile.
func (e *environment) build(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(e.dir), 0o777); err != nil {
		return err
	}

	lock := flock.New(e.dir + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}

	err := e.installProject(ctx)
	if err == nil {
		err = e.installDigline(ctx)
	}

	return errors.Join(err, lock.Unlock())
}

// installProject makes the virtualenv, and brings in what the project pins.
func (e *environment) installProject(ctx context.Context) error {
	fresh := !disk.Exists(e.python())

	flags := []string{"--quiet"}
	if fresh {
		// digline writes no bytecode, so without this every run compiles the suite's imports.
		flags = append(flags, "--compile-bytecode")
	}

	if e.locked {
		return e.uv(ctx, append([]string{"sync", "--frozen", "--inexact", "--all-packages"}, flags...)...)
	}

	if fresh {
		err := e.uv(ctx, "venv", "--quiet", "--clear", "--no-project", "--python", e.wantedPython(), e.dir)
		if err != nil {
			return err
		}
	}

	if e.project == "" {
		return nil
	}

	return e.uv(ctx, append([]string{"pip", "install", "--python", e.python(), "-r", "requirements.txt"}, flags...)...)
}

// installDigline adds digline and its MCP server, where the project did not.
func (e *environment) installDigline(ctx context.Context) error {
	if !e.has("digline") {
		version, err := approvedVersion(e.baselines)
		if err != nil {
			return err
		}

		if err := e.add(ctx, "digline=="+version); err != nil {
			return err
		}
	}

	if !e.has("digline_mcp") {
		// The suite can be measured without it, and the probe will say that it is missing.
		_ = e.add(ctx, "digline-mcp")
	}

	return nil
}

// add installs one more package without moving any that is there.
func (e *environment) add(ctx context.Context, requirement string) error {
	installed, err := e.uvOutput(ctx, "--quiet", "pip", "freeze", "--python", e.python(), "--exclude-editable")
	if err != nil {
		return err
	}

	constraints := filepath.Join(e.dir, "constraints.txt")
	if err := disk.Write(constraints, []byte(installed)); err != nil {
		return err
	}

	return e.uv(ctx, "--quiet", "pip", "install", "--python", e.python(), "--constraint", constraints, requirement)
}

func (e *environment) uv(ctx context.Context, args ...string) error {
	_, err := e.uvOutput(ctx, args...)

	return err
}

func (e *environment) uvOutput(ctx context.Context, args ...string) (string, error) {
	runner := e.runner.With("UV_PROJECT_ENVIRONMENT="+e.dir, "VIRTUAL_ENV="+e.dir)
	dir := cmp.Or(e.project, filepath.Dir(e.dir))

	return runner.Output(ctx, dir, append([]string{"uv"}, args...)...)
}

// uvRun returns the start of a command, run from dir, with which uv makes the same environment by itself.
func (e *environment) uvRun(dir string) []string {
	if e.locked {
		return []string{"uv", "run", "--frozen", "--project", disk.Shown(dir, e.project)}
	}

	argv := []string{"uv", "run", "--no-project", "--python", e.wantedPython()}
	if e.project == "" {
		return argv
	}

	return append(argv, "--with-requirements", disk.Shown(dir, filepath.Join(e.project, "requirements.txt")))
}
