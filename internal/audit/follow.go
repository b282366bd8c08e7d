package audit

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/records"
)

// storedJournal is an artifact's journal, as bytes and as records.
type storedJournal struct {
	source  string
	lines   []byte
	records *cycle.Journal
}

// follows checks that a journal contains the one before it. One that does not
// is excused, with a note, if it records a gap that the one before did not have.
func follows(previous, current storedJournal) (note string, err error) {
	lacking, err := records.Lacks(bytes.NewReader(current.lines), bytes.NewReader(previous.lines))
	if err != nil || len(lacking) == 0 {
		return "", err
	}

	count := display.Count(bytes.Count(lacking, []byte("\n")), "record")
	text := fmt.Sprintf("the journal lacks %s that %s has", count, previous.source)
	if gap, found := newGap(previous.records, current.records); found {
		return text + ", and records a gap: " + gap.Why, nil
	}

	return "", fmt.Errorf("%s, starting with %q, and no gap says so", text, firstID(lacking))
}

// newGap finds a gap that only the current journal has recorded. A damaged
// line counts as a gap elsewhere, but nobody recorded it, so it excuses nothing.
func newGap(previous, current *cycle.Journal) (cycle.Gap, bool) {
	for _, gap := range current.Unhealed() {
		known := slices.ContainsFunc(previous.Gaps, func(old cycle.Gap) bool { return old.Name == gap.Name })
		if !known && !gap.Damage {
			return gap, true
		}
	}

	return cycle.Gap{}, false
}

func firstID(lines []byte) string {
	first, _, _ := bytes.Cut(lines, []byte("\n"))

	var head cycle.Head
	_ = jsonio.Unmarshal(first, &head) // a damaged line has no id

	return head.ID
}
