package weigh

// Quiet returns the evidence with only what it has learned from quiet cycles, and nothing against any check or total.
func (e Evidence) Quiet() Evidence {
	quiet := Evidence{lines: e.lines, records: make([]record, len(e.records))}
	for i, r := range e.records {
		quiet.records[i] = record{
			Pass:  history{Quiet: r.Pass.Quiet, Fixed: r.Pass.Fixed},
			Score: history{Quiet: r.Score.Quiet, Fixed: r.Score.Fixed},
			Early: r.Early,
		}
	}

	return quiet
}

// Lately returns what is believed of each of the scale's lines, by its approved runs and the quiet ones since.
func (s *Scale) Lately(carried Evidence) []Belief {
	w := s.Begin(carried, false)

	beliefs := make([]Belief, len(s.lines))
	for i := range beliefs {
		beliefs[i] = w.checks[i].pass.lately()
	}

	return beliefs
}
