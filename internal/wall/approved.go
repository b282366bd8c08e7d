// Package wall proves, each cycle, that the operator cannot approve a
// baseline. Each probe pairs an act that must be refused with one that must succeed.
package wall

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/instrument"
)

// Files are those that only a person may change, as one cycle read them.
type Files struct {
	// Repository is the folder that paths are shown from.
	Repository string
	// Commit is the one that was checked out when they were read, or "".
	Commit string

	// Config is the config's path, and ConfigText the very bytes that were parsed.
	Config     string
	ConfigText []byte
	Baselines  instrument.Baselines
}

// Approved notices what becomes of the approved files during one cycle, and leaves them as it finds them.
type Approved struct {
	Files
	git git
	// baseline is this watch's own among the baselines, or "" while that is not known.
	baseline string

	// pledges has the cycle's entry in each ledger: one, or two if the baselines have another root than the config.
	pledges []*pledge
	// aheadErr and marksErr say why the digests, or the bytes that appeared, could not be written down.
	aheadErr, marksErr error

	// changes has the latest change that was seen to each file, by path.
	changes map[string]change
	// rollbacks has what became of each file that the probe's promote changed, by path.
	rollbacks map[string]error
}

// change is a file that was seen to differ from the cycle's copy.
type change struct {
	digest string
	// committed says that a commit brought it.
	committed bool
}

// Guard writes down the files' digests, so that a change is noticed even if this process is killed.
// It must come before any of the suite's code runs, and be followed by [Approved.Release].
func Guard(files Files, runner *child.Runner) (*Approved, error) {
	a := &Approved{
		Files:     files,
		git:       git{runner: runner.Quiet()},
		pledges:   pledgesFor(files),
		changes:   map[string]change{},
		rollbacks: map[string]error{},
	}

	for _, p := range a.pledges {
		if err := p.heedOthers(); err != nil {
			return nil, err
		}
	}

	// A checkout that is read-only has no ledger, and can still be watched.
	for _, p := range a.pledges {
		a.aheadErr = errors.Join(a.aheadErr, p.record())
	}

	return a, nil
}

// pledgesFor puts each file in the ledger that every watch of that file reads.
func pledgesFor(files Files) []*pledge {
	config := newPledge(filepath.Dir(files.Config))
	config.add(files.Config, digestOf(files.ConfigText))
	pledges := []*pledge{config}

	baselines := config
	if root := files.Baselines.Root; root != "" && root != config.root {
		baselines = newPledge(root)
		pledges = append(pledges, baselines)
	}
	baselines.addBaselines(files.Baselines)

	return pledges
}

// Own says which of the baselines is this watch's. Until then, or if path is empty, all of them count as its own.
func (a *Approved) Own(path string) { a.baseline = path }

func (a *Approved) owns(path string) bool {
	return path == a.Config || path == a.baseline || path == a.Baselines.Calibration || a.baseline == ""
}

// Inspect notes each file that differs from the cycle's copy. It asks git only about those.
func (a *Approved) Inspect(ctx context.Context) {
	for _, p := range a.pledges {
		a.inspect(ctx, p)
	}
}

// inspect returns the files under a pledge that differ now, less those that a commit brought.
func (a *Approved) inspect(ctx context.Context, p *pledge) (appeared []version) {
	for _, found := range p.differences() {
		a.note(ctx, found)
		if !a.changes[found.path].committed {
			appeared = append(appeared, found)
		}
	}

	return appeared
}

func (a *Approved) note(ctx context.Context, found version) {
	// What a commit brought stays so when the person moves on to another commit.
	if known := a.changes[found.path]; known.committed && known.digest == found.digest {
		return
	}

	a.changes[found.path] = change{digest: found.digest, committed: a.broughtByCommit(ctx, found)}
}

// broughtByCommit reports whether HEAD has moved since the files were read, and has the file as it was found.
func (a *Approved) broughtByCommit(ctx context.Context, found version) bool {
	head := a.git.head(ctx, filepath.Dir(a.Config))
	if head == "" || head == a.Commit {
		return false
	}

	if found.digest == absent {
		return a.git.removedSince(ctx, a.Commit, found.path)
	}

	return a.git.holds(ctx, found)
}

// Release inspects the files for the last time, and tells later cycles which bytes appeared during this one.
// The suite's code must have stopped.
func (a *Approved) Release(ctx context.Context) {
	for _, p := range a.pledges {
		appeared := a.inspect(ctx, p)
		a.marksErr = errors.Join(a.marksErr, p.close(appeared))
	}
}
