package triage

import "github.com/operator/operator/internal/cycle"

// Condense drops from a cycle's runs the moves within tolerance, but for those
// of its red checks. It takes all the runs, since a check may go red in the last.
func Condense(runs []cycle.Run, reds []cycle.Red) {
	for i, run := range runs {
		run.Reading.Condense(reds)
		if run.Reading.Steady > 0 {
			run.Reading.Moves = append(run.Reading.Moves, unmoved(run.Reading, i, reds)...)
		}
	}
}

// unmoved spells out the score of each red check that scored just as the baseline
// did in one run. Otherwise a reader could not tell it from a move that was dropped.
func unmoved(reading *cycle.Reading, run int, reds []cycle.Red) []cycle.Move {
	moved := map[cycle.CheckKey]bool{}
	for _, move := range reading.Moves {
		moved[move.Key()] = true
	}

	var moves []cycle.Move
	for _, red := range reds {
		if red.Trail[run] == cycle.TrailGreen && !moved[red.Key()] {
			same := cycle.Move{Check: red.Check, Kind: cycle.Unchanged, Before: red.Before, After: red.Before}
			moves = append(moves, same)
		}
	}

	return moves
}
