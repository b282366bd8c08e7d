package disk

import (
	"os"
	"path/filepath"
)

// maxLinks ends a chain of symbolic links that leads in a circle.
const maxLinks = 40

// Same reports whether two absolute paths lead to one file, by any spelling or
// link. The file need not be there yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}

	return destination(a, maxLinks) == destination(b, maxLinks)
}

// destination returns the path at which a write to path would make its file. It follows at most so many links.
func destination(path string, links int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path || links == 0 {
		return path
	}

	target, err := os.Readlink(path)
	if err != nil {
		return filepath.Join(destination(filepath.Dir(path), links), filepath.Base(path))
	}

	// A link was read, so its folder is there.
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))

	return destination(Resolve(folder, target), links-1)
}

// Destination returns the path at which a write to an absolute path would make its file.
func Destination(path string) string { return destination(path, maxLinks) }
