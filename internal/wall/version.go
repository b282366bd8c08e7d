package wall

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"github.com/operator/operator/internal/instrument"
)

// What stands for the digest of a file that has no bytes to read.
const (
	absent     = ""
	unreadable = "unreadable"
)

// version is a file as it was at one moment.
type version struct {
	path   string
	digest string
	data   []byte
}

func versionOf(path string, data []byte) version {
	return version{path: path, digest: digestOf(data), data: data}
}

// currentVersion returns a file as it is now.
func currentVersion(path string) version {
	data, err := instrument.ReadApproved(path)

	switch {
	case errors.Is(err, fs.ErrNotExist):
		return version{path: path, digest: absent}
	case err != nil:
		return version{path: path, digest: unreadable}
	default:
		return versionOf(path, data)
	}
}

func (v version) hasBytes() bool { return v.digest != absent && v.digest != unreadable }

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
