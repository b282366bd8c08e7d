package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/inbox"
	"github.com/operator/operator/internal/journal"
	"github.com/operator/operator/internal/policy"
)

// memory is the journal as a cycle finds it.
type memory struct {
	file *journal.File
	// err says that the file may lack records with no gap to say so. It must then not be archived.
	err       error
	stale     bool
	answersAt time.Time
	notes     []string
}

// remember opens the journal, restores it and takes the answers left on issues, which may be nil.
func (o *Operator) remember(ctx context.Context, tenant string, answers *inbox.Inbox, now time.Time) (m memory) {
	if m.file, m.err = journal.Open(cmp.Or(o.Journal, o.JournalPath(tenant))); m.err != nil {
		return m
	}
	if o.Archive != nil {
		m.stale, m.err = o.Archive.Restore(ctx, m.file, o.Cadence, now)
	}
	if m.err = errors.Join(m.err, o.noteGaps(m.file, now), o.takeInUnfiled(m.file)); m.err != nil || answers == nil {
		return m
	}
	j, err := m.file.Records()
	if err == nil {
		err = answers.Collect(ctx, j, m.file.Append)
	}
	if err != nil {
		o.logf("reading the answers on issues: %v", err)
		m.notes = append(m.notes, "The answers left on issues could not be read this time. The next cycle will take them.")
	} else if j, err := m.file.Records(); err == nil && !slices.ContainsFunc(j.Gaps, func(h cycle.Gap) bool { return h.State == cycle.GapOpen }) {
		// An answer about a cycle behind an open gap can be taken only once that has healed.
		m.answersAt = now
	}
	return m
}

// noteGaps records what is known to be missing where there is no archive to tell.
func (o *Operator) noteGaps(file *journal.File, now time.Time) error {
	return file.Update(func(j *cycle.Journal) []cycle.Record {
		var why string
		switch {
		case o.StreakUnknown:
			why = "the operator was told, with --streak-unknown, that earlier cycles are missing"
		case o.Job.CI && o.Archive == nil && len(j.Entries) == 0:
			why = "this CI job started with no journal; keep it between jobs, in a cache or an artifact"
		default:
			return nil
		}
		return []cycle.Record{journal.NewGap(newKey(now), cycle.GapPermanent, now, why)}
	})
}

// doubtStale records a gap when a CI job's journal lacks a cycle that was due.
// A cache that is no longer saved would otherwise let a clause hold for ever.
func (o *Operator) doubtStale(m memory, now time.Time) memory {
	if m.err != nil || !o.Job.CI || o.Archive != nil {
		return m
	}
	m.err = m.file.Update(func(j *cycle.Journal) []cycle.Record {
		if len(j.Entries) == 0 || o.Cadence.Missed(j.Entries[len(j.Entries)-1].At, now) == 0 {
			return nil
		}
		return []cycle.Record{journal.NewGap(newKey(now), cycle.GapPermanent, now, "this CI job's journal lacks a cycle that was due, so it may be an old copy")}
	})
	return m
}

func (o *Operator) takeInUnfiled(file *journal.File) error {
	if o.Journal != "" || file.Path == o.unfiled() {
		return nil
	}
	unfiled, err := os.Open(o.unfiled())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unfiled.Close()
	return file.Merge(unfiled)
}

// decided is a cycle's decision, and the journal that now holds it.
type decided struct {
	decision cycle.Decision
	entry    *cycle.Entry
	journal  *cycle.Journal
	// earlier is the cycle's entry if it had been decided before. That one stands.
	earlier *cycle.Entry
}

// decide rules on a cycle and journals it, under one lock. annotate may add to the entry.
// If the journal fails, it still returns a decision, taken as if the past were unknown.
func (o *Operator) decide(m memory, c *cycle.Cycle, class cycle.Classification, at func(earlier *cycle.Entry) time.Time, annotate func(*cycle.Entry)) (d decided, err error) {
	rule := func(j *cycle.Journal) []cycle.Record {
		if i := j.Index(c.Key); i >= 0 {
			d.earlier = j.Entries[i]
		}
		d.decision = policy.Decide(c, class, o.Policy, j, at(d.earlier))
		if before := j.Until(d.decision.At.Add(-time.Nanosecond)); before > 0 {
			d.decision.Missed = o.Cadence.Missed(j.Entries[before-1].At, cmp.Or(c.StartedAt, d.decision.At))
		}
		d.entry, d.journal = cycle.NewEntry(c, class, d.decision), j
		annotate(d.entry)
		return []cycle.Record{d.entry}
	}
	if err = m.err; err == nil {
		err = m.file.Update(rule)
	}
	if err == nil {
		var recorded *cycle.Journal
		if recorded, err = m.file.Records(); err == nil {
			d.journal = recorded
			return d, nil
		}
	}
	// With no record of this hold, the next cycle would count the streak short.
	known := cmp.Or(d.journal, &cycle.Journal{})
	known.Gaps = append(known.Gaps, cycle.Gap{State: cycle.GapPermanent, Why: "the journal cannot be read or written", After: known.Until(at(nil))})
	rule(known)
	known.Entries = append(known.Entries, d.entry)
	return d, fmt.Errorf("recording the decision: %w", err)
}
