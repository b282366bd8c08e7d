package scenarios_test

import (
	"net/http"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestARerunOfAnOlderRunEndsNothing(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green, "flaky", "flaky", "flaky")
	oldest := r.Runs[0]

	r.results(green)
	for range 2 {
		r.Rerun(oldest, true)
		Contains(t, r.step(oldest, nil).exits(0).summary, "repeats an older job")
	}
	Equal(t, "closed", r.only("regression").Closed, false)

	r.cycles("flaky").gives("escalate=true")
	r.remembers(6, cycle.GapPermanent) // the second re-run took away the first one's artifact
}

func TestARerunOfTheNewestRun(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name    string
		allJobs bool
		output  string
		cycles  int
		gaps    []cycle.GapState
	}{
		{name: "one job", output: "escalate=false", cycles: 3},
		{
			name:    "all jobs",
			allJobs: true,
			output:  "escalate=true",
			cycles:  2,
			gaps:    []cycle.GapState{cycle.GapPermanent},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.cycles(green, "flaky")
			newest := r.Runs[1]

			r.Rerun(newest, tt.allJobs)
			r.step(newest, nil).exits(0).gives(tt.output)

			r.remembers(tt.cycles, tt.gaps...)
		})
	}
}

func TestAGapDoesNotHealOverAnArtifactThatARerunRemoved(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green, "flaky")
	drifted := r.Runs[1]

	r.fail(listArtifacts, http.StatusInternalServerError, always)
	r.cycles("flaky")

	r.mend()
	r.Rerun(drifted, true)
	Contains(t, r.step(drifted, nil).exits(0).summary, "earlier attempt at run 2 is gone")
}

func TestRunsThatOverlappedAreMerged(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles(green)

	r.results("flaky")
	scheduled := r.tomorrow()
	manual := r.Start("operator.yml", "main", "workflow_dispatch")
	r.step(scheduled, nil).exits(0)

	// The manual run sees the scheduled one still running, with no artifact yet.
	unseen := r.newest()
	unseen.Deleted = true
	scheduled.Conclusion = ""
	r.step(manual, nil).exits(0)
	unseen.Deleted = false
	scheduled.Conclusion = "success"

	r.cycles("flaky").gives("escalate=true")
	Equal(t, "cycles", len(r.journal().Entries), 4)
}
