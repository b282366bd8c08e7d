package wall

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/jsonio"
)

// ledger is the folder in which the cycles on one disk tell each other about approved files:
//
//	.operator/approved/cycle-ID.json     a pledge: the digests that a cycle started with
//	.operator/approved/cycle-ID.lock     locked for as long as that cycle lives
//	.operator/approved/appeared-ID.json  a mark: one file in which bytes appeared during a cycle
//
// It needs no lock of its own. A cycle writes its marks before it removes its
// pledge, and reads the others' pledges before the marks, so it meets one or the other.
type ledger struct {
	// root is the folder that holds .operator. Paths are written from there, so a checkout may move.
	root string
}

// mark names a file that no cycle may use until a person has restored it, committed it or vouched for it.
// A further edit is none of those, since it may keep what the suite wrote.
type mark struct {
	File string `json:"file"`
	// Approved is the file's digest before it changed.
	Approved string `json:"approved"`
}

func (l ledger) dir() string { return filepath.Join(l.root, disk.Home, "approved") }

func (l ledger) name(path string) string { return disk.Shown(l.root, path) }

func (l ledger) path(name string) string { return disk.Resolve(l.root, filepath.FromSlash(name)) }

func (l ledger) markPath(file string) string {
	id := sha256.Sum256([]byte(l.name(file)))

	return filepath.Join(l.dir(), fmt.Sprintf("appeared-%.8x.json", id))
}

// mark writes down that a file changed during a cycle, from the approved digest.
// An earlier mark stands, since what a cycle started with after that was not approved.
func (l ledger) mark(file, approved string) error {
	if disk.Exists(l.markPath(file)) {
		return nil
	}

	return l.write(l.markPath(file), mark{File: l.name(file), Approved: approved})
}

// isRestored reports whether a marked file is back as it was approved.
func (l ledger) isRestored(v version) bool {
	var m mark

	return readJSON(l.markPath(v.path), &m) == nil && m.Approved == v.digest
}

// dropOldMarks forgets the files that have been restored. A later edit to one is a person's own.
func (l ledger) dropOldMarks() {
	for _, path := range disk.Glob(l.dir(), "appeared-*.json") {
		var m mark
		if err := readJSON(path, &m); err != nil {
			continue
		}

		if currentVersion(l.path(m.File)).digest == m.Approved {
			_ = os.Remove(path) // a mark that stays errs toward refusing
		}
	}
}

// write makes the folder each time, since a suite may have cleaned the checkout.
func (l ledger) write(path string, value any) error {
	data, err := jsonio.Marshal(value)
	if err != nil {
		return err
	}

	if err := disk.MakeIgnored(l.dir()); err != nil {
		return err
	}

	return disk.Write(path, data)
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}

	return jsonio.Unmarshal(data, value)
}
