// Package loop is one cycle in order: from the config to the artifact.
package loop

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/operator/operator/internal/archive"
	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
	"github.com/operator/operator/internal/instrument/command"
	"github.com/operator/operator/internal/instrument/digline"
)

// Instrument measures a suite.
type Instrument = instrument.Instrument

// Watch is a config in its place.
type Watch struct {
	// Config holds all that could be read, even when Fault is set.
	*config.Config
	Fault error
	// Path, Dir and Repository are absolute.
	Path, Dir, Repository string
	// ID names the watch to GitHub and to the sinks: by default, the config's path in the repository.
	ID string
	// Apart says that another watch may have the same suite, so that the journal is named after this one too.
	Apart bool
}

// Load reads the config at file. name, if given, is the watch's id.
func Load(file, name string) *Watch {
	w := &Watch{}
	w.Path, w.Fault = filepath.Abs(file)
	w.Dir = filepath.Dir(w.Path)
	w.Repository = disk.RepositoryRoot(w.Dir)
	// A checkout made without git has no .git to go by.
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" && !disk.Exists(filepath.Join(w.Repository, ".git")) && filepath.IsLocal(disk.Shown(workspace, w.Path)) {
		w.Repository = filepath.Clean(workspace)
	}
	w.ID = cmp.Or(name, w.Shown(w.Path))
	w.Apart = w.ID != w.Shown(w.Path)

	data, err := disk.Read(w.Path, config.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s: %w; %s", file, fs.ErrNotExist, w.whereElse())
	}
	var faults error
	w.Config, faults = config.Parse(file, data)
	w.Fault = cmp.Or(w.Fault, err, faults)
	return w
}

// whereElse says what to do about a config that is not there.
func (w *Watch) whereElse() string {
	for dir := range disk.Upward(w.Dir, w.Repository) {
		if file := filepath.Join(dir, filepath.Base(w.Path)); disk.Exists(file) {
			return "there is one in " + dir + ", so run from there or give --config"
		}
	}
	return "give its path with --config, or write one with operator init"
}

// Shown returns a path as a person at the repository's root would type it.
func (w *Watch) Shown(file string) string { return disk.Shown(w.Repository, file) }

// NewInstrument returns the suite's instrument. python may be empty.
func (w *Watch) NewInstrument(runner *child.Runner, python string) Instrument {
	if w.Instrument != nil {
		return &command.Suite{Instrument: *w.Instrument, Dir: w.Dir, Runner: runner}
	}
	return &digline.Suite{Dir: w.Dir, Repository: w.Repository, Spec: w.Suite, Root: w.Root, Python: python, Runner: runner}
}

var (
	suiteSuffix   = regexp.MustCompile(`(\.py|\.toml)?(:\w+)?$`)
	unsafeInFiles = regexp.MustCompile(`[^\pL\pN._-]+`)
)

// JournalPath returns where the watch's journal is kept. With no tenant it is
// the only one that can be meant, or else the place for unfiled records.
func (w *Watch) JournalPath(tenant string) string {
	stem := unsafeInFiles.ReplaceAllString(suiteSuffix.ReplaceAllString(path.Base(w.Suite), ""), "-")
	if w.Apart {
		stem += w.suffix()
	}
	if w.Suite == "" {
		// A config that does not parse names no suite, so only a lone journal can be its own.
		if all := append(w.store("*/decisions/*.jsonl"), disk.Glob(w.Dir, disk.Home+"/decisions/[^_]*.jsonl")...); len(all) == 1 && !w.Apart && len(disk.Glob(w.Dir, "operator*.toml")) <= 1 {
			return all[0]
		}
		return w.unfiled()
	}
	if w.Instrument != nil {
		return filepath.Join(w.Dir, disk.Home, "decisions", stem+".jsonl")
	}
	if tenant != "" && filepath.IsLocal(tenant) {
		return filepath.Join(w.digline(), tenant, "decisions", stem+".jsonl")
	}
	if matches := w.store("*/decisions/" + stem + ".jsonl"); len(matches) == 1 {
		return matches[0]
	}
	if tenants := w.store("*/baselines"); len(tenants) == 1 {
		return w.JournalPath(filepath.Base(filepath.Dir(tenants[0])))
	}
	return w.unfiled()
}

func (w *Watch) digline() string { return digline.Store(w.Dir, w.Root) }

func (w *Watch) store(pattern string) []string { return disk.Glob(w.digline(), pattern) }

// unfiled holds the refusals of cycles that never learned where their journal is. The next cycle that does takes them in.
func (w *Watch) unfiled() string {
	return filepath.Join(w.Dir, disk.Home, "decisions", "_unfiled"+w.suffix()+".jsonl")
}

// suffix names a file after the watch. One watch's green must never end another's streak.
func (w *Watch) suffix() string { return "@" + archive.Slug(w.ID) }

// OwnWorkflow returns the path of the workflow that `operator init` gives this watch when operator.yml is taken.
func (w *Watch) OwnWorkflow() string {
	dir, file := path.Split(strings.TrimSuffix(w.Shown(w.Path), ".toml"))
	name := strings.Trim(unsafeInFiles.ReplaceAllString(dir+strings.TrimLeft(strings.TrimPrefix(file, "operator"), "-."), "-"), "-")
	return filepath.Join(w.Repository, ".github", "workflows", "operator-"+cmp.Or(name, "root")+".yml")
}
