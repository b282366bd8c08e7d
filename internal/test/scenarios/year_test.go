package scenarios_test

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
	t.Parallel()

	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			y := &year{
				repo:     newRepo(t),
				random:   rand.New(rand.NewPCG(seed, 0)),
				limit:    2,
				archived: map[string]int{},
			}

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
	owed []string

	holds, failures, wakes int
}

// What the suite may do on a day, and what may go wrong with a request.
var (
	yearStates = []string{
		green, green, green, "flaky|", "flaky", "flaky", "flaky", "a", "flaky a", "a b c", "b!", outage,
	}
	yearFaults   = []githubtest.Fault{http.StatusInternalServerError, http.StatusTooManyRequests, githubtest.Lost}
	yearServices = []string{`/issues`, `POST .*/issues`, `/actions/`, `/blob/`, `CreateArtifact`, `FinalizeArtifact`}
)

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (y *year) chance(percent int) bool { return y.random.IntN(100) < percent }

// play plays one day: its scheduled run, and now and then a re-run of a recent one.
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
		y.state = pick(y.random, yearStates)
		y.results(y.state)
	}

	if y.chance(4) {
		y.limit = 1 + y.random.IntN(4)
		y.files["operator.toml"] = baseConfig + holdFlakyFor(y.limit)
		y.edit("operator.toml", "known", fmt.Sprint("known-", y.day))
	}

	purge := y.chance(1)
	y.Artifacts = slices.DeleteFunc(y.Artifacts, func(a *githubtest.Artifact) bool {
		return purge || y.Now.Sub(a.Created) > 14*day
	})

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
	luck := y.random.IntN(100)
	switch {
	case luck < 20:
		y.failAtRandom(random, []int{5, 30, 70}[luck%3])
	case luck < 30:
		y.fail(pick(random, yearServices), yearFaults[luck%3], always)
	case luck < 35:
		y.killAfter(random.IntN(18), cancel)
	case luck < 37:
		y.inWorkspace = y.fillDisk
	}

	return func() {
		cancel()
		y.mend()
		y.inWorkspace = nil
	}
}

func (y *year) failAtRandom(random *rand.Rand, percent int) {
	y.failWith(func(*http.Request) githubtest.Fault {
		if random.IntN(100) < percent {
			return pick(random, yearFaults)
		}

		return githubtest.None
	})
}

// killAfter lets some requests through. The next one kills the job, and nothing more gets out.
func (y *year) killAfter(requests int, kill func()) {
	y.failWith(func(*http.Request) githubtest.Fault {
		if requests > 0 {
			requests--

			return githubtest.None
		}
		kill()

		return http.StatusServiceUnavailable
	})
}

// job plays one job in bad luck, and checks every promise. A stale job repeats a run that is not the newest.
func (y *year) job(run *githubtest.Run, stale bool) {
	lift := y.curse()
	j := y.step(run, nil)
	lift()
	defer os.RemoveAll(filepath.Dir(j.workspace))

	journal := y.uploadedBy(run)
	y.checkRecords(j, journal)
	y.checkHold(j, stale)
	y.checkOpenIssues(j)
	y.checkDelivery(j, journal)
}

func (y *year) complain(j job, format string, args ...any) {
	y.t.Errorf("day %d: %s\n%s\n%s", y.day, fmt.Sprintf(format, args...), j.log, j.summary)
}

// uploadedBy returns the journal that a run's latest attempt uploaded, or nil.
func (y *year) uploadedBy(run *githubtest.Run) *cycle.Journal {
	if len(y.Listed()) == 0 {
		return nil
	}

	newest := y.newest()
	if newest.Run != run || newest.Attempt != run.Attempt {
		return nil
	}

	return y.journalOf(newest)
}

// checkRecords checks that each record that was once in an artifact is in this journal, or has a gap after it.
func (y *year) checkRecords(j job, journal *cycle.Journal) {
	if journal == nil {
		if j.code == 0 {
			y.complain(j, "the job succeeded with no artifact")
		}

		return
	}

	has := recordIDs(journal)
	lastGap := dayOfLastGap(journal)
	for id, since := range y.archived {
		if !has[id] && lastGap < since {
			y.complain(j, "%s is lost, and no gap says so", id)

			return
		}
	}

	for id := range has {
		if y.archived[id] == 0 {
			y.archived[id] = y.day
		}
	}
}

func recordIDs(journal *cycle.Journal) map[string]bool {
	ids := map[string]bool{}
	for _, entry := range journal.Entries {
		ids[entry.ID] = true
	}
	for _, receipt := range journal.Receipts {
		ids[receipt.ID] = true
	}

	return ids
}

// dayOfLastGap returns the day of the last gap that has not healed, or 0.
func dayOfLastGap(journal *cycle.Journal) int {
	last := 0
	for _, gap := range journal.Unhealed() {
		last = max(last, 1+int(gap.At.Sub(monday)/day))
	}

	return last
}

// checkHold checks that no hold outlasts its clause's limit.
func (y *year) checkHold(j job, stale bool) {
	verdict := cycle.Verdict(j.outputs["verdict"])
	flaky := strings.Contains(y.state, "flaky")
	switch {
	case verdict.Regression() && flaky:
		y.streak++
	case verdict.Judged() && !stale && !flaky:
		y.streak = 0
	}

	if j.outputs["clause"] == "" {
		return
	}

	y.holds++
	if y.streak > y.limit {
		y.complain(j, "held on cycle %d in a row, past max_cycles = %d", y.streak, y.limit)
	}
}

// checkOpenIssues checks that at most one issue of each kind is open.
func (y *year) checkOpenIssues(j job) {
	for _, kind := range append(slices.Clone(cycle.IncidentKinds), "holds") {
		open := slices.DeleteFunc(y.issues(string(kind)), func(issue *githubtest.Issue) bool { return issue.Closed })
		if len(open) > 1 {
			y.complain(j, "%d %s issues are open", len(open), kind)
		}
	}
}

// checkDelivery checks that a job which succeeded put its own escalation on an issue, and those that were owed.
func (y *year) checkDelivery(j job, journal *cycle.Journal) {
	const undelivered = "the job succeeded, and the escalation of %s has not been delivered"
	woke := j.outputs["escalate"] == "true"

	if j.code != 0 {
		y.failures++
		if woke && journal != nil {
			y.owed = append(y.owed, j.key())
		}

		return
	}

	if woke {
		y.wakes++
		if !y.isOnAnOpenIssue(j.key()) {
			y.complain(j, undelivered, j.key())
		}
	}

	var behindAGap []string
	for _, key := range y.owed {
		i := journal.Index(key)
		if i < 0 {
			behindAGap = append(behindAGap, key)
		} else if !y.toldSince(journal.Entries[i]) {
			y.complain(j, undelivered, key)
		}
	}
	y.owed = behindAGap
}

func (y *year) isOnAnOpenIssue(key string) bool {
	return slices.ContainsFunc(y.Issues, func(issue *githubtest.Issue) bool {
		return !issue.Closed && strings.Contains(issue.Body, key)
	})
}

// toldSince reports whether an issue of an escalation's kind has been written to since it was decided.
func (y *year) toldSince(entry *cycle.Entry) bool {
	kind := cycle.IncidentSystemError
	if entry.Verdict.Regression() {
		kind = cycle.IncidentRegression
	}

	return slices.ContainsFunc(y.issues(string(kind)), func(issue *githubtest.Issue) bool {
		return !issue.Updated.Before(entry.At)
	})
}
