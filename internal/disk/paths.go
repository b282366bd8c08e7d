package disk

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
)

// Glob returns the paths under dir that match pattern. A star or a bracket in dir stands for itself.
func Glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a malformed pattern
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}

	return matches
}

// RepositoryRoot returns the root of the git checkout around the absolute path dir, or dir if there is none.
func RepositoryRoot(dir string) string {
	for folder := range Upward(dir, "") {
		if Exists(filepath.Join(folder, ".git")) {
			return folder
		}
	}

	return dir
}

// Upward yields dir and each folder above it, as far as root or else the top of the file system.
func Upward(dir, root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := dir; ; folder = filepath.Dir(folder) {
			if !yield(folder) {
				return
			}
			if folder == root || folder == filepath.Dir(folder) {
				return
			}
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
