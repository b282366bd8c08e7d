package scenarios_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestMatrixLegsNeverMeet(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.files["uv.lock"] = "version = 1\n"

	// The last two differ only in what an artifact's name may not hold.
	legs := []struct {
		dir, runs string
		facts     []cycle.Pair
	}{
		{dir: "search", runs: green},
		{dir: "chat/v2", runs: "a", facts: []cycle.Pair{{"a", "rubric"}}},
		{dir: "chat-v2", runs: "b", facts: []cycle.Pair{{"b", "rubric"}}},
	}
	for range 3 {
		run := r.tomorrow()
		for _, leg := range legs {
			r.addSuite(leg.dir)
			r.resultsIn(leg.dir, leg.runs)
			r.step(run, env{"INPUT_CONFIG": leg.dir + "/operator.toml"}).exits(0)
		}
	}

	for _, leg := range legs {
		j := r.journalOf(r.newestOf(leg.dir + "/operator.toml"))
		Equal(t, leg.dir+"'s cycles", len(j.Entries), 3)
		Equal(t, leg.dir+"'s gaps", len(j.Gaps), 0)
		for _, e := range j.Entries {
			Same(t, leg.dir+"'s facts", e.Facts, leg.facts)
		}
	}
	Equal(t, "issues", len(r.Issues), 2)
	Equal(t, "notifications", r.notifications("regression"), 2)
}

// newestOf returns the last artifact of one watch.
func (r *repo) newestOf(watch string) *githubtest.Artifact {
	r.t.Helper()

	var newest *githubtest.Artifact
	for _, a := range r.Listed() {
		if a.Name == artifact.Name(watch) {
			newest = a
		}
	}
	if newest == nil {
		r.t.Fatalf("%s has no artifact", watch)
	}

	return newest
}

func TestTwoStepsOfTheVeryFirstRunShareAJournal(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	run := r.tomorrow()
	r.step(run, nil).exits(0)
	r.step(run, nil).exits(0)

	r.remembers(2)
	r.audit().exits(0)
}

func TestTwoWatchesOfOneSuiteInOneJob(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	var prod job
	for range 3 {
		run := r.tomorrow()
		r.results(green)
		r.inWorkspace = nil
		staging := r.step(run, env{"INPUT_NAME": "staging"}).exits(0)

		// The steps of one job share a disk.
		left := os.DirFS(filepath.Join(staging.workspace, ".operator"))
		r.inWorkspace = func(workspace string) { Must(t, os.CopyFS(filepath.Join(workspace, ".operator"), left)) }
		r.results("flaky")
		prod = r.step(run, env{"INPUT_NAME": "prod"}).exits(0)
	}

	prod.gives("escalate=true")
	Contains(t, prod.summary, prod.key()+" yes` as the action's `answer` input")
	Equal(t, "prod's cycles", len(r.journal().Entries), 3)
}
