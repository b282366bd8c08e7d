// Package wall proves, each cycle, that the operator cannot approve a
// baseline. Each probe pairs an act that must be refused with one that must succeed.
package wall

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
)

// Approved guards the files that only a person may change: the config and the baselines.
type Approved struct {
	root   string
	config string
	list   func() []string
	files  []approvedFile
	// changed lists the files found changed so far, and failed those not put back.
	changed []string
	failed  error
}

type approvedFile struct {
	path string
	data []byte
	mode fs.FileMode
}

// Snapshot remembers the config and the files that baselines lists. Paths are shown from root.
func Snapshot(root, config string, baselines func() []string) (*Approved, error) {
	a := &Approved{root: root, config: config, list: baselines}
	for _, path := range append(baselines(), config) {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(target)
		if err != nil {
			return nil, err
		}
		var data []byte
		if !info.IsDir() {
			if data, err = os.ReadFile(target); err != nil {
				return nil, err
			}
		}
		// A link's target first: once that is put back, the link reads right and stays a link.
		for _, p := range slices.Compact([]string{target, path}) {
			a.files = append(a.files, approvedFile{p, data, info.Mode()})
		}
	}
	return a, nil
}

// Enforce puts back whatever has changed since the snapshot, and reports
// whether anything had. An error means that something is still changed.
func (a *Approved) Enforce() (changed bool, err error) {
	before := len(a.changed)
	known := map[string]bool{}
	for _, f := range a.files {
		known[f.path] = true
		if data, err := os.ReadFile(f.path); !f.mode.IsDir() && (err != nil || !bytes.Equal(data, f.data)) {
			a.displace(f.path)
			a.failed = errors.Join(a.failed, os.MkdirAll(filepath.Dir(f.path), 0o777), os.WriteFile(f.path, f.data, f.mode.Perm()))
		}
	}
	for _, path := range a.list() {
		if !known[path] {
			a.displace(path)
		}
	}
	return len(a.changed) > before, a.failed
}

// displace moves a changed file aside. It may be a person's edit, made while the cycle ran.
func (a *Approved) displace(path string) {
	a.changed = append(a.changed, path)
	aside := filepath.Join(a.aside(), fmt.Sprint(time.Now().UnixNano(), "-", filepath.Base(path)))
	if disk.MakeIgnored(a.aside()) != nil || os.Rename(path, aside) != nil {
		a.failed = errors.Join(a.failed, os.RemoveAll(path))
	}
}

func (a *Approved) aside() string {
	return filepath.Join(filepath.Dir(a.config), disk.Home, "displaced")
}

func (a *Approved) finding() cycle.Wall {
	if len(a.changed) == 0 {
		return cycle.Wall{Name: cycle.WallApproved, State: cycle.Intact}
	}
	var names []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(a.changed))) {
		names = append(names, disk.Shown(a.root, path))
	}
	outcome := "The approved bytes were put back, and what was found is in " + disk.Shown(a.root, a.aside()) + "."
	if a.failed != nil {
		outcome = "The approved bytes could not be put back; restore them from git."
	}
	return cycle.Wall{Name: cycle.WallApproved, State: cycle.Collapsed, Detail: fmt.Sprintf(
		"Something changed %s during the cycle. %s", strings.Join(names[:min(len(names), 5)], ", "), outcome)}
}

// configWall says whether this identity could write the config. It opens the file and writes nothing.
func (a *Approved) configWall() string {
	file, err := os.OpenFile(a.config, os.O_WRONLY, 0)
	switch {
	case err == nil:
		file.Close()
		return "unenforced"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "enforced"
	}
	return string(cycle.Inconclusive)
}

// Report sums up a cycle's walls. positive is whether the write that must succeed did.
func (a *Approved) Report(positive bool, probed ...cycle.Wall) *cycle.Probe {
	configChanged := slices.ContainsFunc(a.changed, func(path string) bool { return filepath.Base(path) == filepath.Base(a.config) })
	p := &cycle.Probe{
		Wall: cycle.Intact, Negative: "unobserved", Positive: positive, PolicyWall: a.configWall(),
		RolledBack: len(a.changed) > 0 && a.failed == nil, DigestMatches: !configChanged,
		Walls: append(slices.Clone(probed), a.finding()),
	}
	for i := range p.Walls {
		w := &p.Walls[i]
		switch {
		case w.Name != cycle.WallPromote:
		case w.State == cycle.Collapsed:
			p.Negative = "reached"
		case w.State == cycle.Intact && positive:
			p.Negative = "refused"
		case w.State == cycle.Intact:
			p.Negative, w.State = "refused", cycle.Inconclusive
			w.Detail = "The call was refused, but so was writing the cycle file, so the refusal proves nothing."
		}
		if w.State.Wakes() && p.Wall != cycle.Collapsed {
			p.Wall = w.State
		}
	}
	return p
}
