package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/journal"
)

// Restore merges the newest artifact's journal into j, heals what gaps it can
// and records a new one if records may be missing. It reports whether this job
// repeats an older run. It fails only when j cannot be written.
func (a *Archive) Restore(ctx context.Context, j *journal.File, cadence config.Cadence, now time.Time) (stale bool, err error) {
	a.cadence = cadence
	name := fmt.Sprintf("run-%d-attempt-%d", a.Job.ID, a.Job.Attempt)
	record := func(state cycle.GapState, why string) error {
		if a.Job.Number == 1 && a.Job.Attempt == 1 {
			return nil // only a step of this same job can have come before
		}
		gap := journal.NewGap(name, state, now, why)
		gap.Job = a.Job
		return j.Append(gap)
	}

	var found predecessor
	rows, err := a.survey(ctx)
	if err == nil {
		found, err = a.before(ctx, rows, a.Job, time.Time{})
	}
	if err != nil {
		return a.Job.Attempt > 1, record(cycle.GapOpen, "the journal could not be restored ("+explain(err)+"); a later cycle will bring it back")
	}
	if err := j.Merge(bytes.NewReader(found.journal)); err != nil {
		return false, err
	}
	if found.lost != "" {
		if err := record(cycle.GapPermanent, found.lost); err != nil {
			return false, err
		}
	}
	for _, run := range a.runs {
		stale = stale || a.Job.Attempt > 1 && run.Number > a.Job.Number && a.ours(run)
	}
	return stale, a.heal(ctx, j, rows, now)
}

func explain(err error) string {
	switch status := github.Status(err); status {
	case 0:
		return err.Error()
	case http.StatusForbidden, http.StatusNotFound:
		return fmt.Sprintf("GitHub answered %d; the job needs the permission actions: read", status)
	default:
		return fmt.Sprint("GitHub answered ", status)
	}
}

// recentRuns is one page. More are read only to reach the newest artifact's run.
const recentRuns = 100

// survey lists the candidate artifacts and the workflow's latest runs.
func (a *Archive) survey(ctx context.Context) ([]github.Artifact, error) {
	rows, err := a.candidates(ctx)
	if err != nil {
		return nil, err
	}
	a.runs = map[int64]github.Run{}
	for run, err := range a.GitHub.Runs(ctx, path.Base(a.Workflow), a.Branch) {
		if err != nil {
			return nil, err
		}
		a.runs[run.ID] = run
		if len(a.runs) >= recentRuns && (len(rows) == 0 || run.StartedAt.Before(rows[0].CreatedAt)) {
			break
		}
	}
	return rows, nil
}

// heal settles each open gap from the artifact that its job failed to restore.
// That artifact may bring open gaps of its own.
func (a *Archive) heal(ctx context.Context, j *journal.File, rows []github.Artifact, now time.Time) error {
	tried := map[string]bool{}
	for {
		records, err := j.Records()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(records.Gaps, func(h cycle.Gap) bool { return h.State == cycle.GapOpen && !tried[h.Name] })
		if i < 0 {
			return nil
		}
		gap := records.Gaps[i]
		tried[gap.Name] = true
		found, err := a.before(ctx, rows, gap.Job, gap.At)
		if err != nil {
			continue // it stays open for the next cycle
		}
		settled := journal.NewGap(gap.Name, cycle.GapHealed, now, "the journal could not be restored at the time")
		if found.lost != "" {
			settled = journal.NewGap(gap.Name, cycle.GapPermanent, now, found.lost)
		}
		// Merged first: a gap must never be called healed without its records.
		if err := j.Merge(bytes.NewReader(found.journal)); err != nil {
			return err
		}
		if err := j.Append(settled); err != nil {
			return err
		}
	}
}

// predecessor is the journal that a job should have started from.
type predecessor struct {
	journal []byte
	// lost says why records may be missing even with that journal.
	lost string
}

// before finds the newest readable artifact that job could have restored.
// started is when an earlier job began, and zero for this one.
func (a *Archive) before(ctx context.Context, rows []github.Artifact, job cycle.Job, started time.Time) (predecessor, error) {
	var lost string
	var until time.Time
	for i, row := range rows {
		ours, err := a.trusts(ctx, row)
		if err != nil {
			return predecessor{}, err
		}
		if !ours {
			continue
		}
		opened, err := a.open(ctx, row)
		if goneForGood(err) {
			if lost = "the artifact of an earlier cycle has expired or cannot be read"; row.Expired {
				break // those before it are no younger
			}
			continue
		}
		if err != nil {
			return predecessor{}, err
		}
		// By the manifest, whose time is a runner's as started is.
		if !started.IsZero() && !opened.CreatedAt.Before(started) {
			until, lost = row.CreatedAt, ""
			continue
		}
		data, err := opened.Journal()
		if err != nil {
			return predecessor{}, err
		}
		forked, err := a.overlapping(ctx, row, rows[i+1:])
		if err != nil {
			return predecessor{}, err
		}
		if lost == "" {
			lost = a.lostBetween(rows[i:], opened.Job, job, until)
		}
		return predecessor{journal: append(forked, data...), lost: lost}, nil
	}
	if lost == "" {
		lost = "no artifact of an earlier cycle was found; it has expired or been deleted, or this watch is new"
	}
	return predecessor{lost: lost}, nil
}

// goneForGood reports whether an artifact failed to open in a way that no later try can mend.
func goneForGood(err error) bool { return errors.Is(err, github.ErrGone) || errors.Is(err, errDamaged) }

// overlapping returns the journals of the older artifacts that were stored after
// newest's run had started. With no concurrency group, it may not have seen them.
func (a *Archive) overlapping(ctx context.Context, newest github.Artifact, older []github.Artifact) (journals []byte, err error) {
	started := a.runs[newest.Run.ID].StartedAt
	for _, row := range older {
		if started.IsZero() || row.CreatedAt.Before(started) {
			break
		}
		if run, listed := a.runs[row.Run.ID]; !listed || !a.ours(run) {
			continue
		}
		opened, err := a.open(ctx, row)
		if goneForGood(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		data, err := opened.Journal()
		if err != nil {
			return nil, err
		}
		journals = append(append(journals, data...), '\n')
	}
	return journals, nil
}

const attemptGone = "the artifact of an earlier attempt at run %d is gone"

// lostBetween looks for a job that came between the maker of rows[0] and job,
// and left no artifact. A stale journal would let a clause hold for ever.
func (a *Archive) lostBetween(rows []github.Artifact, maker, job cycle.Job, until time.Time) string {
	stored, newest := rows[0].CreatedAt, maker.Number
	for _, row := range rows {
		newest = max(newest, a.runs[row.Run.ID].Number)
	}
	// An older run's first attempt is in every later journal. Any other may have been the newest.
	if (job.Attempt > 2 || job.Attempt > 1 && job.Number >= maker.Number) && (maker.ID != job.ID || maker.Attempt != job.Attempt-1) {
		return fmt.Sprintf(attemptGone, job.Number)
	}
	var lost github.Run
	for _, run := range a.runs {
		// A re-run is listed with its own start, so only its number says that it first ran in between.
		if run.Attempt > 1 && run.ID != job.ID && a.ours(run) && run.Number > newest && (run.Number < job.Number || job.Attempt > 1) {
			return fmt.Sprintf(attemptGone, run.Number)
		}
		// A run that waited its turn started before the artifact was made, so numbers count too.
		later := run.Number > newest || run.StartedAt.After(stored)
		if later && run.ID != job.ID && (until.IsZero() || run.StartedAt.Before(until)) && a.ranUnrecorded(run, stored) && run.Number > lost.Number {
			lost = run
		}
	}
	if lost.ID == 0 {
		return ""
	}
	return fmt.Sprintf("run %d ended as %s and has no artifact", lost.Number, lost.Conclusion)
}

// ranUnrecorded reports whether a run with no artifact may have held a cycle.
// One that succeeded did so only if a cycle was due, and its artifact has since been deleted.
func (a *Archive) ranUnrecorded(run github.Run, since time.Time) bool {
	switch {
	case !a.ours(run), run.Status != "completed", run.Conclusion == "skipped":
		return false
	case run.Conclusion == "success":
		return run.Event == "schedule" && a.cadence.Due(since, run.StartedAt) > 0
	}
	return true
}
