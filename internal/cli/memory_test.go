package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// remembers checks the number of cycles in the newest journal, and the state of each gap.
func (r *repo) remembers(cycles int, gaps ...cycle.GapState) {
	r.t.Helper()
	j := r.journal()
	var states []cycle.GapState
	for _, hole := range j.Gaps {
		states = append(states, hole.State)
	}
	Equal(r.t, "cycles and gaps", fmt.Sprint(len(j.Entries), states), fmt.Sprint(cycles, gaps))
}

func TestAnExpiredArtifactMakesTheStreakUnknown(t *testing.T) {
	for name, expire := range map[string]func(*githubtest.Artifact){
		"410": func(a *githubtest.Artifact) { a.Expired = true }, "gone from the list": func(a *githubtest.Artifact) { a.Deleted = true },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.cycles(make([]string, 13)...)
			for _, a := range r.Artifacts {
				expire(a)
			}
			Contains(t, r.cycles("flaky").gives("escalate=true").summary, "streak is unknown", "expired")
			r.remembers(1, cycle.GapPermanent)
			r.cycles("", "flaky").gives("clause=known")
		})
	}
}

func TestADeletedOrDamagedNewestArtifactIsAGap(t *testing.T) {
	for name, spoil := range map[string]func(*repo){
		"deleted": func(r *repo) { r.newest().Deleted = true },
		"damaged": func(r *repo) { r.Plant(r.newest().Run, r.newest().Name, []byte("not a zip")) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.cycles("", "flaky")
			spoil(r)
			r.cycles("flaky").gives("escalate=true")
			Equal(t, "the first cycle is kept", r.journal().Entries[0].Verdict, cycle.Clean)
		})
	}
}

func TestAFailedRestoreHeals(t *testing.T) {
	r := newRepo(t)
	r.cycles("", "", "flaky")
	r.fail(`GET .*/actions/`, http.StatusInternalServerError, -1)
	Contains(t, r.cycles("flaky", "").summary, "could not be restored")
	r.remembers(1, cycle.GapOpen)
	r.Fault = nil
	r.cycles("")
	r.remembers(6, cycle.GapHealed, cycle.GapHealed)
	r.asPerson(0, "audit", "--repo", githubtest.Repository)
}

func TestFailedUploadsEndAHoldAndAreReported(t *testing.T) {
	r := newRepo(t)
	r.cycles("")
	r.fail(`CreateArtifact`, http.StatusInternalServerError, -1)
	r.cycle("flaky").exits(3).gives("clause=known")
	r.cycle("flaky").exits(3).gives("escalate=true")
	r.cycle("flaky").exits(3).gives("escalate=true")
	Contains(t, r.only("not-recorded").Title, "not being recorded")
	Equal(t, "notifications", r.notifications("not-recorded")+r.notifications("regression"), 2)

	r.Fault = nil
	r.cycles("", "")
	Equal(t, "closed", r.only("not-recorded").Closed && r.only("regression").Closed, true)
}

func TestOnlyOurOwnArtifactsAreTrusted(t *testing.T) {
	forger := newRepo(t)
	forger.cycles("", "", "", "")
	forged := forger.newest()

	r := newRepo(t)
	r.cycles("flaky", "flaky")
	fork := r.Start("operator.yml", "main", "pull_request")
	fork.Fork = true
	for _, run := range []*githubtest.Run{
		fork, r.Start("operator.yml", "main", "pull_request"), r.Start("operator.yml", "feature", "push"), r.Start("other.yml", "main", "schedule"),
	} {
		run.Conclusion = "success"
		r.Plant(run, forged.Name, forged.Zip)
	}
	r.cycles("flaky").gives("escalate=true")
	r.remembers(3)
}

func TestARerunOfAnOlderRunEndsNothing(t *testing.T) {
	r := newRepo(t)
	r.cycles("", "flaky", "flaky", "flaky")
	r.results(".", "")
	for range 2 {
		r.Rerun(r.Runs[0], true)
		Contains(t, r.step(r.Runs[0], nil).exits(0).summary, "repeats an older job")
	}
	Equal(t, "closed", r.only("regression").Closed, false)
	r.cycles("flaky").gives("escalate=true")
	r.remembers(6, cycle.GapPermanent) // the second re-run took away the first one's artifact
}

func TestARerunOfTheNewestRun(t *testing.T) {
	for allJobs, gaps := range map[bool][]cycle.GapState{false: nil, true: {cycle.GapPermanent}} {
		r := newRepo(t)
		r.cycles("", "flaky")
		r.Rerun(r.Runs[1], allJobs)
		r.step(r.Runs[1], nil).exits(0).gives(fmt.Sprint("escalate=", allJobs))
		r.remembers(3-len(gaps), gaps...)
	}
}

func TestAnUnwritableOutFolderLosesNoRecord(t *testing.T) {
	r := newRepo(t)
	r.cycles("")
	r.files[".operator/out"] = "a file where the folder should be"
	r.cycle("a").exits(3)
	r.remembers(2)
	Equal(t, "notifications", r.notifications("regression"), 1)
}

// fullDisk makes every write to the journal fail.
func fullDisk(t *testing.T) func() {
	return func() {
		Must(t, os.MkdirAll(".operator/decisions", 0o777))
		Must(t, os.Symlink("/dev/full", ".operator/decisions/support.jsonl"))
	}
}

func TestAJournalThatCannotBeWrittenHoldsNothing(t *testing.T) {
	r := newRepo(t)
	r.cycles("")
	r.inWorkspace = fullDisk(t)
	r.cycle("flaky").exits(3).gives("escalate=true")
	Equal(t, "notifications", r.notifications("not-recorded")+r.notifications("regression"), 2)
	Equal(t, "artifacts", len(r.Listed()), 1)
}

func TestEachRequestOfACycleFailsInTurn(t *testing.T) {
	// Between them, these cycles open, grow and close an issue, list a hold and take an answer.
	for name, days := range map[string][]string{"open": {"flaky", "a"}, "grow": {"a", "a b"}, "close": {"a", "", ""}, "hold": {"", "flaky"}} {
		play := func(t *testing.T, nth int, fault githubtest.Fault) (state string, requests int) {
			r := newRepo(t)
			before := r.cycles(days[:len(days)-1]...)
			for _, issue := range r.Issues {
				r.Comment(issue, "maintainer", "/wanted yes "+before.key())
			}
			if fault == githubtest.Hang {
				r.retry.Timeout = 100 * time.Millisecond
			}
			r.Fault = func(*http.Request) githubtest.Fault {
				if requests++; requests == nth {
					return fault
				}
				return githubtest.None
			}
			last := days[len(days)-1]
			r.cycle(last).exits(0)
			r.Do(func() { r.Fault, r.retry.Timeout = nil, time.Minute })
			state = fmt.Sprint(len(r.Issues), r.notifications("regression"))
			r.cycles(last)
			j := r.journal()
			return fmt.Sprint(state, len(r.Issues), r.notifications("regression"), len(j.Entries), len(j.Answers), slices.ContainsFunc(j.Gaps, func(h cycle.Gap) bool {
				return h.State != cycle.GapHealed
			})), requests
		}
		want, requests := play(t, 0, githubtest.None)
		for nth := 1; nth <= requests; nth++ {
			for _, fault := range []githubtest.Fault{http.StatusInternalServerError, http.StatusTooManyRequests, githubtest.Hang, githubtest.Lost} {
				t.Run(fmt.Sprint(name, "/request ", nth, "/fault ", fault), func(t *testing.T) {
					got, _ := play(t, nth, fault)
					Equal(t, "issues, notifications and records", got, want)
				})
			}
		}
	}
}

func TestRunsThatOverlappedAreMerged(t *testing.T) {
	r := newRepo(t)
	r.cycles("")
	r.results(".", "flaky")
	scheduled, manual := r.tomorrow(), r.Start("operator.yml", "main", "workflow_dispatch")
	r.step(scheduled, nil).exits(0)
	unseen := r.newest()
	unseen.Deleted, scheduled.Conclusion = true, ""
	r.step(manual, nil).exits(0)
	unseen.Deleted, scheduled.Conclusion = false, "success"
	r.cycles("flaky").gives("escalate=true")
	Equal(t, "cycles", len(r.journal().Entries), 4)
}

func TestWhatAGapHidIsMadeGoodWhenItHeals(t *testing.T) {
	r := newRepo(t)
	held := r.cycles("flaky")
	r.fail(`POST .*/issues$`, http.StatusInternalServerError, -1)
	owed := r.cycle("a").exits(3)
	r.Comment(r.only("holds"), "maintainer", "/wanted yes "+held.key())
	r.fail(`GET .*/actions/artifacts$`, http.StatusInternalServerError, -1)
	r.cycles("b")
	r.Fault = nil
	r.cycles("", "", "")

	issue := r.only("regression")
	Lacks(t, issue.FirstBody, "Delivered late")
	Equal(t, "notifications", r.notifications("regression"), 3)
	Contains(t, issue.Comments[0].Body, "Delivered late", owed.key())
	Equal(t, "closed", issue.Closed, true)
	Equal(t, "answers", len(r.journal().Answers), 1)
}

func TestAnEscalationOwedFromBeforeAPermanentGapIsSent(t *testing.T) {
	r := newRepo(t)
	r.cycles("")
	r.fail(`POST .*/issues$`, http.StatusInternalServerError, -1)
	owed := r.cycle("a").exits(3)
	r.tomorrow().Conclusion = "cancelled"
	r.fail(`GET .*/actions/artifacts$`, http.StatusInternalServerError, -1)
	r.cycles("b")
	r.Fault = nil
	r.cycles("b", "b")
	Equal(t, "notifications", r.notifications("regression"), 2)
	Contains(t, r.only("regression").Comments[0].Body, owed.key())
}

func TestAGapDoesNotHealOverAnArtifactThatARerunRemoved(t *testing.T) {
	r := newRepo(t)
	r.cycles("", "flaky")
	drifted := r.Runs[1]
	r.fail(`GET .*/actions/artifacts$`, http.StatusInternalServerError, -1)
	r.cycles("flaky")
	r.Fault = nil
	r.Rerun(drifted, true)
	Contains(t, r.step(drifted, nil).exits(0).summary, "earlier attempt at run 2 is gone")
}

func TestACacheThatIsNoLongerSavedEndsAHold(t *testing.T) {
	r := newRepo(t)
	r.results(".", "flaky")
	for name, text := range r.files {
		Write(t, name, text)
	}
	run := func(vars env, days time.Duration) string {
		_, log := r.operator(vars, "run", "--journal", "cached.jsonl", "--now", monday.Add(days*day).Format(time.RFC3339))
		return log
	}
	Contains(t, run(nil, 0), "cycle 1 of at most 2")
	cached := Read(t, "cached.jsonl")
	Contains(t, run(env{"CI": "true"}, 1), "cycle 2 of at most 2")
	Write(t, "cached.jsonl", cached)
	Contains(t, run(env{"CI": "true"}, 2), "This wakes somebody", "streak is unknown")
}
