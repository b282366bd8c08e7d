package digline

import (
	"regexp"
	"strconv"

	"github.com/operator/operator/internal/cycle"
)

// runReport is the output of digline run --json.
type runReport struct {
	Key string `json:"key"`
	// Sentence says what the run planned to spend.
	Sentence string `json:"sentence"`
	Usage    *struct {
		Target usage `json:"target"`
		Grader usage `json:"judge"`
	} `json:"usage"`
	Unpriced []string `json:"unpriced"`
}

// usage is the bill of one side of a run.
type usage struct {
	Calls          int     `json:"calls"`
	SpentUSD       float64 `json:"spent_usd"`
	Partial        bool    `json:"partial"`
	EveryCallSeen  bool    `json:"every_call_seen"`
	EveryCostKnown bool    `json:"every_cost_known"`
}

// whole reports whether digline says that the bill leaves nothing out.
func (u usage) whole() bool { return !u.Partial && u.EveryCallSeen && u.EveryCostKnown }

var plannedCalls = regexp.MustCompile(`= (\d+) calls? to the target`)

// PlannedCost reads the calls from digline's sentence on what a run planned,
// which ends as in "= 8 calls to the target".
func PlannedCost(sentence string) cycle.Cost {
	match := plannedCalls.FindStringSubmatch(sentence)
	if match == nil {
		return cycle.Cost{Assumed: true}
	}

	calls, _ := strconv.Atoi(match[1]) // the pattern allows only digits

	return cycle.Cost{Calls: calls}
}

// cost takes the larger of what was planned and what was billed, because the bill leaves out calls that raised.
func (r runReport) cost() cycle.Cost {
	cost := PlannedCost(r.Sentence)
	if r.Usage == nil {
		return cost
	}

	cost.Calls = max(cost.Calls, r.Usage.Target.Calls)
	cost.GraderCalls = &r.Usage.Grader.Calls

	// "At least $0" says nothing, so the money is then left unknown.
	usd := r.Usage.Target.SpentUSD + r.Usage.Grader.SpentUSD
	whole := r.Usage.Target.whole() && r.Usage.Grader.whole() && len(r.Unpriced) == 0
	if whole || usd != 0 {
		cost.USD = &usd
		cost.Partial = !whole
	}

	return cost
}
