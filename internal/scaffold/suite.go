package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/watch"
)

var (
	diglineSuites       = []string{"suite.py", "suite.toml"}
	promptfooExtensions = []string{".yaml", ".yml", ".json", ".js"}
)

// locate finds the suite and a free place for its config, and returns the watch that it will be.
func (r Request) locate() (*watch.Watch, error) {
	w := r.resolve(cmp.Or(r.Config, cycle.DefaultConfig))
	described, err := r.describe(w)
	if err != nil {
		return nil, err
	}

	// A second suite gets a config of its own.
	if r.Config == "" && disk.Exists(w.Path) && w.Config.Suite != described.Suite {
		w = r.resolve("operator-" + stem(described.Suite) + ".toml")
	}
	if disk.Exists(w.Path) {
		return nil, fmt.Errorf("%s is there already, and init never overwrites; "+
			"for another suite, name it with --suite or give a new --config", filepath.Base(w.Path))
	}

	w.Config = described
	w.Fault = nil
	r.keepApart(w)

	return w, nil
}

func (r Request) resolve(configFile string) *watch.Watch {
	return watch.Resolve(watch.Request{WorkDir: r.WorkDir, Workspace: r.Workspace, Config: configFile})
}

// keepApart gives a second command suite a baseline and a name that are not the first one's.
func (r Request) keepApart(w *watch.Watch) {
	first := r.resolve(filepath.Join(w.Dir, cycle.DefaultConfig))
	if w.Config.Instrument == nil || !disk.Exists(first.Path) {
		return
	}

	name := strings.TrimPrefix(stem(filepath.Base(w.Path)), "operator-")
	w.Config.Instrument.Baseline = "baseline-" + name + ".jsonl"
	if r.Suite == "" || w.Config.Suite == first.Config.Suite {
		w.Config.Suite = name
	}
}

// stem names a suite after its file or, where that says nothing, its folder.
func stem(suite string) string {
	file, _, _ := strings.Cut(suite, ":")
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))

	if dir := filepath.Base(filepath.Dir(file)); name == "suite" && dir != "." && dir != ".." {
		return dir
	}

	return name
}

// describe returns the part of a config that says what the suite is.
func (r Request) describe(w *watch.Watch) (*config.Config, error) {
	if err := config.CheckCommand(r.Command); err != nil {
		return nil, fmt.Errorf("the command %w", err)
	}

	format := strings.ToLower(r.Format)
	if len(r.Command) > 0 && slices.Contains(config.Formats, format) {
		return commandSuite(cmp.Or(r.Suite, r.Format), format, r.Command), nil
	}
	if len(r.Command) > 0 || format != "" && format != "promptfoo" {
		return nil, fmt.Errorf("give --format (%s) and a command together, as in "+
			"operator init --format junit -- pytest --junitxml {results}", strings.Join(config.Formats, ", "))
	}

	file, err := r.findSuite(w.Dir)
	if err != nil {
		return nil, err
	}

	suite := disk.Shown(w.Dir, file)
	if format != "" || slices.Contains(promptfooExtensions, filepath.Ext(file)) {
		command := []string{"npx", "promptfoo", "eval", "-c", suite, "--no-cache", "-o", "{results}"}
		return commandSuite(stem(suite), "promptfoo", command), nil
	}

	return &config.Config{Suite: suite, Root: disk.Shown(w.Dir, r.diglineRoot(w, file))}, nil
}

func commandSuite(name, format string, command []string) *config.Config {
	instrument := &config.Instrument{Format: format, Command: command, Baseline: "baseline.jsonl", CallsPerCase: 1}

	return &config.Config{Suite: name, Root: ".", Instrument: instrument}
}

// diglineRoot returns --root, or the nearest folder with a .digline from the suite upward, or the config's.
func (r Request) diglineRoot(w *watch.Watch, suiteFile string) string {
	if r.Root != "" {
		return disk.Resolve(r.WorkDir, r.Root)
	}

	for dir := range disk.Upward(filepath.Dir(suiteFile), w.Repository) {
		if disk.Exists(filepath.Join(dir, ".digline")) {
			return dir
		}
	}

	return w.Dir
}

// findSuite returns the absolute path of --suite, or of a suite with a usual name in dir.
func (r Request) findSuite(dir string) (string, error) {
	if r.Suite != "" {
		return r.givenSuite()
	}

	for _, name := range r.usualNames() {
		if file := filepath.Join(dir, name); disk.Exists(file) {
			return file, nil
		}
	}

	return "", errors.New("no suite.py, suite.toml or promptfoo config is here; " +
		"name yours with --suite, or give --format and a command")
}

// givenSuite checks --suite, which may end in the name of a variable, as suite.py:support does.
func (r Request) givenSuite() (string, error) {
	suite := disk.Resolve(r.WorkDir, r.Suite)

	file, _, _ := strings.Cut(filepath.Base(suite), ":")
	if !disk.Exists(filepath.Join(filepath.Dir(suite), file)) {
		return "", fmt.Errorf("there is no suite at %s", r.Suite)
	}

	return suite, nil
}

func (r Request) usualNames() []string {
	var names []string
	if r.Format == "" {
		names = slices.Clone(diglineSuites)
	}
	for _, extension := range promptfooExtensions {
		names = append(names, "promptfooconfig"+extension)
	}

	return names
}
