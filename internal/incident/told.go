package incident

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// announcements returns the findings that an incident's receipts announced, by
// the position of the first entry that can say something more about them.
func announcements(kind cycle.IncidentKind, receipts []cycle.Receipt, j *cycle.Journal) map[int][]followed {
	if len(receipts) == 0 {
		return nil
	}

	positions := positionsOf(receipts, j)
	announced := map[int][]followed{}
	for _, receipt := range receipts {
		// If the cycle's own entry is lost, its findings are known only by name.
		from := receipt.After
		about := &cycle.Entry{}
		if i, found := positions[receipt.Key]; found {
			from = i + 1
			about = j.Entries[i]
		}

		if findings := announcedBy(receipt, kind, about); len(findings) > 0 {
			announced[from] = append(announced[from], findings...)
		}
	}

	return announced
}

// positionsOf finds the entries that the receipts are about, by their keys.
func positionsOf(receipts []cycle.Receipt, j *cycle.Journal) map[string]int {
	wanted := map[string]bool{}
	for _, receipt := range receipts {
		wanted[receipt.Key] = true
	}

	positions := map[string]int{}
	for i, e := range j.Entries {
		if wanted[e.Key] {
			positions[e.Key] = i
		}
	}

	return positions
}

// announcedBy returns a receipt's findings, with all that the cycle which it is about knew of them.
func announcedBy(receipt cycle.Receipt, kind cycle.IncidentKind, about *cycle.Entry) []followed {
	if len(receipt.Announced) == 0 {
		return nil
	}

	known := map[string]finding{}
	for _, f := range findingsOf(kind, about) {
		known[f.name] = f
	}

	var announced []followed
	for _, name := range receipt.Announced {
		f, found := known[canonical(name)]
		if !found {
			f = finding{name: canonical(name), size: 1}
		}
		if f.name != "" {
			told := followed{finding: f, baselineKey: about.BaselineKey, toldAfter: receipt.After}
			announced = append(announced, told)
		}
	}

	return announced
}

// owedCycles returns the positions of the cycles whose escalation was meant for
// the sink and has no receipt. A gap or an overlapping job may have hidden one for a long time.
func owedCycles(q Question) map[int]bool {
	settled := map[string]bool{}
	for _, receipt := range Receipts(q.Journal, q.Sink, q.Kind) {
		settled[receipt.Key] = true
		for _, key := range receipt.Covers {
			settled[key] = true
		}
	}

	owed := map[int]bool{}
	for i, e := range q.Journal.Entries {
		taken := q.State.Only == nil || q.State.Only(e)
		if escalates(q.Kind, e) && !settled[e.Key] && slices.Contains(e.Sinks, q.Sink) && taken {
			owed[i] = true
		}
	}

	return owed
}
