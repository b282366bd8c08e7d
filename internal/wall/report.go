package wall

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/operator/operator/internal/cycle"
)

// Report sums up a cycle's walls: those that were probed, and that of the
// approved files. positive says that the cycle could write its own files, without which a refusal proves nothing.
func (a *Approved) Report(positive bool, probed ...cycle.Wall) *cycle.Probe {
	walls := append(slices.Clone(probed), a.finding())
	negative := promoteAnswer(walls)
	if !positive {
		discountRefusal(walls)
	}

	files := a.changedFiles()

	return &cycle.Probe{
		Wall:          worstState(walls),
		Negative:      negative,
		Positive:      positive,
		RolledBack:    len(files.rolledBack) > 0 && len(files.stuck) == 0,
		PolicyWall:    a.configWall(),
		DigestMatches: !slices.Contains(files.own, a.Config),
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

// configWall says whether this identity is kept from writing the config. It opens the file and writes nothing.
func (a *Approved) configWall() string {
	file, err := os.OpenFile(a.Config, os.O_WRONLY, 0)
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
