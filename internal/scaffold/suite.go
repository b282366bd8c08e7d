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
	"github.com/operator/operator/internal/loop"
)

var usualSuites = []string{"suite.py", "suite.toml", "promptfooconfig.yaml", "promptfooconfig.yml", "promptfooconfig.json", "promptfooconfig.js"}

// locate finds the suite and a free place for its config, and returns the watch that it will be.
func locate(r Request) (*loop.Watch, error) {
	w := loop.Load(cmp.Or(r.Config, cycle.DefaultConfig), "")
	c, err := describe(r, w)
	if err != nil {
		return nil, err
	}
	if r.Config == "" && disk.Exists(w.Path) && w.Suite != c.Suite {
		w = loop.Load("operator-"+stem(c.Suite)+".toml", "") // a second suite gets its own
	}
	if first := loop.Load(filepath.Join(w.Dir, cycle.DefaultConfig), ""); c.Instrument != nil && disk.Exists(first.Path) {
		// It must not share the first one's baseline or, through its name, its journal.
		name := strings.TrimPrefix(stem(filepath.Base(w.Path)), "operator-")
		if c.Instrument.Baseline = "baseline-" + name + ".jsonl"; r.Suite == "" || c.Suite == first.Suite {
			c.Suite = name
		}
	}
	if disk.Exists(w.Path) {
		return nil, fmt.Errorf("%s is there already, and init never overwrites; for another suite, name it with --suite or give a new --config", filepath.Base(w.Path))
	}
	w.Config, w.Fault = c, nil
	return w, nil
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
func describe(r Request, w *loop.Watch) (*config.Config, error) {
	c := &config.Config{Suite: cmp.Or(r.Suite, r.Format), Root: "."}
	instrument := &config.Instrument{Format: strings.ToLower(r.Format), Command: r.Command, Baseline: "baseline.jsonl", CallsPerCase: 1}
	switch {
	case len(r.Command) > 0 && slices.Contains(config.Formats, instrument.Format):
		c.Instrument = instrument
		return c, nil
	case len(r.Command) > 0, r.Format != "" && instrument.Format != "promptfoo":
		return nil, fmt.Errorf("give --format (%s) and a command together, as in operator init --format junit -- pytest --junitxml {results}", strings.Join(config.Formats, ", "))
	}

	file, err := findSuite(r, w.Dir)
	if err != nil {
		return nil, err
	}
	c.Suite = disk.Shown(w.Dir, file)
	if r.Format != "" || slices.Contains([]string{".yaml", ".yml", ".json", ".js"}, filepath.Ext(file)) {
		instrument.Format, instrument.Command = "promptfoo", []string{"npx", "promptfoo", "eval", "-c", c.Suite, "--no-cache", "-o", "{results}"}
		c.Instrument, c.Suite = instrument, stem(c.Suite)
		return c, nil
	}
	root, err := filepath.Abs(r.Root)
	if r.Root == "" {
		root = w.Dir
		for dir := range disk.Upward(filepath.Dir(file), w.Repository) {
			if disk.Exists(filepath.Join(dir, ".digline")) {
				root = dir
				break
			}
		}
	}
	c.Root = disk.Shown(w.Dir, root)
	return c, err
}

func findSuite(r Request, dir string) (string, error) {
	if r.Suite != "" {
		if file, _, _ := strings.Cut(filepath.Base(r.Suite), ":"); !disk.Exists(filepath.Join(filepath.Dir(r.Suite), file)) {
			return "", fmt.Errorf("there is no suite at %s", r.Suite)
		}
		return filepath.Abs(r.Suite)
	}
	for _, name := range usualSuites {
		if file := filepath.Join(dir, name); disk.Exists(file) && (r.Format == "" || strings.HasPrefix(name, "promptfoo")) {
			return file, nil
		}
	}
	return "", errors.New("no suite.py, suite.toml or promptfoo config is here; name yours with --suite, or give --format and a command")
}
