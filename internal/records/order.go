package records

import (
	"cmp"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// journal puts the records in order: by time, and by their place in the file
// at equal times, since a merge appends older records after newer ones.
func (c *contents) journal() *cycle.Journal {
	slices.SortStableFunc(c.records, func(a, b record) int {
		return cmp.Or(a.at.Compare(b.at), a.line-b.line)
	})

	j := &cycle.Journal{}
	gaps := gapPlaces{}
	for _, r := range c.records {
		switch value := r.value.(type) {
		case *cycle.Entry:
			j.Entries = append(j.Entries, value)
		case *cycle.Answer:
			j.Answers = append(j.Answers, *value)
		case *cycle.Receipt:
			j.Receipts = append(j.Receipts, *value)
		case *gapRecord:
			gaps.apply(j, value)
		}
	}

	return j
}

// gapPlaces gives each gap's position in a journal's Gaps, by its name.
type gapPlaces map[string]int

// apply adds a new gap after the journal's last entry, or settles an open one.
func (places gapPlaces) apply(j *cycle.Journal, r *gapRecord) {
	i, known := places[r.Name]
	if !known {
		places[r.Name] = len(j.Gaps)
		j.Gaps = append(j.Gaps, r.gapAfter(len(j.Entries)))

		return
	}

	if gap := &j.Gaps[i]; gap.State == cycle.GapOpen {
		gap.State = r.State
		gap.Why = r.Why
		gap.HealedAfter = len(j.Entries)
	}
}
