package cycle

import "math"

// Cost is what was spent. A nil field is not known.
type Cost struct {
	Calls int `json:"calls"`
	// Assumed says that Calls is the plan's figure, because a run did not report its own.
	Assumed bool `json:"assumed,omitzero"`
	// GraderCalls counts the calls to the model that grades the answers.
	GraderCalls *int     `json:"judge_calls,omitempty"`
	USD         *float64 `json:"usd,omitempty"`
	// Partial says that USD is a lower bound.
	Partial bool `json:"partial,omitzero"`
}

// TotalCost adds costs up. Money that only some of them know makes a lower bound.
func TotalCost(costs []Cost) Cost {
	var sum Cost
	for _, cost := range costs {
		sum.Calls += cost.Calls
		sum.Assumed = sum.Assumed || cost.Assumed
		sum.GraderCalls = addKnown(sum.GraderCalls, cost.GraderCalls)
		sum.USD = addKnown(sum.USD, cost.USD)
		sum.Partial = sum.Partial || cost.Partial || cost.USD == nil
	}

	if sum.USD == nil {
		sum.Partial = false
		return sum
	}

	// Unrounded, 0.0048 would be recorded as 0.0048000000000000004.
	sum.USD = new(math.Round(*sum.USD*1e9) / 1e9)

	return sum
}

// addKnown adds whichever of two numbers are known.
func addKnown[N int | float64](a, b *N) *N {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	default:
		return new(*a + *b)
	}
}
