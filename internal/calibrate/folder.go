package calibrate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/instrument"
	"github.com/operator/operator/internal/instrument/digline"
	"github.com/operator/operator/internal/watch"
)

// The folders of a calibration, in the operator's own beside the config.
const (
	// proposedFolder is copied whole onto the config's folder, so it holds nothing but the proposed files.
	proposedFolder = "proposed"
	// outsideFolder has a proposed file that such a copy would not put in its place.
	outsideFolder = "proposed-outside"
	savedFolder   = "calibrating"
)

// ignored keeps a proposal out of git, since its own folder may not hold an ignore file.
const ignored = "/.gitignore\n/" + proposedFolder + "/\n/" + outsideFolder + "/\n/" + savedFolder + "/\n"

// file is proposed content, and the path from which it would be read once approved.
type file struct {
	target string
	data   []byte
}

func home(w *watch.Watch, name string) string { return filepath.Join(w.Dir, disk.Home, name) }

// calibrationPath returns where a watch's calibration is read from.
func calibrationPath(w *watch.Watch) string {
	if command := w.Config.Instrument; command != nil {
		return disk.Resolve(w.Dir, command.Baseline)
	}

	return filepath.Join(w.Dir, digline.CalibrationOf(w.Path))
}

// placeOf returns where the proposal for a file goes, from the operator's own folder:
//
//	evals/baseline.jsonl        proposed/evals/baseline.jsonl
//	../shared/baseline.jsonl    proposed-outside/baseline.jsonl
func placeOf(w *watch.Watch, target string) string {
	relative := disk.Shown(w.Dir, target)
	if !filepath.IsLocal(relative) || throughLink(w.Dir, target) {
		return outsideFolder + "/" + filepath.Base(target)
	}

	return proposedFolder + "/" + relative
}

// throughLink reports whether a folder between root and a file is a link, onto which cp -r copies no folder.
func throughLink(root, file string) bool {
	for dir := range disk.Upward(filepath.Dir(file), root) {
		if _, err := os.Readlink(dir); err == nil && dir != root {
			return true
		}
	}

	return false
}

// claimFolder empties the proposal's folders, and keeps any other calibration out of them until unlock is called.
func (c *Calibrator) claimFolder() (unlock func(), err error) {
	if err := c.checkApart(); err != nil {
		return nil, err
	}
	if err := c.makeHome(); err != nil {
		return nil, Failure{err}
	}

	lock := flock.New(filepath.Join(home(c.Watch, savedFolder), "lock"), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, Failure{err}
	}
	if !locked {
		return nil, errors.New("another calibration is running in this folder; wait for it to end")
	}
	unlock = func() { _ = lock.Unlock() } // the process's end would release it too

	err = errors.Join(os.RemoveAll(home(c.Watch, proposedFolder)), os.RemoveAll(home(c.Watch, outsideFolder)))
	if err != nil {
		unlock()

		return nil, Failure{err}
	}

	return unlock, nil
}

func (c *Calibrator) makeHome() error {
	if err := os.MkdirAll(home(c.Watch, savedFolder), 0o777); err != nil {
		return err
	}

	ignore := home(c.Watch, ".gitignore")
	if disk.Exists(ignore) {
		return nil
	}

	return disk.Write(ignore, []byte(ignored))
}

// checkApart refuses a watch that reads an approved file from where a calibration writes.
func (c *Calibrator) checkApart() error {
	for _, approved := range []string{c.Watch.Path, calibrationPath(c.Watch)} {
		for _, name := range []string{proposedFolder, outsideFolder, savedFolder} {
			if leadsInto(approved, home(c.Watch, name)) {
				return fmt.Errorf("%s is in %s, or is a link that leads there, so a proposal would approve itself; "+
					"keep it somewhere else", disk.Shown(c.WorkDir, approved), disk.Shown(c.WorkDir, home(c.Watch, name)))
			}
		}
	}

	return nil
}

// leadsInto reports whether a file is under a folder, by its own path or by where its links lead.
func leadsInto(file, folder string) bool {
	for _, path := range []string{file, disk.Destination(file)} {
		for dir := range disk.Upward(path, "") {
			if disk.Same(dir, folder) {
				return true
			}
		}
	}

	return false
}

// write puts the files in their places, and returns them by those. It leaves all of them or none.
func (c *Calibrator) write(files []file) (map[string][]byte, error) {
	written := map[string][]byte{}

	err := os.MkdirAll(home(c.Watch, proposedFolder), 0o777)
	for _, f := range files {
		place := placeOf(c.Watch, f.target)
		written[place] = f.data

		path := home(c.Watch, place)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), disk.Write(path, f.data))
	}

	if err != nil {
		os.RemoveAll(home(c.Watch, proposedFolder))
		os.RemoveAll(home(c.Watch, outsideFolder))
	}

	return written, err
}

// approving returns the commands that put the proposed files where they are read from.
func (c *Calibrator) approving(files []file) []string {
	shown := func(path string) string { return disk.Shown(c.WorkDir, path) }

	var commands []string
	anyInside := false
	for _, f := range files {
		place := placeOf(c.Watch, f.target)
		if strings.HasPrefix(place, proposedFolder+"/") {
			anyInside = true
			continue
		}

		if folder := filepath.Dir(f.target); !disk.Exists(folder) {
			commands = append(commands, display.Quote("mkdir", "-p", shown(folder)))
		}
		commands = append(commands, display.Quote("cp", shown(home(c.Watch, place)), shown(f.target)))
	}

	if anyInside {
		commands = append(commands, display.Quote("cp", "-r", shown(home(c.Watch, proposedFolder))+"/.", shown(c.Watch.Dir)))
	}

	return commands
}

// StaleWarning returns a warning if approving the proposal would undo a later change to a file, or else "".
func StaleWarning(w *watch.Watch) string {
	var overtaken []string
	for _, target := range []string{calibrationPath(w), w.Path} {
		if stale(home(w, placeOf(w, target)), target) {
			overtaken = append(overtaken, w.Shown(target))
		}
	}
	if len(overtaken) == 0 {
		return ""
	}

	return fmt.Sprintf("The proposal in %s is older than %s, so approving it would undo a later change. "+
		"Delete it, or run operator calibrate again.", w.Shown(home(w, proposedFolder)), strings.Join(overtaken, " and "))
}

// stale reports whether a proposed file is older than its target, which is no mere copy of it.
func stale(proposed, target string) bool {
	proposedInfo, errProposed := os.Stat(proposed)
	targetInfo, errTarget := os.Stat(target)
	if errProposed != nil || errTarget != nil || !targetInfo.ModTime().After(proposedInfo.ModTime()) {
		return false
	}

	proposedData, _ := instrument.ReadApproved(proposed) // what cannot be read is no copy
	targetData, _ := instrument.ReadApproved(target)

	return !bytes.Equal(proposedData, targetData)
}
