package wall

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/instrument"
)

// digests are those of the approved files when a cycle started.
type digests struct {
	// Files has each file's digest, by its name in the ledger.
	Files map[string]string `json:"files"`
	// Pattern matches more files. Any of them that Files lacks was absent.
	Pattern string `json:"pattern,omitempty"`
}

// pledge is one cycle's entry in a ledger.
type pledge struct {
	ledger
	digests
	file string
	lock *flock.Flock

	// appeared has the names of this cycle's files whose bytes appeared during another cycle.
	appeared map[string]origin
}

// origin says which kind of cycle some bytes appeared in.
type origin int

const (
	endedCycle origin = iota + 1
	runningCycle
)

func newPledge(root string) *pledge {
	l := ledger{root: root}

	return pledgeAt(l, filepath.Join(l.dir(), "cycle-"+rand.Text()+".json"))
}

func pledgeAt(l ledger, file string) *pledge {
	return &pledge{
		ledger:   l,
		digests:  digests{Files: map[string]string{}},
		file:     file,
		lock:     flock.New(strings.TrimSuffix(file, ".json")+".lock", flock.SetPermissions(0o666)),
		appeared: map[string]origin{},
	}
}

func (p *pledge) add(file, digest string) { p.Files[p.name(file)] = digest }

func (p *pledge) addBaselines(baselines instrument.Baselines) {
	p.Pattern = baselines.Pattern

	for _, file := range baselines.Named {
		p.add(file, absent)
	}
	for file, data := range baselines.Copies {
		p.add(file, digestOf(data))
	}
}

func (p *pledge) covers(file string) bool {
	_, listed := p.Files[p.name(file)]
	matches, _ := path.Match(p.Pattern, p.name(file)) // a malformed pattern matches nothing

	return listed || matches
}

// differences returns the files that are not as they were pledged.
func (p *pledge) differences() []version {
	names := slices.Collect(maps.Keys(p.Files))
	for _, file := range disk.Glob(p.root, p.Pattern) {
		names = append(names, p.name(file))
	}
	slices.Sort(names)

	var found []version
	for _, name := range slices.Compact(names) {
		if now := currentVersion(p.path(name)); now.digest != p.Files[name] {
			found = append(found, now)
		}
	}

	return found
}

// versions returns the files as they were pledged, without their bytes.
func (p *pledge) versions() []version {
	var versions []version
	for name, digest := range p.Files {
		versions = append(versions, version{path: p.path(name), digest: digest})
	}

	return versions
}

// heedOthers learns from the ledger which of this cycle's files have bytes that appeared during another.
func (p *pledge) heedOthers() error {
	for _, file := range disk.Glob(p.dir(), "cycle-*.json") {
		if err := p.heed(pledgeAt(p.ledger, file)); err != nil {
			return cycle.NewCause(cycle.CauseBaseline, "The digests that another cycle started with cannot be read, "+
				"so it may have changed the config or a baseline. Review those, and then vouch for them with:\n%s",
				display.Quote("rm", file))
		}
	}

	for _, v := range p.versions() {
		name := p.name(v.path)
		if p.isRestored(v) {
			delete(p.appeared, name)
		} else if p.appeared[name] == 0 && disk.Exists(p.markPath(v.path)) {
			p.appeared[name] = endedCycle
		}
	}

	return nil
}

// heed compares this cycle's files with another's pledge. If that cycle is dead, it closes the pledge for it.
func (p *pledge) heed(other *pledge) error {
	// Where locks do not work, a pledge that was never closed would refuse every later edit.
	locked, lockErr := other.lock.TryLock()
	dead := locked || lockErr != nil
	defer other.lock.Close()

	err := readJSON(other.file, &other.digests)
	if errors.Is(err, fs.ErrNotExist) {
		other.removeLockFile() // it has just been closed

		return nil
	}
	if err != nil {
		return err
	}

	during := runningCycle
	if dead {
		during = endedCycle
	}

	for _, v := range p.versions() {
		name := p.name(v.path)
		if other.covers(v.path) && other.Files[name] != v.digest {
			p.appeared[name] = max(p.appeared[name], during)
		}
	}

	if dead {
		_ = other.close(other.differences()) // a pledge that stays is heeded again
	}

	return nil
}

// record puts the pledge in the ledger. The lock comes first, so that no other cycle takes this one for dead.
func (p *pledge) record() error {
	if err := disk.MakeIgnored(p.dir()); err != nil {
		return err
	}

	_, _ = p.lock.TryLock() // the name is new, so this fails only where locks do not work
	if err := p.write(p.file, p.digests); err != nil {
		return err
	}

	// From here on the pledge answers for bytes that come back.
	p.dropOldMarks()

	return nil
}

// close replaces the pledge with a mark for each version. If that fails it stays, as a killed cycle's does.
func (p *pledge) close(appeared []version) error {
	defer p.removeLockFile()

	var errs []error
	for _, v := range appeared {
		// A file's absence is a version too.
		if v.digest != unreadable {
			errs = append(errs, p.mark(v.path, p.Files[p.name(v.path)]))
		}
	}

	if err := errors.Join(errs...); err != nil {
		return err
	}
	_ = os.Remove(p.file) // if it stays, the next cycle closes it

	return nil
}

func (p *pledge) removeLockFile() {
	_ = p.lock.Close() // the lock ends with the process at the latest
	_ = os.Remove(p.lock.Path())
}
