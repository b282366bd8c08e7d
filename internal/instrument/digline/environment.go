package digline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
)

// Prepare finds or builds the suite's Python environment. It is the user's
// own wherever there is one, because few digline versions can read a baseline.
func (s *Suite) Prepare(ctx context.Context) error {
	if s.Python != "" {
		s.origin = "the interpreter that was given"
		return s.findPython()
	}
	env, err := s.describeEnvironment()
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("uv"); err != nil {
		return cycle.Cause{Code: cycle.CauseEnvironment, Text: "uv is needed to build " + s.origin + ", and is not on PATH. " +
			"Install uv, or give an interpreter that has digline with --python (the python input)."}
	}
	if err := env.build(ctx); err != nil {
		return cycle.Cause{Code: cycle.CauseEnvironment, Text: fmt.Sprintf(
			"uv could not build %s: %v. An interpreter given with --python (the python input) is used as it is.", s.origin, err)}
	}
	s.env, s.Python = env, env.python()
	if project := env.imports(); project != "" {
		path := append([]string{project}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
		s.Runner = s.Runner.With("PYTHONPATH=" + strings.Join(path, string(os.PathListSeparator)))
	}
	return nil
}

// findPython makes the given interpreter absolute without following links, which would leave its virtualenv.
func (s *Suite) findPython() error {
	path, err := exec.LookPath(s.Python)
	if err == nil {
		s.Python, err = filepath.Abs(path)
	}
	if err != nil {
		return cycle.Cause{Code: cycle.CauseEnvironment, Text: fmt.Sprintf(
			"The interpreter %s cannot be run. Give the path of a python, such as .venv/bin/python.", s.Python)}
	}
	return nil
}

// environment is a virtualenv in the user's cache, outside the workspace.
type environment struct {
	runner *child.Runner
	dir    string
	// project is the folder of the lock or the requirements, if there is one.
	project string
	locked  bool
	// approvedWith is the digline version that wrote the baselines, if they agree.
	approvedWith func() (string, error)
}

func (s *Suite) describeEnvironment() (*environment, error) {
	env := &environment{runner: s.Runner, approvedWith: s.baselineVersion}
	var pins string
	for dir := range disk.Upward(s.Dir, s.Repository) {
		env.locked = disk.Exists(filepath.Join(dir, "pyproject.toml")) && disk.Exists(filepath.Join(dir, "uv.lock"))
		file := filepath.Join(dir, "requirements.txt")
		if env.locked {
			file = filepath.Join(dir, "uv.lock")
		}
		if data, err := os.ReadFile(file); err == nil {
			env.project, pins, s.origin = dir, string(data), "the environment of "+disk.Shown(s.Repository, file)
			break
		}
	}
	if env.project == "" {
		version, err := s.baselineVersion()
		if err != nil {
			return nil, err
		}
		pins, s.origin = version, "an environment with only digline "+version+" (no uv.lock or requirements.txt was found)"
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	// Named after its pins, so that an edit to them never meets what the old ones installed.
	env.dir = filepath.Join(cache, "operator", fmt.Sprintf("%.8x", sha256.Sum256([]byte(env.project+"\x00"+pins))))
	return env, nil
}

var release = regexp.MustCompile(`^\d[\w.]*$`)

// baselineVersion returns the digline version that the store's baselines name.
func (s *Suite) baselineVersion() (string, error) {
	var versions []string
	for _, path := range disk.Glob(s.Store(), "*/baselines/*.json") {
		var baseline struct {
			Version string `json:"digline_version"`
		}
		if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &baseline) != nil || !release.MatchString(baseline.Version) {
			baseline.Version = ""
		}
		versions = append(versions, baseline.Version)
	}
	switch versions = slices.Compact(versions); {
	case len(versions) == 0:
		return "", errNoBaseline
	case len(versions) > 1 || versions[0] == "":
		return "", cycle.Cause{Code: cycle.CauseEnvironment, Text: "The baselines do not name one digline version. " +
			"Pin digline in a requirements.txt or a uv.lock, or give an interpreter with --python."}
	}
	return versions[0], nil
}

// imports returns the folder of a project whose own packages nothing installs, or "". e may be nil.
func (e *environment) imports() string {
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

// has reports whether a distribution is installed, by its normalised name.
func (e *environment) has(name string) bool {
	return len(disk.Glob(e.dir, "[Ll]ib/*/site-packages/"+name+"-*.dist-info"))+len(disk.Glob(e.dir, "Lib/site-packages/"+name+"-*.dist-info")) > 0
}

func (e *environment) uv(ctx context.Context, args ...string) (string, error) {
	return e.runner.With("UV_PROJECT_ENVIRONMENT="+e.dir, "VIRTUAL_ENV="+e.dir).
		Output(ctx, cmp.Or(e.project, filepath.Dir(e.dir)), append([]string{"uv"}, args...)...)
}

func (e *environment) build(ctx context.Context) (err error) {
	if err := os.MkdirAll(filepath.Dir(e.dir), 0o777); err != nil {
		return err
	}
	lock := flock.New(e.dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	flags := []string{"--quiet"}
	if !disk.Exists(e.python()) {
		// digline writes no bytecode, so without this every run compiles the suite's imports.
		flags = append(flags, "--compile-bytecode")
	}
	if err := e.install(ctx, flags); err != nil {
		return err
	}
	if !e.has("digline") {
		version, err := e.approvedWith()
		if err != nil {
			return err
		}
		if err := e.add(ctx, "digline=="+version); err != nil {
			return err
		}
	}
	if !e.has("digline_mcp") {
		_ = e.add(ctx, "digline-mcp") // the probe will say that it is missing; the suite can still be measured
	}
	return nil
}

// install brings in what the project pins.
func (e *environment) install(ctx context.Context, flags []string) (err error) {
	if e.locked {
		_, err = e.uv(ctx, append([]string{"sync", "--frozen", "--inexact", "--all-packages"}, flags...)...)
		return err
	}
	if !disk.Exists(e.python()) {
		if _, err = e.uv(ctx, "venv", "--quiet", "--clear", "--no-project", "--python", e.wantedPython(), e.dir); err != nil {
			return err
		}
	}
	if e.project != "" {
		_, err = e.uv(ctx, append([]string{"pip", "install", "--python", e.python(), "-r", "requirements.txt"}, flags...)...)
	}
	return err
}

func (e *environment) wantedPython() string {
	pinned, _ := os.ReadFile(filepath.Join(cmp.Or(e.project, e.dir), ".python-version")) // most projects have none
	return cmp.Or(append(strings.Fields(string(pinned)), os.Getenv("UV_PYTHON"), ">=3.12")...)
}

// add installs one more package without moving any that is there.
func (e *environment) add(ctx context.Context, requirement string) error {
	installed, err := e.uv(ctx, "--quiet", "pip", "freeze", "--python", e.python(), "--exclude-editable")
	if err != nil {
		return err
	}
	constraints := filepath.Join(e.dir, "constraints.txt")
	if err := disk.Write(constraints, []byte(installed)); err != nil {
		return err
	}
	_, err = e.uv(ctx, "--quiet", "pip", "install", "--python", e.python(), "--constraint", constraints, requirement)
	return err
}
