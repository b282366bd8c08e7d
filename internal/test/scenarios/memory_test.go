package scenarios_test

import (
	"net/http"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestAnExpiredArtifactMakesTheStreakUnknown(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name   string
		expire func(*githubtest.Artifact)
	}{
		{name: "410", expire: func(a *githubtest.Artifact) { a.Expired = true }},
		{name: "gone from the list", expire: func(a *githubtest.Artifact) { a.Deleted = true }},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.cycles(daysOf(green, 13)...)
			for _, a := range r.Artifacts {
				tt.expire(a)
			}

			j := r.cycles("flaky").gives("escalate=true")
			Contains(t, j.summary, "streak is unknown", "expired")
			r.remembers(1, cycle.GapPermanent)

			r.cycles(green, "flaky").gives("clause=known")
		})
	}
}

func TestADeletedOrDamagedNewestArtifactIsAGap(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name  string
		spoil func(*repo)
	}{
		{name: "deleted", spoil: func(r *repo) { r.newest().Deleted = true }},
		{name: "damaged", spoil: func(r *repo) { r.Plant(r.newest().Run, r.newest().Name, []byte("not a zip")) }},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.cycles(green, "flaky")

			tt.spoil(r)
			r.cycles("flaky").gives("escalate=true")

			Equal(t, "the first cycle is kept", r.journal().Entries[0].Verdict, cycle.Clean)
		})
	}
}

func TestAFailedRestoreHeals(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green, green, "flaky")

	r.fail(`GET .*/actions/`, http.StatusInternalServerError, always)
	Contains(t, r.cycles("flaky", green).summary, "could not be restored")
	r.remembers(1, cycle.GapOpen)

	r.mend()
	r.cycles(green)
	r.remembers(6, cycle.GapHealed, cycle.GapHealed)
	r.audit().exits(0)
}

func TestFailedUploadsEndAHoldAndAreReported(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green)

	r.fail(`CreateArtifact`, http.StatusInternalServerError, always)
	r.cycle("flaky").exits(3).gives("clause=known")
	r.cycle("flaky").exits(3).gives("escalate=true")
	r.cycle("flaky").exits(3).gives("escalate=true")
	Contains(t, r.only("not-recorded").Title, "not being recorded")
	Equal(t, "notifications of the uploads", r.notifications("not-recorded"), 1)
	Equal(t, "notifications of the drift", r.notifications("regression"), 1)

	r.mend()
	r.cycles(green, green)
	Equal(t, "the uploads' issue is closed", r.only("not-recorded").Closed, true)
	Equal(t, "the drift's issue is closed", r.only("regression").Closed, true)
}

func TestOnlyOurOwnArtifactsAreTrusted(t *testing.T) {
	t.Parallel()
	forger := newRepo(t)
	forger.cycles(daysOf(green, 4)...)
	forged := forger.newest()

	r := newRepo(t)
	r.cycles("flaky", "flaky")
	fork := r.Start("operator.yml", "main", "pull_request")
	fork.Fork = true
	for _, run := range []*githubtest.Run{
		fork,
		r.Start("operator.yml", "main", "pull_request"),
		r.Start("operator.yml", "feature", "push"),
		r.Start("other.yml", "main", "schedule"),
	} {
		run.Conclusion = "success"
		r.Plant(run, forged.Name, forged.Zip)
	}

	r.cycles("flaky").gives("escalate=true")
	r.remembers(3)
}

func TestAnUnwritableOutFolderLosesNoRecord(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green)

	r.files[".operator/out"] = "a file where the folder should be"
	r.cycle("a").exits(3)

	r.remembers(2)
	Equal(t, "notifications", r.notifications("regression"), 1)
}

func TestAJournalThatCannotBeWrittenHoldsNothing(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green)

	r.inWorkspace = r.fillDisk
	r.cycle("flaky").exits(3).gives("escalate=true")

	Equal(t, "notifications of the journal", r.notifications("not-recorded"), 1)
	Equal(t, "notifications of the drift", r.notifications("regression"), 1)
	Equal(t, "artifacts", len(r.Listed()), 1)
}

func TestWhatAGapHidIsMadeGoodWhenItHeals(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	held := r.cycles("flaky")

	r.fail(openIssue, http.StatusInternalServerError, always)
	owed := r.cycle("a").exits(3)
	r.Comment(r.only("holds"), "maintainer", "/wanted yes "+held.key())

	r.fail(listArtifacts, http.StatusInternalServerError, always)
	r.cycles("b")

	r.mend()
	r.cycles(green, green, green)

	issue := r.only("regression")
	Lacks(t, issue.FirstBody, "Delivered late")
	Equal(t, "notifications", r.notifications("regression"), 3)
	Contains(t, issue.Comments[0].Body, "Delivered late", owed.key())
	Equal(t, "closed", issue.Closed, true)
	Equal(t, "answers", len(r.journal().Answers), 1)
}

func TestAnEscalationOwedFromBeforeAPermanentGapIsSent(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green)

	r.fail(openIssue, http.StatusInternalServerError, always)
	owed := r.cycle("a").exits(3)
	r.tomorrow().Conclusion = "cancelled"

	r.fail(listArtifacts, http.StatusInternalServerError, always)
	r.cycles("b")

	r.mend()
	r.cycles("b", "b")
	Equal(t, "notifications", r.notifications("regression"), 2)
	Contains(t, r.only("regression").Comments[0].Body, owed.key())
}
