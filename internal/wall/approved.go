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
	"time"

	"github.com/operator/operator/internal/disk"
)

// Approved guards the files that only a person may change: the config and the baselines.
type Approved struct {
	root   string
	config string
	// baselines lists the baselines that are on disk now.
	baselines func() []string
	files     []approvedFile

	// changed lists the files found changed so far.
	changed []string
	// restoreErr says why some of them could not be put back.
	restoreErr error
}

// approvedFile is a file as the snapshot found it. A folder has no data.
type approvedFile struct {
	path string
	data []byte
	mode fs.FileMode
}

// Snapshot remembers the config and the files that baselines lists. Paths are shown from root.
func Snapshot(root, config string, baselines func() []string) (*Approved, error) {
	a := &Approved{root: root, config: config, baselines: baselines}
	for _, path := range append(baselines(), config) {
		if err := a.remember(path); err != nil {
			return nil, err
		}
	}

	return a, nil
}

// remember records a file. For a link it records the target first: once that
// is put back, the link reads as approved again and so stays a link.
func (a *Approved) remember(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	file, err := readApproved(target)
	if err != nil {
		return err
	}

	a.files = append(a.files, file)
	if path != target {
		file.path = path
		a.files = append(a.files, file)
	}

	return nil
}

func readApproved(path string) (approvedFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return approvedFile{}, err
	}

	file := approvedFile{path: path, mode: info.Mode()}
	if !info.IsDir() {
		file.data, err = disk.ReadPlain(path)
	}

	return file, err
}

// intact reports whether the disk still holds the approved bytes.
func (f approvedFile) intact() bool {
	if f.mode.IsDir() {
		return true
	}

	data, err := disk.ReadPlain(f.path)

	return err == nil && bytes.Equal(data, f.data)
}

func (f approvedFile) restore() error {
	folderErr := os.MkdirAll(filepath.Dir(f.path), 0o777)
	fileErr := os.WriteFile(f.path, f.data, f.mode.Perm())

	return errors.Join(folderErr, fileErr)
}

// Enforce puts back whatever has changed since the snapshot, and reports
// whether anything had. An error means that something is still changed.
func (a *Approved) Enforce() (changed bool, err error) {
	before := len(a.changed)

	approved := map[string]bool{}
	for _, file := range a.files {
		approved[file.path] = true
		if !file.intact() {
			a.displace(file.path)
			a.restoreErr = errors.Join(a.restoreErr, file.restore())
		}
	}

	for _, path := range a.baselines() {
		if !approved[path] {
			a.displace(path)
		}
	}

	return len(a.changed) > before, a.restoreErr
}

// displace takes a changed file out of use. It may be a person's edit, made
// while the cycle ran, so it is removed only if it cannot be moved aside.
func (a *Approved) displace(path string) {
	a.changed = append(a.changed, path)

	if err := a.moveAside(path); err != nil {
		a.restoreErr = errors.Join(a.restoreErr, os.RemoveAll(path))
	}
}

func (a *Approved) moveAside(path string) error {
	if err := disk.MakeIgnored(a.displacedDir()); err != nil {
		return err
	}

	name := fmt.Sprintf("%d-%s", time.Now().UnixNano(), filepath.Base(path))

	return os.Rename(path, filepath.Join(a.displacedDir(), name))
}

func (a *Approved) displacedDir() string {
	return filepath.Join(filepath.Dir(a.config), disk.Home, "displaced")
}

// configChanged goes by the file's name, since a change may have been noted under the path that a link leads to.
func (a *Approved) configChanged() bool {
	return slices.ContainsFunc(a.changed, func(path string) bool {
		return filepath.Base(path) == filepath.Base(a.config)
	})
}
