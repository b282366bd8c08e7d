//go:build unix

package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// handBack gives what root wrote in the runner's folders to their owner. A
// container action runs as root, and a root-owned file breaks the next checkout.
func handBack() (err error) {
	if os.Geteuid() != 0 {
		return nil
	}
	for _, dir := range []string{env("GITHUB_WORKSPACE"), env("HOME"), env("RUNNER_TEMP")} {
		info, statErr := os.Stat(dir)
		if statErr != nil || owner(info).Uid == 0 {
			continue
		}
		to := owner(info)
		err = errors.Join(err, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil {
				if info, err = entry.Info(); err == nil && owner(info).Uid == 0 {
					err = os.Lchown(path, int(to.Uid), int(to.Gid))
				}
			}
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}))
	}
	return err
}

func owner(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }
