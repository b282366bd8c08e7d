// Package disk reads files within a limit, writes them in one step, and finds
// its way round a checkout.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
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

// Read returns a file of at most limit bytes. Like [OpenPlain] it refuses a FIFO, unless that is a shell's <(...).
func Read(path string, limit int64) ([]byte, error) {
	file, err := openInput(path)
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

// ReadText is [Read] for a file that an editor or a shell may have saved with a byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	if err != nil {
		return nil, err
	}

	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)

	return text, err
}

// ReadAll reads at most limit bytes, and calls the source name if it has more.
// size is what r claims to hold, or negative if it makes no claim.
func ReadAll(r io.Reader, name string, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, overLimit(name, limit)
	}

	data := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	read, err := data.ReadFrom(io.LimitReader(r, limit+1))
	if err == nil && read > limit {
		return nil, overLimit(name, limit)
	}

	return data.Bytes(), err
}

func overLimit(name string, limit int64) error {
	return fmt.Errorf("%s is over the limit of %d MiB", name, limit>>20)
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// MakeIgnored makes a folder that git ignores by itself, so that runs are not
// stamped dirty. A folder of the user's that is already there is left alone.
func MakeIgnored(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	usersOwn := Exists(dir) && !isOperatorsFolder(dir)
	if usersOwn || Exists(ignore) {
		return nil
	}

	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}

	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}

// isOperatorsFolder reports whether dir has the form .operator/NAME or .digline/TENANT/NAME.
func isOperatorsFolder(dir string) bool {
	parent := filepath.Dir(dir)

	return filepath.Base(parent) == Home || filepath.Base(filepath.Dir(parent)) == ".digline"
}

// Remove removes a file if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	return nil
}
