package triage

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// excuseParents drops the red of a case that contains one that regressed, or one
// that is new and failed. Otherwise one red would count twice, or a new check
// would gate. A case that has been red by itself in this cycle is not excused.
//
//	TestA and TestA/x regress               only TestA/x is red
//	TestA regresses, the new TestA/y fails  nothing is red
//	TestA regresses, then both do           TestA is red in both runs
func (c *Comparer) excuseParents(moves []cycle.Move, observations []cycle.Observation) []cycle.Move {
	excused := parentsOfFailures(moves, observations)

	return slices.DeleteFunc(moves, func(move cycle.Move) bool {
		return move.Kind == cycle.Regressed && excused[move.Case] && !c.blamed[move.Case]
	})
}

// parentsOfFailures returns the cases around each check that regressed, or is new and failed.
func parentsOfFailures(moves []cycle.Move, observations []cycle.Observation) map[string]bool {
	children := map[cycle.CheckKey]*cycle.Observation{}
	for i, observation := range observations {
		if len(observation.Parents) > 0 {
			children[observation.Key()] = &observations[i]
		}
	}

	parents := map[string]bool{}
	for _, move := range moves {
		child := children[move.Key()]
		if child == nil {
			continue
		}

		newFailure := move.Kind == cycle.New && !child.Passed()
		if move.Kind == cycle.Regressed || newFailure {
			for _, parent := range child.Parents {
				parents[parent] = true
			}
		}
	}

	return parents
}

// blame remembers the cases that are red by themselves.
func (c *Comparer) blame(moves []cycle.Move) {
	for _, move := range moves {
		if move.Kind == cycle.Regressed {
			c.blamed[move.Case] = true
		}
	}
}
