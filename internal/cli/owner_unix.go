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
func (a *App) handBack() error {
	if os.Geteuid() != 0 {
		return nil
	}

	return errors.Join(
		giveToOwner(a.env("GITHUB_WORKSPACE")),
		giveToOwner(a.env("HOME")),
		giveToOwner(a.env("RUNNER_TEMP")),
	)
}

// giveToOwner gives all that root owns under dir to whoever owns dir.
func giveToOwner(dir string) error {
	info, err := os.Stat(dir)
	if err != nil || ownerOf(info).Uid == 0 {
		return nil //nolint:nilerr // a folder that is not there holds nothing of root's
	}

	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = giveIfRoots(path, entry, ownerOf(info))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}

		return err
	})
}

func giveIfRoots(path string, entry fs.DirEntry, to *syscall.Stat_t) error {
	info, err := entry.Info()
	if err != nil || ownerOf(info).Uid != 0 {
		return err
	}

	return os.Lchown(path, int(to.Uid), int(to.Gid))
}

func ownerOf(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }
