package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// record is one line, decoded.
type record struct {
	id    string
	at    time.Time
	value any // *cycle.Entry, *cycle.Answer, *cycle.Receipt or *GapRecord
	// line is the line's position in the file.
	line int
}

var errIncomplete = errors.New("a required key is missing")

// decode returns the records of a line: one or, for a line of the reference's
// that has been answered, two.
func decode(line []byte) ([]record, error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	// Nearly every line is a decision, so that is tried first and costs one pass.
	e := new(cycle.Entry)
	if err := json.Unmarshal(line, e); err != nil {
		return nil, err
	}
	var r record
	var err error
	switch {
	case e.Version == 1:
		return decodeReference(line, e)
	case e.Version != cycle.JournalVersion:
		err = fmt.Errorf("journal_version %d is not one that this release reads", e.Version)
	case e.Kind == cycle.KindDecision && e.Key != "" && e.Verdict != "":
		r = record{at: e.At, value: e}
	case e.Kind == cycle.KindAnswer:
		r, err = decodeAs(line, func(a *cycle.Answer) time.Time { return a.At })
	case e.Kind == cycle.KindReceipt:
		r, err = decodeAs(line, func(r *cycle.Receipt) time.Time { return r.At })
	case e.Kind == cycle.KindGap:
		r, err = decodeAs(line, func(g *GapRecord) time.Time { return g.At })
	}
	if r.id = e.ID; err == nil && (r.id == "" || r.at.IsZero()) {
		err = errIncomplete
	}
	return []record{r}, err
}

func decodeAs[T any](line []byte, at func(*T) time.Time) (record, error) {
	value := new(T)
	err := json.Unmarshal(line, value)
	return record{at: at(value), value: value}, err
}

func decodeReference(line []byte, e *cycle.Entry) ([]record, error) {
	a := new(cycle.Answer)
	if err := json.Unmarshal(line, a); err != nil {
		return nil, err
	}
	if e.Key == "" || e.Verdict == "" || e.At.IsZero() {
		return nil, errIncomplete
	}
	e.Unknown = cycle.Unknowns{AssertionIDs: true, Cost: true, Reds: e.Verdict == cycle.Draw && len(e.Facts) == 0}
	e.Kind, e.ID = cycle.KindDecision, cycle.NewHead(cycle.KindDecision, e.Key).ID
	for _, fact := range e.Facts {
		e.Reds = append(e.Reds, cycle.Red{Check: cycle.Check{Case: fact[0], Assertion: fact[1]}, Decisive: e.Verdict.Escalates()})
	}
	records := []record{{id: e.ID, at: e.At, value: e}}
	if a.Wanted.Valid() {
		a.At = cmp.Or(a.At, e.At)
		a.Head = cycle.NewHead(cycle.KindAnswer, fmt.Sprint(e.Key, ":", a.At.UnixNano(), ":", a.Wanted))
		records = append(records, record{id: a.ID, at: a.At, value: a})
	}
	return records, nil
}

// damage stands in for a line that cannot be read. It counts as a gap.
func damage(line int, after time.Time) record {
	gap := NewGap(fmt.Sprint("line-", line), cycle.GapPermanent, after, fmt.Sprintf("line %d of the journal cannot be read", line))
	return record{id: gap.ID, at: after, value: &gap, line: line}
}

// arrange orders records by time, and by their place in the file at equal
// times, since a merge appends older records after newer ones.
func arrange(records []record) *cycle.Journal {
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Or(a.at.Compare(b.at), a.line-b.line) })
	j := &cycle.Journal{}
	holes := map[string]int{}
	for _, r := range records {
		switch v := r.value.(type) {
		case *cycle.Entry:
			j.Entries = append(j.Entries, v)
		case *cycle.Answer:
			j.Answers = append(j.Answers, *v)
		case *cycle.Receipt:
			j.Receipts = append(j.Receipts, *v)
		case *GapRecord:
			if i, met := holes[v.Name]; !met {
				holes[v.Name] = len(j.Gaps)
				j.Gaps = append(j.Gaps, cycle.Gap{Name: v.Name, At: v.At, State: v.State, Why: v.Why, Job: v.Job, Damage: strings.HasPrefix(v.Name, "line-"), After: len(j.Entries)})
			} else if hole := &j.Gaps[i]; hole.State == cycle.GapOpen {
				hole.State, hole.Why, hole.HealedAfter = v.State, v.Why, len(j.Entries)
			}
		}
	}
	return j
}

// GapRecord records that cycles before this point may be missing. A later
// record with the same Name settles an open one.
type GapRecord struct {
	cycle.Head
	Name  string         `json:"gap"`
	At    time.Time      `json:"at"`
	State cycle.GapState `json:"state"`
	Why   string         `json:"why"`
	Job   cycle.Job      `json:"job,omitzero"`
}

// NewGap returns a record of the named gap.
func NewGap(name string, state cycle.GapState, at time.Time, why string) GapRecord {
	return GapRecord{Head: cycle.NewHead(cycle.KindGap, name+":"+string(state)), Name: name, At: at, State: state, Why: why}
}
