// Package artifact is what one cycle leaves behind: a few files and a manifest
// of their digests, as a folder or as a zip. A zip is read in place and never
// unpacked, so no name in it can reach the disk.
package artifact

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/jsonio"
)

// The files of an artifact.
const (
	CycleFile    = "cycle.json"
	DecisionFile = "decision.json"
	AlertFile    = "alert.md"
	JournalFile  = "journal.jsonl"
	HistoryFile  = "history.html"
	ManifestFile = "manifest.json"
)

var allFiles = []string{CycleFile, DecisionFile, AlertFile, JournalFile, HistoryFile, ManifestFile}

// Limits on a zip and on any one file, in bytes.
const (
	MaxZip  = 256 << 20
	MaxFile = 512 << 20
)

const manifestFormat = 1

// Manifest says whose an artifact is and what it holds.
type Manifest struct {
	Format    int       `json:"manifest_format"`
	Watch     string    `json:"watch"`
	Workflow  string    `json:"workflow,omitempty"`
	Branch    string    `json:"branch,omitempty"`
	Job       cycle.Job `json:"job,omitzero"`
	CreatedAt time.Time `json:"created_at"`
	// Files maps each name to the SHA-256 of its bytes, in hex.
	Files map[string]string `json:"files"`
}

// Files is an artifact in memory.
type Files map[string][]byte

// Seal adds the manifest.
func (f Files) Seal(m Manifest) (err error) {
	m.Format, m.Files = manifestFormat, map[string]string{}
	for name, data := range f {
		m.Files[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	f[ManifestFile], err = jsonio.Document(m)
	return err
}

// Write makes dir hold these files and none of an earlier cycle's.
func (f Files) Write(dir string) error {
	if err := disk.MakeIgnored(dir); err != nil {
		return err
	}
	var errs []error
	for _, name := range allFiles {
		if data, ok := f[name]; ok {
			errs = append(errs, disk.Write(filepath.Join(dir, name), data))
		} else {
			errs = append(errs, disk.Remove(filepath.Join(dir, name)))
		}
	}
	return errors.Join(errs...)
}

// Zip packs the files, dated at.
func (f Files) Zip(at time.Time) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: at})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(f[name]); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	// What could not be restored must not pass for stored.
	if data.Len() > MaxZip || len(f[JournalFile]) > MaxFile {
		return nil, fmt.Errorf("the artifact is over the limit of %d MiB zipped, or %d MiB for the journal", MaxZip>>20, MaxFile>>20)
	}
	return data.Bytes(), nil
}

// Artifact is a stored artifact, not yet verified.
type Artifact struct {
	fs.FS
	Manifest
}

// Open opens a folder or a zip file.
func Open(path string) (*Artifact, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return open(os.DirFS(path))
	}
	data, err := disk.Read(path, MaxZip)
	if err != nil {
		return nil, err
	}
	return OpenZip(data)
}

// OpenZip opens a zip in memory.
func OpenZip(data []byte) (*Artifact, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, file := range archive.File {
		// The reader fails a file that is longer than its header says.
		switch {
		case file.UncompressedSize64 > MaxFile:
			return nil, fmt.Errorf("%q is over the limit of %d MiB", file.Name, MaxFile>>20)
		case seen[file.Name], !file.Mode().IsRegular(), !fs.ValidPath(file.Name), filepath.Base(file.Name) != file.Name:
			return nil, fmt.Errorf("%q is repeated, or is not a plain file at the top of the zip", file.Name)
		}
		seen[file.Name] = true
	}
	return open(archive)
}

func open(files fs.FS) (*Artifact, error) {
	a := &Artifact{FS: files}
	data, err := fs.ReadFile(files, ManifestFile)
	if err != nil {
		return nil, fmt.Errorf("not an artifact of the operator's: %w", err)
	}
	if err := json.Unmarshal(data, &a.Manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	if a.Format != manifestFormat {
		return nil, fmt.Errorf("manifest_format is %d, and this release reads %d", a.Format, manifestFormat)
	}
	return a, nil
}

// Verify checks every file against the manifest.
func (a *Artifact) Verify() error {
	var errs []error
	for _, name := range allFiles {
		want, listed := a.Files[name]
		switch got, err := a.digest(name); {
		case name == ManifestFile, !listed && name != JournalFile && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			errs = append(errs, fmt.Errorf("%s cannot be read: %w", name, err))
		case got != want:
			errs = append(errs, fmt.Errorf("%s does not match its digest in the manifest", name))
		}
	}
	return errors.Join(errs...)
}

func (a *Artifact) digest(name string) (string, error) {
	file, err := a.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// Journal returns the journal's bytes.
func (a *Artifact) Journal() ([]byte, error) { return fs.ReadFile(a.FS, JournalFile) }
