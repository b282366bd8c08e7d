package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/cyclefile"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/records"
	"github.com/operator/operator/internal/triage"
)

// inspect audits one artifact by itself, and returns its journal too.
func inspect(l link) (Result, storedJournal) {
	result := Result{Source: l.source.Name, Watch: l.manifest.Watch, Faults: []string{}}

	opened, err := l.source.Open()
	if err != nil {
		result.addFault(err)
		return result, storedJournal{}
	}
	result.addFault(opened.Verify())

	journal, err := readJournal(l.source.Name, opened)
	result.addFault(err)

	// An answer's artifact holds the journal alone.
	holdsCycle := opened.Files[artifact.CycleFile] != "" || opened.Files[artifact.DecisionFile] != ""
	if err == nil && holdsCycle {
		result.addFault(deriveAgain(opened, journal.records, &result))
	}

	return result, journal
}

func readJournal(source string, opened *artifact.Artifact) (storedJournal, error) {
	lines, err := opened.Journal()
	if err != nil {
		return storedJournal{}, err
	}

	j, err := records.Read(bytes.NewReader(lines))

	return storedJournal{source: source, lines: lines, records: j}, err
}

// deriveAgain works out the verdict and the decision, and compares them with
// all that records them. It names the cycle in the result, and returns every difference.
func deriveAgain(opened *artifact.Artifact, all *cycle.Journal, result *Result) error {
	c, err := readCycle(opened)
	if err != nil {
		return err
	}
	result.Key = c.Key

	recorded, err := readDecision(opened)
	if err != nil {
		return fmt.Errorf("%s: %w", artifact.DecisionFile, err)
	}

	class := triage.Derive(c)
	history := all.Of(cmp.Or(c.Watch, c.Config))
	derived := policy.Decide(c, class, c.Policy, history, recorded.At).Ruling

	if outline(recorded.Ruling) != outline(derived) && mayHaveCountedOthers(all, c.Key) {
		result.addNote("the streak behind this decision cannot be checked, since the release that took it " +
			"counted other watches' cycles, or went by a clock that was wrong")
		derived = recorded.Ruling
	}

	return errors.Join(
		compareVerdict(c, class.Verdict),
		cyclefile.Corroborate(c),
		compareEvidence(c, class.Evidence, history),
		compareDecision(recorded.Ruling, derived),
		compareEntry(history, c.Key, derived),
	)
}

// mayHaveCountedOthers reports whether a cycle's streak was counted over other
// cycles than its watch's, in the journal's order. An entry with no census was
// decided from all of the file, in the order of the clock.
func mayHaveCountedOthers(all *cycle.Journal, key string) bool {
	i := all.Index(key)
	if i < 0 {
		return false
	}

	e := all.Entries[i]
	byStreak := e.Census == nil && e.Verdict.Regression() && e.Floor == ""
	byClock := func(a, b *cycle.Entry) int { return a.At.Compare(b.At) }

	return byStreak && (len(all.Watches()) > 1 || !slices.IsSortedFunc(all.Entries, byClock))
}

func readCycle(opened *artifact.Artifact) (*cycle.Cycle, error) {
	data, err := fs.ReadFile(opened.FS, artifact.CycleFile)
	if err != nil {
		return nil, err
	}

	c, err := cyclefile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", artifact.CycleFile, err)
	}

	return c, nil
}

func readDecision(opened *artifact.Artifact) (cycle.Decision, error) {
	var decision cycle.Decision
	data, err := fs.ReadFile(opened.FS, artifact.DecisionFile)
	if err == nil {
		err = jsonio.Unmarshal(data, &decision)
	}

	return decision, err
}

func compareVerdict(c *cycle.Cycle, derived cycle.Verdict) error {
	if c.Verdict == derived && c.Escalate == derived.Escalates() {
		return nil
	}

	return fmt.Errorf("%s has the verdict %s (escalate %t), but its runs give %s",
		artifact.CycleFile, c.Verdict, c.Escalate, derived)
}

func compareDecision(recorded, derived cycle.Ruling) error {
	if outline(recorded) == outline(derived) {
		return nil
	}

	return fmt.Errorf("%s has the decision (%s), but the runs, the policy and the journal give (%s)",
		artifact.DecisionFile, outline(recorded), outline(derived))
}

func compareEntry(j *cycle.Journal, key string, derived cycle.Ruling) error {
	i := j.Index(key)
	if i < 0 {
		return errors.New("the journal has no record of this cycle")
	}

	journaled := j.Entries[i].Ruling
	if outline(journaled) == outline(derived) {
		return nil
	}

	return fmt.Errorf("the journal has the decision (%s), but the runs and the policy give (%s)",
		outline(journaled), outline(derived))
}

// outline is a ruling less its wording, which may change from release to release.
func outline(r cycle.Ruling) string {
	return fmt.Sprintf("verdict %s, escalate %t, clause %s, floor %s",
		r.Verdict, r.Escalate, cmp.Or(r.Clause, "none"), cmp.Or(r.Floor, "none"))
}
