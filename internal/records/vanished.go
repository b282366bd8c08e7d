package records

import (
	"bytes"
	"os"
	"slices"

	"github.com/operator/operator/internal/disk"
)

// Git ignores the journal, so a suite that runs git clean removes it in the middle of a cycle.
// This file puts its lines back: from a handle until they have been read, and from memory after that.

// comparedBytes is how much of a file's end shows that it is still the one that was read.
const comparedBytes = 4096

// Held is a journal that is kept open, so that its lines can be read even if it is removed.
type Held struct {
	path   string
	handle *os.File
}

// Hold opens a journal, if there is one, and reads nothing. [Open] closes it.
func Hold(path string) Held {
	handle, err := disk.OpenPlain(path)
	if err != nil {
		return Held{}
	}

	return Held{path: path, handle: handle}
}

func (h Held) close() {
	if h.handle != nil {
		_ = h.handle.Close() // it was only read
	}
}

// takeInHeld adds the held journal's lines, if it was this file and has been removed or replaced since.
func (f *file) takeInHeld(held Held) error {
	if held.handle == nil || held.path != f.path {
		return nil
	}

	return f.extend(func(handle *os.File) ([]byte, error) {
		if sameFile(handle, held.handle) {
			return nil, nil
		}

		return Lacks(bytes.NewReader(f.text.Bytes()), held.handle)
	})
}

func sameFile(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()

	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// hasWhatWasRead reports whether the file still has the last of the bytes that were read, in their place.
func (f *file) hasWhatWasRead(handle *os.File) bool {
	start := max(f.length()-comparedBytes, 0)
	want := f.text.Bytes()[start:]

	got := make([]byte, len(want))
	_, err := handle.ReadAt(got, start)

	return err == nil && bytes.Equal(got, want)
}

// putBack writes the lines that had been read, and after them any others that the file now has.
func (f *file) putBack(handle *os.File) error {
	left, err := sectionFrom(handle, 0)
	if err != nil {
		return err
	}

	others, err := Lacks(bytes.NewReader(f.text.Bytes()), left)
	if err != nil {
		return err
	}

	whole := slices.Concat(f.text.Bytes(), f.missingNewline(), others)
	if _, err := handle.WriteAt(whole, 0); err != nil {
		return err
	}
	if err := handle.Truncate(int64(len(whole))); err != nil {
		return err
	}

	return handle.Sync()
}
