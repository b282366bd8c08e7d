package play

import (
	"math/rand/v2"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

// Fixed is the fixed rule, which carries nothing from one cycle to the next. Its budget covers its worst case.
type Fixed struct {
	Rule     cycle.Rule
	Baseline cycle.Baseline
}

// Cycle plays one cycle in a world.
func (f Fixed) Cycle(world World, random *rand.Rand) Result {
	comparer := triage.NewComparer(f.Baseline)
	read := func(m cycle.Measurement) cycle.Reading { return *comparer.Compare(m).Reading }

	return toVerdict(triage.NewFixed(f.Rule), world, read, random)
}
