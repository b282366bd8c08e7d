package cycle

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Journal is a watch's records, each kind oldest first.
type Journal struct {
	Entries  []*Entry
	Answers  []Answer
	Receipts []Receipt
	Holes    []Hole
}

// Hole is a gap in its place among the entries, as it stands now.
type Hole struct {
	Gap
	// After is the number of entries that come before it.
	After int
	// HealedAfter is the number of entries that had been decided when it healed.
	HealedAfter int
}

// Hides reports whether the hole was there when entry i was decided.
func (h Hole) Hides(i int) bool { return h.After <= i && (h.State != GapHealed || i < h.HealedAfter) }

// Index returns the position of the entry with the given key, or -1.
func (j *Journal) Index(key string) int {
	return slices.IndexFunc(j.Entries, func(e *Entry) bool { return e.Key == key })
}

// Until returns the number of entries decided no later than t.
func (j *Journal) Until(t time.Time) int {
	n := len(j.Entries)
	for n > 0 && j.Entries[n-1].At.After(t) {
		n--
	}
	return n
}

// Find returns the one entry whose key is, or starts with, prefix.
func (j *Journal) Find(prefix string) (*Entry, error) {
	var found []*Entry
	for _, e := range j.Entries {
		if strings.EqualFold(e.Key, prefix) {
			return e, nil
		}
		if len(e.Key) > len(prefix) && strings.EqualFold(e.Key[:len(prefix)], prefix) {
			found = append(found, e)
		}
	}
	switch {
	case len(found) == 0 || prefix == "":
		return nil, fmt.Errorf("no cycle has a key that starts with %q; each alert gives its key", prefix)
	case len(found) > 1:
		return nil, fmt.Errorf("%d cycles have a key that starts with %q, such as %q and %q; give more of it",
			len(found), prefix, found[0].Key, found[1].Key)
	}
	return found[0], nil
}

// Wanted returns the latest answer for each cycle that has one.
func (j *Journal) Wanted() map[string]Wanted {
	wanted := make(map[string]Wanted, len(j.Answers))
	for _, a := range j.Answers {
		wanted[a.Key] = a.Wanted
	}
	return wanted
}

// Unanswered returns the holds and escalations that nobody has labelled.
func (j *Journal) Unanswered() []*Entry {
	wanted := j.Wanted()
	var open []*Entry
	for _, e := range j.Entries {
		if (e.VerdictEscalates || e.Escalate) && wanted[e.Key] == "" {
			open = append(open, e)
		}
	}
	return open
}
