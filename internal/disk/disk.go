// Package disk holds the file habits that every edge package shares.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Home is the operator's own folder, beside a config or in the working directory.
const Home = ".operator"

// Write replaces a file in one step, so that no reader meets half of it.
func Write(path string, data []byte) error { return maybe.WriteFile(path, data, 0o666) }

// Read returns a file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return ReadAll(file, path, info.Size(), limit)
}

// ReadText is Read for a file that an editor or a shell may have saved with a byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

// ReadAll reads at most limit bytes. size is what r claims to hold, if anything.
func ReadAll(r io.Reader, name string, size, limit int64) ([]byte, error) {
	if size <= limit {
		data := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
		if n, err := data.ReadFrom(io.LimitReader(r, limit+1)); err != nil || n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is over the limit of %d MiB", name, limit>>20)
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// MakeIgnored makes a folder that git ignores by itself, so that runs are not
// stamped dirty. A folder of the user's that is already there is left alone.
func MakeIgnored(dir string) error {
	ours := filepath.Base(filepath.Dir(dir)) == Home || filepath.Base(filepath.Dir(filepath.Dir(dir))) == ".digline"
	ignore := filepath.Join(dir, ".gitignore")
	if Exists(ignore) || Exists(dir) && !ours {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}

// Remove removes a file if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Glob returns the paths under dir that match pattern. dir itself is no pattern.
func Glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a malformed pattern
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}

// RepositoryRoot returns the root of the git checkout around the absolute path dir, or dir.
func RepositoryRoot(dir string) string {
	for root := dir; ; root = filepath.Dir(root) {
		if Exists(filepath.Join(root, ".git")) {
			return root
		}
		if root == filepath.Dir(root) {
			return dir
		}
	}
}

// Upward yields dir and each folder above it as far as root.
func Upward(dir, root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != root && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// Shown returns path as a person at root would type it.
func Shown(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Resolve returns path, taken from dir unless it is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
