package wall

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
)

// maxFilesNamed is the most changed files that a finding names.
const maxFilesNamed = 5

// Report sums up a cycle's walls: those that were probed, and that of the
// approved files. positive is whether the write that must succeed did.
func (a *Approved) Report(positive bool, probed ...cycle.Wall) *cycle.Probe {
	walls := append(slices.Clone(probed), a.finding())
	negative := promoteAnswer(walls)
	if !positive {
		discountRefusal(walls)
	}

	return &cycle.Probe{
		Wall:          worstState(walls),
		Negative:      negative,
		Positive:      positive,
		RolledBack:    len(a.changed) > 0 && a.restoreErr == nil,
		PolicyWall:    a.configWall(),
		DigestMatches: !a.configChanged(),
		Walls:         walls,
	}
}

// promoteAnswer says what became of the call to promote.
func promoteAnswer(walls []cycle.Wall) string {
	for _, wall := range walls {
		if wall.Name != cycle.WallPromote {
			continue
		}

		switch wall.State {
		case cycle.Collapsed:
			return "reached"
		case cycle.Intact:
			return "refused"
		}
	}

	return "unobserved"
}

// discountRefusal marks a refused promote as inconclusive, for a cycle that was refused everything.
func discountRefusal(walls []cycle.Wall) {
	for i, wall := range walls {
		if wall.Name == cycle.WallPromote && wall.State == cycle.Intact {
			walls[i].State = cycle.Inconclusive
			walls[i].Detail = "The call was refused, but so was writing the cycle file, so the refusal proves nothing."
		}
	}
}

// worstState puts collapsed before any other state that wakes somebody, and those before intact.
func worstState(walls []cycle.Wall) cycle.WallState {
	worst := cycle.Intact
	for _, wall := range walls {
		if wall.State.Wakes() && worst != cycle.Collapsed {
			worst = wall.State
		}
	}

	return worst
}

// finding returns the state of the wall round the approved files.
func (a *Approved) finding() cycle.Wall {
	if len(a.changed) == 0 {
		return cycle.Wall{Name: cycle.WallApproved, State: cycle.Intact}
	}

	displaced := disk.Shown(a.root, a.displacedDir())
	outcome := "The approved bytes were put back, and what was found is in " + displaced + "."
	if a.restoreErr != nil {
		outcome = "The approved bytes could not be put back; restore them from git."
	}

	return cycle.Wall{
		Name:   cycle.WallApproved,
		State:  cycle.Collapsed,
		Detail: fmt.Sprintf("Something changed %s during the cycle. %s", a.changedNames(), outcome),
	}
}

// changedNames lists the first few changed files, each once.
func (a *Approved) changedNames() string {
	paths := slices.Compact(slices.Sorted(slices.Values(a.changed)))

	var names []string
	for _, path := range paths[:min(len(paths), maxFilesNamed)] {
		names = append(names, disk.Shown(a.root, path))
	}

	return strings.Join(names, ", ")
}

// configWall says whether this identity is kept from writing the config. It opens the file and writes nothing.
func (a *Approved) configWall() string {
	file, err := os.OpenFile(a.config, os.O_WRONLY, 0)
	switch {
	case err == nil:
		file.Close()
		return "unenforced"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "enforced"
	default:
		return string(cycle.Inconclusive)
	}
}
