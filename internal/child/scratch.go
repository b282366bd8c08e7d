package child

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/operator/operator/internal/disk"
)

// scratchSuffix ends the name of a folder that its maker holds for as long as it lives. It
// stands for the machine too: on a shared disk, another machine's hold may not be seen from here.
var scratchSuffix = sync.OnceValue(func() string {
	host, _ := os.Hostname()

	return fmt.Sprintf(".scratch-%.4x", sha256.Sum256([]byte(host)))
})

// scratch has this process's hold on each of its scratch folders, by path.
var scratch = struct {
	sync.Mutex
	holds map[string]io.Closer
}{holds: map[string]io.Closer{}}

// MkdirTemp makes a new folder in the children's temporary folder, for the caller
// to remove. If the operator is killed first, the reaper or [Runner.Sweep] does.
func (r *Runner) MkdirTemp(prefix string) (string, error) {
	parent, err := r.tempDir()
	if err != nil {
		return "", err
	}

	// The reaper hears of each name before it is used. Each new name has it forget
	// those that are not in use, so folders are made one at a time.
	scratch.Lock()
	defer scratch.Unlock()
	releaseRemoved()

	folder := filepath.Join(parent, prefix+strings.ToLower(rand.Text()[:12]))
	removeOnDeath(folder)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return "", err
	}

	return makeSweepable(folder), nil
}

func (r *Runner) tempDir() (string, error) {
	return filepath.Abs(cmp.Or(r.Getenv("TMPDIR"), os.TempDir()))
}

// makeSweepable holds a folder, and only then gives it a name that a sweep looks
// for. It returns the folder's path, which stays the same where that cannot be done.
func makeSweepable(folder string) string {
	hold, err := holdFolder(folder)
	if err != nil {
		return folder
	}

	renamed := folder + scratchSuffix()
	removeOnDeath(renamed)
	if err := os.Rename(folder, renamed); err != nil {
		hold.Close()

		return folder
	}

	scratch.holds[renamed] = hold

	return renamed
}

// releaseRemoved lets go of the folders that are no longer there.
func releaseRemoved() {
	for folder, hold := range scratch.holds {
		if !disk.Exists(folder) {
			delete(scratch.holds, folder)
			hold.Close()
		}
	}
}

// Sweep removes the scratch folders of operators that died together with their reapers, as in a power cut.
func (r *Runner) Sweep() {
	parent, err := r.tempDir()
	if err != nil {
		return
	}

	for _, folder := range disk.Glob(parent, "*"+scratchSuffix()) {
		if isAbandoned(folder) {
			os.RemoveAll(folder)
		}
	}
}
