// Package history reads a journal for what it says about the policy and the
// stopping rule: a scorecard, a backtest, and a better rule.
package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
)

// maxNoisiest is how many checks a scorecard names.
const maxNoisiest = 25

// Mistakes counts the decisions that a person disagreed with, each beside the
// number of its kind that were answered yes or no.
type Mistakes struct {
	FalseWakes    int `json:"false_wakes"`
	AnsweredWakes int `json:"answered_wakes"`
	MissedWakes   int `json:"missed_wakes"`
	AnsweredQuiet int `json:"answered_quiet"`
}

func (m *Mistakes) add(woke bool, wanted cycle.Wanted) {
	switch {
	case wanted != cycle.Yes && wanted != cycle.No:
	case woke:
		if m.AnsweredWakes++; wanted == cycle.No {
			m.FalseWakes++
		}
	default:
		if m.AnsweredQuiet++; wanted == cycle.Yes {
			m.MissedWakes++
		}
	}
}

// Scorecard is how a watch has done.
type Scorecard struct {
	Cycles    int                   `json:"cycles"`
	From      time.Time             `json:"from,omitzero"`
	To        time.Time             `json:"to,omitzero"`
	Verdicts  map[cycle.Verdict]int `json:"verdicts"`
	Judged    int                   `json:"judged"`
	Escalated int                   `json:"escalated"`
	Held      int                   `json:"held"`
	WallWakes int                   `json:"wall_wakes"`
	Mistakes
	Unsure     int `json:"unsure"`
	Unanswered int `json:"unanswered"`
	// Gaps counts those that have not healed.
	Gaps int `json:"gaps"`

	// Calls and USD are summed over the cycles that recorded them.
	Calls       int      `json:"calls"`
	CallsCycles int      `json:"calls_cycles"`
	USD         *float64 `json:"usd"`
	USDCycles   int      `json:"usd_cycles"`
	USDPartial  bool     `json:"usd_partial"`

	Clauses  []ClauseScore `json:"clauses"`
	Noisiest []CheckScore  `json:"noisiest"`
}

// ClauseScore is how one clause has done.
type ClauseScore struct {
	Name  string `json:"name"`
	Holds int    `json:"holds"`
	Mistakes
	// InForce says that the config still has the clause.
	InForce  bool   `json:"in_force"`
	Expires  string `json:"expires,omitempty"`
	Expiring bool   `json:"expiring"`
	Expired  bool   `json:"expired"`
}

// CheckScore counts the judged cycles in which a check was red, and those whose verdict rested on it.
type CheckScore struct {
	cycle.Check
	Red    int `json:"red"`
	Behind int `json:"behind_verdict"`
}

// Score sums up a journal. p is the policy in force, which may be empty.
func Score(j *cycle.Journal, p cycle.Policy, now time.Time) Scorecard {
	s := Scorecard{Cycles: len(j.Entries), Verdicts: map[cycle.Verdict]int{}, Unanswered: len(j.Unanswered())}
	if s.Cycles > 0 {
		s.From, s.To = j.Entries[0].At, j.Entries[s.Cycles-1].At
	}
	wanted := j.Wanted()
	for _, e := range j.Entries {
		s.count(e, wanted[e.Key])
	}
	for _, hole := range j.Gaps {
		s.Gaps += one(hole.State != cycle.GapHealed)
	}
	s.Clauses, s.Noisiest = scoreClauses(j, p, wanted, now), noisiest(j)
	return s
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *Scorecard) count(e *cycle.Entry, wanted cycle.Wanted) {
	s.Verdicts[e.Verdict]++
	s.Judged += one(e.Verdict.Judged())
	s.Escalated += one(e.Escalate)
	s.Held += one(e.Held())
	s.WallWakes += one(e.Wall.Wakes())
	s.Unsure += one(wanted == cycle.Unsure)
	s.add(e.Wakes(), wanted)

	s.Calls += e.Cost.Calls
	s.CallsCycles += one(!e.Unknown.Cost)
	if e.Cost.USD != nil {
		s.USD = cmp.Or(s.USD, new(0.0))
		*s.USD += *e.Cost.USD
		s.USDCycles++
		s.USDPartial = s.USDPartial || e.Cost.Partial
	}
}

func scoreClauses(j *cycle.Journal, p cycle.Policy, wanted map[string]cycle.Wanted, now time.Time) []ClauseScore {
	byName := map[string]ClauseScore{}
	for _, c := range p.Clauses {
		byName[c.Name] = ClauseScore{InForce: true, Expires: c.Expires, Expiring: policy.Expiring(c, now), Expired: policy.Expired(c, now)}
	}
	for _, e := range j.Entries {
		if e.Held() {
			score := byName[string(e.Clause)]
			score.Holds++
			score.add(e.Wakes(), wanted[e.Key])
			byName[string(e.Clause)] = score
		}
	}
	scores := []ClauseScore{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		score := byName[name]
		score.Name = name
		scores = append(scores, score)
	}
	return scores
}

// Named drops a check's id, which the reference's lines lack, so that old and new lines count together.
func Named(c cycle.Check) cycle.Check { return cycle.Check{Case: c.Case, Assertion: c.Assertion} }

func noisiest(j *cycle.Journal) []CheckScore {
	type tally struct {
		CheckScore
		last *cycle.Entry
	}
	tallies := map[cycle.Check]*tally{}
	for _, e := range j.Entries {
		for _, red := range e.Reds {
			t := tallies[Named(red.Check)]
			if t == nil {
				t = &tally{CheckScore: CheckScore{Check: Named(red.Check)}}
				tallies[t.Check] = t
			}
			if e.Verdict.Judged() && t.last != e {
				t.Red, t.Behind, t.last = t.Red+1, t.Behind+one(red.Decisive), e
			}
		}
	}
	scores := []CheckScore{}
	for _, t := range tallies {
		if t.Red > 0 {
			scores = append(scores, t.CheckScore)
		}
	}
	slices.SortFunc(scores, func(a, b CheckScore) int { return cmp.Or(b.Red-a.Red, a.Compare(b.Check)) })
	return scores[:min(len(scores), maxNoisiest)]
}
