package instrument

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/operator/operator/internal/disk"
)

// maxBaseline is the size of the largest baseline, in bytes.
const maxBaseline = 512 << 20

// Baselines says where a tool keeps its baselines, and holds a private copy of them.
type Baselines struct {
	// Root is the folder that every watch of these baselines has in common.
	Root string
	// Named has the paths that the config gives, whether or not there is a file.
	Named []string
	// Pattern matches the others, from Root. It may be empty.
	Pattern string
	// Calibration is the one of Named that this watch reads beside its baseline, and can do without. It may be empty.
	Calibration string

	// Copies has the bytes of each baseline that was there, by path.
	Copies map[string][]byte
}

// Copy returns the same baselines with the bytes that they have now.
func (b Baselines) Copy() (Baselines, error) {
	b.Copies = map[string][]byte{}

	for _, path := range slices.Concat(b.Named, disk.Glob(b.Root, b.Pattern)) {
		data, err := ReadApproved(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return b, err
		}

		b.Copies[path] = data
	}

	return b, nil
}

// ReadApproved reads a baseline or a config, which must be a plain file.
func ReadApproved(path string) ([]byte, error) { return disk.Read(path, maxBaseline) }
