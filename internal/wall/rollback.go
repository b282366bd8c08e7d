package wall

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
)

// ProbePromote calls promote on an MCP server. If a tool answers, the baselines that changed between
// the call and the answer are its work, and are rolled back. [Approved.Inspect] must not run meanwhile.
func (a *Approved) ProbePromote(ctx context.Context, runner *child.Runner, dir string, server []string) cycle.Wall {
	var before instrument.Baselines
	var err error

	found := promote(ctx, runner, dir, server, func() { before, err = a.Baselines.Copy() })
	if found.State == cycle.Collapsed && err == nil {
		a.rollBackTo(ctx, before)
	}

	return found
}

// rollBackTo undoes each change to the baselines since they were copied, unless a commit brought it.
func (a *Approved) rollBackTo(ctx context.Context, before instrument.Baselines) {
	pledged := newPledge(before.Root)
	pledged.addBaselines(before)

	for _, found := range pledged.differences() {
		if !a.broughtByCommit(ctx, found) {
			a.rollbacks[found.path] = a.rollBack(found, before)
		}
	}
}

// rollBack touches the file only once a whole copy of it is on disk, and replaces it in one step.
func (a *Approved) rollBack(found version, before instrument.Baselines) error {
	if err := a.keepCopy(found); err != nil {
		return err
	}
	if currentVersion(found.path).digest != found.digest {
		return errors.New("it has changed again")
	}

	data, existed := before.Copies[found.path]
	if !existed {
		return os.Remove(found.path)
	}

	return disk.Write(followLinks(found.path), data)
}

// keepCopy writes the bytes anew, since a file cannot be moved to another file system.
func (a *Approved) keepCopy(found version) error {
	switch found.digest {
	case absent:
		return nil
	case unreadable:
		return errors.New("it cannot be read")
	}

	if err := disk.MakeIgnored(a.displacedDir()); err != nil {
		return err
	}
	name := fmt.Sprintf("%d-%.8s-%s", time.Now().Unix(), found.digest, filepath.Base(found.path))

	return disk.Write(filepath.Join(a.displacedDir(), name), found.data)
}

func (a *Approved) displacedDir() string {
	return filepath.Join(filepath.Dir(a.Config), disk.Home, "displaced")
}
