// Package journal keeps a watch's records in a JSON Lines file. Lines are only
// ever added, under a lock, and are synced before an append returns.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
)

// File is a journal on disk. It reads each line once, whoever wrote it.
type File struct {
	Path string

	mu       sync.Mutex
	contents contents
	// length is how much of the file is in contents.
	length int64
}

// Open returns the journal at path, making its folder if need be.
func Open(path string) (*File, error) {
	f := &File{Path: path}
	if err := disk.MakeIgnored(filepath.Dir(path)); err != nil {
		return nil, fmt.Errorf("making the journal's folder: %w", err)
	}
	return f, f.Append()
}

// Records returns all that the file holds.
func (f *File) Records() (j *cycle.Journal, err error) {
	err = f.Update(func(records *cycle.Journal) []cycle.Record {
		j = records
		return nil
	})
	return j, err
}

// Append adds the records whose ids the journal does not have.
func (f *File) Append(records ...cycle.Record) error {
	return f.locked(func(*os.File) ([]byte, error) { return f.encode(records) })
}

// Update appends what add makes of the journal, with no other writer in between.
func (f *File) Update(add func(*cycle.Journal) []cycle.Record) error {
	return f.locked(func(*os.File) ([]byte, error) { return f.encode(add(arrange(f.contents.records))) })
}

// Merge appends the lines of another copy that this one lacks, byte for byte.
func (f *File) Merge(other io.Reader) error {
	return f.locked(func(file *os.File) ([]byte, error) { return Lacks(io.NewSectionReader(file, 0, f.length), other) })
}

// Bytes returns the file's whole lines.
func (f *File) Bytes() (data []byte, err error) {
	err = f.locked(func(file *os.File) ([]byte, error) {
		data = make([]byte, f.length)
		_, err := file.ReadAt(data, 0)
		return nil, err
	})
	return data, err
}

// Lacks returns the lines of other that are not in journal.
func Lacks(journal, other io.Reader) ([]byte, error) {
	have := map[[sha256.Size]byte]bool{}
	var lacking []byte
	for i, r := range []io.Reader{journal, other} {
		for line, err := range lines(r) {
			if err != nil {
				return nil, err
			}
			line = bytes.TrimRight(line, "\r\n")
			if sum := sha256.Sum256(line); !have[sum] && len(line) > 0 {
				have[sum] = true
				if i == 1 {
					lacking = append(append(lacking, line...), '\n')
				}
			}
		}
	}
	return lacking, nil
}

func (f *File) encode(records []cycle.Record) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	for _, r := range records {
		if f.contents.ids[r.RecordID()] {
			continue
		}
		if err := encoder.Encode(r); err != nil {
			return nil, err
		}
	}
	if data.Len() >= MaxLine {
		return nil, fmt.Errorf("the record is over the limit of %d MiB", MaxLine>>20)
	}
	return data.Bytes(), nil
}

// locked catches up with the file, then appends the lines that more returns.
func (f *File) locked(more func(*os.File) ([]byte, error)) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer func() {
		if err != nil {
			err = fmt.Errorf("journal %s: %w", f.Path, err)
		}
	}()

	// A file of its own, because a lock on Windows also keeps out the holder's other handles.
	lock := flock.New(f.Path+".lock", flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	file, err := os.OpenFile(f.Path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	if err := f.catchUp(file); err != nil {
		return err
	}
	data, err := more(file)
	if err != nil || len(data) == 0 {
		return err
	}
	return f.write(file, data)
}

func (f *File) catchUp(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < f.length {
		return errors.New("something else shortened the file while the operator had it open")
	}
	n, err := f.contents.read(io.NewSectionReader(file, f.length, info.Size()-f.length))
	f.length += n
	return err
}

// write puts data after the last whole line, over a torn one if there is one.
func (f *File) write(file *os.File, data []byte) error {
	last := []byte{'\n'}
	if f.length > 0 {
		if _, err := file.ReadAt(last, f.length-1); err != nil {
			return err
		}
	}
	if last[0] != '\n' {
		data = append([]byte{'\n'}, data...)
	}
	if err := file.Truncate(f.length); err != nil {
		return err
	}
	if _, err := file.WriteAt(data, f.length); err != nil {
		return err
	}
	return file.Sync()
}
