package wall

import (
	"crypto/sha256"
	"errors"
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
//	.operator/approved/appeared-ID.json  a mark: one file's bytes that appeared during a cycle
//
// It needs no lock of its own. A cycle writes its marks before it removes its
// pledge, and reads the others' pledges before the marks, so it meets one or the other.
type ledger struct {
	// root is the folder that holds .operator. Paths are written from there, so a checkout may move.
	root string
}

// mark names bytes that no cycle may use until a person has committed them or vouched for them.
type mark struct {
	File   string `json:"file"`
	Digest string `json:"digest"`
}

func (l ledger) dir() string { return filepath.Join(l.root, disk.Home, "approved") }

func (l ledger) name(path string) string { return disk.Shown(l.root, path) }

func (l ledger) path(name string) string { return disk.Resolve(l.root, filepath.FromSlash(name)) }

func (l ledger) markPath(v version) string {
	id := sha256.Sum256([]byte(l.name(v.path) + "\x00" + v.digest))

	return filepath.Join(l.dir(), fmt.Sprintf("appeared-%.8x.json", id))
}

// mark writes down that these versions appeared during a cycle. A file's absence is a version too.
func (l ledger) mark(versions ...version) error {
	var errs []error
	for _, v := range versions {
		if v.digest != unreadable {
			errs = append(errs, l.write(l.markPath(v), mark{File: l.name(v.path), Digest: v.digest}))
		}
	}

	return errors.Join(errs...)
}

// dropOldMarks forgets bytes that are no longer there. Should a person write the same later, that is their own edit.
func (l ledger) dropOldMarks() {
	for _, path := range disk.Glob(l.dir(), "appeared-*.json") {
		var m mark
		if err := readJSON(path, &m); err != nil {
			continue
		}

		if currentVersion(l.path(m.File)).digest != m.Digest {
			_ = os.Remove(path) // a mark that stays refuses only those bytes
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
