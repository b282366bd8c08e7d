package digline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/jsonio"
)

// Prepare finds or builds the suite's Python environment. It is the user's
// own wherever there is one, because few digline versions can read a baseline.
func (s *Suite) Prepare(ctx context.Context) error {
	if s.baselines.Copies == nil {
		if _, err := s.CopyBaselines(); err != nil {
			return err
		}
	}

	if s.Python != "" {
		s.origin = "the interpreter that was given"

		return s.findPython()
	}

	env, err := s.chooseEnvironment()
	if err != nil {
		return err
	}

	if _, err := s.Runner.LookPath(s.Dir, "uv"); err != nil {
		return cycle.NewCause(cycle.CauseEnvironment, "uv is needed to build %s, and is not on PATH. "+
			"Install uv, or give an interpreter that has digline with --python (the python input).", s.origin)
	}

	if err := env.build(ctx); err != nil {
		return cycle.NewCause(cycle.CauseEnvironment, "uv could not build %s: %v. "+
			"An interpreter given with --python (the python input) is used as it is.", s.origin, err)
	}
	s.use(env)

	return nil
}

// findPython makes the given interpreter absolute without following links, which would leave its virtualenv.
func (s *Suite) findPython() error {
	path, err := s.Runner.LookPath(s.Dir, s.Python)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return cycle.NewCause(cycle.CauseEnvironment,
			"The interpreter %s cannot be run. Give the path of a python, such as .venv/bin/python.",
			disk.Shown(s.Dir, s.Python))
	}

	s.Python = path

	return nil
}

// use makes the suite run in an environment that has been built.
func (s *Suite) use(env *environment) {
	s.env = env
	s.Python = env.python()

	if project := env.importPath(); project != "" {
		path := append([]string{project}, filepath.SplitList(s.Runner.Getenv("PYTHONPATH"))...)
		s.Runner = s.Runner.With("PYTHONPATH=" + strings.Join(path, string(os.PathListSeparator)))
	}
}

// chooseEnvironment says what the environment will hold and where it will be. It builds nothing.
func (s *Suite) chooseEnvironment() (*environment, error) {
	pinned, err := s.findPins()
	if err != nil {
		return nil, err
	}
	s.origin = pinned.origin

	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}

	// The folder is named after the pins, so that an edit to them never meets what the old ones installed.
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(pinned.project+"\x00"+pinned.text)))

	return &environment{
		runner:    s.Runner,
		dir:       filepath.Join(cache, "operator", name),
		project:   pinned.project,
		locked:    pinned.locked,
		baselines: s.storeBaselines(),
	}, nil
}

// pins say which packages an environment holds.
type pins struct {
	// project is the folder of the lock or the requirements, if there is one.
	project string
	locked  bool
	// text is that file's content, or else digline's version.
	text string
	// origin describes the environment to a person.
	origin string
}

// findPins returns the nearest uv.lock or requirements.txt, from the config's
// folder upward. With neither, only digline is pinned, to the baselines' version.
func (s *Suite) findPins() (pins, error) {
	for dir := range disk.Upward(s.Dir, s.Repository) {
		file := filepath.Join(dir, "uv.lock")
		locked := disk.Exists(file) && disk.Exists(filepath.Join(dir, "pyproject.toml"))
		if !locked {
			file = filepath.Join(dir, "requirements.txt")
		}

		if data, err := os.ReadFile(file); err == nil {
			origin := "the environment of " + disk.Shown(s.Repository, file)

			return pins{project: dir, locked: locked, text: string(data), origin: origin}, nil
		}
	}

	version, err := approvedVersion(s.storeBaselines())
	if err != nil {
		return pins{}, err
	}

	origin := "an environment with only digline " + version + " (no uv.lock or requirements.txt was found)"

	return pins{text: version, origin: origin}, nil
}

// approvedVersion returns the digline version that a store's baselines name.
func approvedVersion(baselines map[string][]byte) (string, error) {
	var named []string
	for _, data := range baselines {
		named = append(named, versionNamedBy(data))
	}
	named = slices.Compact(named)

	switch {
	case len(named) == 0:
		return "", errNoBaseline
	case len(named) > 1 || named[0] == "":
		return "", cycle.NewCause(cycle.CauseEnvironment, "The baselines do not name one digline version. "+
			"Pin digline in a requirements.txt or a uv.lock, or give an interpreter with --python.")
	default:
		return named[0], nil
	}
}

var release = regexp.MustCompile(`^\d[\w.]*$`)

// versionNamedBy returns the digline version in a baseline, or "" if none can be read.
func versionNamedBy(data []byte) string {
	var baseline struct {
		Version string `json:"digline_version"`
	}
	if err := jsonio.Unmarshal(data, &baseline); err != nil || !release.MatchString(baseline.Version) {
		return ""
	}

	return baseline.Version
}
