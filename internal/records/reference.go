package records

import (
	"cmp"
	"fmt"

	"github.com/operator/operator/internal/cycle"
)

// referenceVersion is the journal_version of digline's example operator. This
// file is the only one that knows its lines.
const referenceVersion = 1

// upgradeReference turns a line of the reference's into today's records: an
// entry and, if the line has been answered, an answer.
//
// Such a line names the checks behind its verdict, and says nothing else about the runs.
func upgradeReference(line []byte, entry *cycle.Entry) ([]record, error) {
	answer, err := decodeAs[cycle.Answer](line)
	if err != nil {
		return nil, err
	}

	upgradeEntry(entry)
	decision, err := entryRecord(entry)
	if err != nil || !answer.Wanted.Valid() {
		return []record{decision}, err
	}

	answer.At = cmp.Or(answer.At, entry.At)
	answer.Head = cycle.NewHead(cycle.KindAnswer, fmt.Sprint(entry.Key, ":", answer.At.UnixNano(), ":", answer.Wanted))

	return []record{decision, {id: answer.ID, at: answer.At, value: answer}}, nil
}

func upgradeEntry(entry *cycle.Entry) {
	entry.Head = cycle.NewHead(cycle.KindDecision, entry.Key)

	for _, fact := range entry.Facts {
		entry.Reds = append(entry.Reds, cycle.Red{
			Check:    cycle.Check{Case: fact[0], Assertion: fact[1]},
			Decisive: entry.Verdict.Escalates(),
		})
	}

	entry.Unknown = cycle.Unknowns{AssertionIDs: true, Cost: true}
}
