package cli_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first year of faults")
	seeds     = flag.Uint64("seeds", 2, "how many years of faults to play")
)

func TestYearOfFaults(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			y := &year{repo: newRepo(t), random: rand.New(rand.NewPCG(seed, 0)), limit: 2, archived: map[string]int{}}
			for y.day = 1; y.day <= 365 && !t.Failed(); y.day++ {
				y.play()
			}
			if y.holds == 0 || y.failures == 0 || y.wakes == 0 {
				t.Errorf("the year tested too little: %d holds, %d failed jobs, %d wakes", y.holds, y.failures, y.wakes)
			}
		})
	}
}

// year is daily cycles in bad luck, and what really happened in them.
type year struct {
	*repo
	random *rand.Rand
	day    int
	// state is what the suite says today, and limit the clause's max_cycles.
	state string
	limit int
	// streak counts the judged cycles in a row in which the clause's case drifted, recorded or not.
	streak int
	// archived maps each record that has reached an artifact to the day when it first did.
	archived map[string]int
	// owed has the keys of the recorded escalations whose job failed.
	owed                   []string
	holds, failures, wakes int
}

func (y *year) chance(percent int) bool { return y.random.IntN(100) < percent }

func (y *year) play() {
	y.meddle()
	run := y.tomorrow()
	y.job(run, false)
	if y.chance(4) {
		older := y.Runs[max(len(y.Runs)-1-y.random.IntN(3), 0)]
		y.Rerun(older, y.chance(50))
		y.job(older, older != run)
	}
}

// meddle is what people and time do between cycles.
func (y *year) meddle() {
	if y.chance(25) {
		states := []string{"", "", "", "flaky|", "flaky", "flaky", "flaky", "a", "flaky a", "a b c", "b!", "*!"}
		y.state = states[y.random.IntN(len(states))]
		y.results(".", y.state)
	}
	if y.chance(4) {
		y.limit = 1 + y.random.IntN(4)
		y.files["operator.toml"] = baseConfig + strings.NewReplacer("= 2", fmt.Sprint("= ", y.limit), "known", fmt.Sprint("known-", y.day)).Replace(holdFlaky)
	}
	purge := y.chance(1)
	y.Artifacts = slices.DeleteFunc(y.Artifacts, func(a *githubtest.Artifact) bool { return purge || y.Now.Sub(a.Created) > 14*day })
	for _, issue := range y.Issues {
		issue.Closed = issue.Closed || y.chance(4)
	}
	y.Exchanges = nil
}

// curse picks the bad luck of one job.
func (y *year) curse() (lift func()) {
	ctx, cancel := context.WithCancel(y.t.Context())
	y.ctx = ctx
	// Requests come from goroutines, so they draw from a stream of their own.
	random := rand.New(rand.NewPCG(y.random.Uint64(), 1))
	faults := []githubtest.Fault{http.StatusInternalServerError, http.StatusTooManyRequests, githubtest.Lost}
	switch luck := y.random.IntN(100); {
	case luck < 20:
		rate := []int{5, 30, 70}[luck%3]
		y.Fault = func(*http.Request) githubtest.Fault {
			if random.IntN(100) < rate {
				return faults[random.IntN(len(faults))]
			}
			return githubtest.None
		}
	case luck < 30:
		y.fail([]string{`/issues`, `POST .*/issues`, `/actions/`, `/blob/`, `CreateArtifact`, `FinalizeArtifact`}[random.IntN(6)], faults[luck%3], -1)
	case luck < 35: // killed: from some request on, nothing more gets out
		left := random.IntN(18)
		y.Fault = func(*http.Request) githubtest.Fault {
			if left--; left >= 0 {
				return githubtest.None
			}
			cancel()
			return http.StatusServiceUnavailable
		}
	case luck < 37:
		y.inWorkspace = fullDisk(y.t)
	}
	return func() {
		cancel()
		y.Do(func() { y.Fault, y.inWorkspace = nil, nil })
	}
}

func (y *year) job(run *githubtest.Run, stale bool) {
	lift := y.curse()
	j := y.step(run, nil)
	lift()
	defer os.RemoveAll(filepath.Dir(j.workspace))
	complain := func(format string, args ...any) {
		y.t.Errorf("day %d: %s\n%s\n%s", y.day, fmt.Sprintf(format, args...), j.log, j.summary)
	}

	var journal *cycle.Journal
	if listed := y.Listed(); len(listed) > 0 && y.newest().Run == run && y.newest().Attempt == run.Attempt {
		journal = y.journal()
		if lost := y.lost(journal); lost != "" {
			complain("%s is lost, and no gap says so", lost)
		}
	} else if j.code == 0 {
		complain("the job succeeded with no artifact")
	}

	switch verdict := cycle.Verdict(j.outputs["verdict"]); {
	case verdict.Regression() && strings.Contains(y.state, "flaky"):
		y.streak++
	case verdict.Judged() && !stale && !strings.Contains(y.state, "flaky"):
		y.streak = 0
	}
	if j.outputs["clause"] != "" {
		if y.holds++; y.streak > y.limit {
			complain("held on cycle %d in a row, past max_cycles = %d", y.streak, y.limit)
		}
	}
	for _, kind := range append(slices.Clone(cycle.IncidentKinds), "holds") {
		if n := len(y.open(string(kind))); n > 1 {
			complain("%d %s issues are open", n, kind)
		}
	}
	if undelivered := y.undelivered(j, journal); undelivered != "" {
		complain("the job succeeded, and the escalation of %s has not been delivered", undelivered)
	}
}

func (y *year) open(kind string) []*githubtest.Issue {
	return slices.DeleteFunc(y.issues(kind), func(issue *githubtest.Issue) bool { return issue.Closed })
}

// lost returns a record that was once in an artifact, if this journal lacks it and has no gap since.
func (y *year) lost(j *cycle.Journal) string {
	has := map[string]bool{}
	for _, e := range j.Entries {
		has[e.ID] = true
	}
	for _, r := range j.Receipts {
		has[r.ID] = true
	}
	lastGap := 0
	for _, hole := range j.Gaps {
		if hole.State != cycle.GapHealed {
			lastGap = max(lastGap, 1+int(hole.At.Sub(monday)/day))
		}
	}
	for id, since := range y.archived {
		if !has[id] && lastGap < since {
			return id
		}
	}
	for id := range has {
		if y.archived[id] == 0 {
			y.archived[id] = y.day
		}
	}
	return ""
}

// undelivered returns an escalation that a job which succeeded should have put on an issue.
func (y *year) undelivered(j job, journal *cycle.Journal) string {
	woke := j.outputs["escalate"] == "true"
	if j.code != 0 {
		if y.failures++; woke && journal != nil {
			y.owed = append(y.owed, j.key())
		}
		return ""
	}
	if woke {
		y.wakes++
		if !slices.ContainsFunc(y.Issues, func(issue *githubtest.Issue) bool { return !issue.Closed && strings.Contains(issue.Body, j.key()) }) {
			return j.key()
		}
	}
	for _, key := range y.owed {
		i := journal.Index(key)
		if i < 0 {
			continue // behind a gap
		}
		kind := cycle.IncidentSystemError
		if journal.Entries[i].Verdict.Regression() {
			kind = cycle.IncidentRegression
		}
		if !slices.ContainsFunc(y.issues(string(kind)), func(issue *githubtest.Issue) bool { return !issue.Updated.Before(journal.Entries[i].At) }) {
			return key
		}
	}
	y.owed = slices.DeleteFunc(y.owed, func(key string) bool { return journal.Index(key) >= 0 })
	return ""
}
