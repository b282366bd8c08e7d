package scenarios_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// story is some cycles that go well, and then one whose requests are put to the test.
type story struct {
	name   string
	before []string
	runs   string
}

// told is what people have been told so far.
type told struct {
	Issues        int
	Notifications int
}

// ending is how a story ends, which one failed request must not change.
type ending struct {
	AfterTheCycle told
	ADayLater     told
	Cycles        int
	Answers       int
	UnhealedGap   bool
}

func (r *repo) told() told {
	return told{Issues: len(r.Issues), Notifications: r.notifications("regression")}
}

// play plays the story with a fault in the nth request of its last cycle, and
// then one cycle more. It also returns how many requests that last cycle made.
func (s story) play(t *testing.T, nth int, fault githubtest.Fault) (end ending, requests int) {
	r := newRepo(t)
	before := r.cycles(s.before...)
	for _, issue := range r.Issues {
		r.Comment(issue, "maintainer", "/wanted yes "+before.key())
	}

	r.failWith(func(*http.Request) githubtest.Fault {
		requests++
		if requests == nth {
			return fault
		}

		return githubtest.None
	})
	r.cycles(s.runs)
	r.mend()
	end.AfterTheCycle = r.told()

	r.cycles(s.runs)
	end.ADayLater = r.told()

	j := r.journal()
	end.Cycles = len(j.Entries)
	end.Answers = len(j.Answers)
	end.UnhealedGap = len(j.Unhealed()) > 0

	return end, requests
}

func TestEachRequestOfACycleFailsInTurn(t *testing.T) {
	t.Parallel()

	// Between them, these cycles open, grow and close an issue, list a hold and take an answer.
	for _, s := range []story{
		{name: "open", before: []string{"flaky"}, runs: "a"},
		{name: "grow", before: []string{"a"}, runs: "a b"},
		{name: "close", before: []string{"a", green}, runs: green},
		{name: "hold", before: []string{green}, runs: "flaky"},
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			want, requests := s.play(t, 0, githubtest.None)

			for nth := 1; nth <= requests; nth++ {
				s.failRequest(t, nth, want)
			}
		})
	}
}

// failRequest checks that the story ends as it should, whichever fault its nth request has.
func (s story) failRequest(t *testing.T, nth int, want ending) {
	for _, tt := range []struct {
		name  string
		fault githubtest.Fault
	}{
		{name: "fails", fault: http.StatusInternalServerError},
		{name: "is rate limited", fault: http.StatusTooManyRequests},
		{name: "times out", fault: timedOut},
		{name: "loses its reply", fault: githubtest.Lost},
	} {
		t.Run(fmt.Sprintf("request %d %s", nth, tt.name), func(t *testing.T) {
			t.Parallel()

			got, _ := s.play(t, nth, tt.fault)

			Same(t, "the ending", got, want)
		})
	}
}

// The other scenarios are told that time ran out, and here the operator has to notice.
// Every request hangs, so a busy machine cannot change the outcome.
func TestAServerThatNeverAnswersIsGivenUpOn(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()

	r.retry.Timeout = 5 * time.Millisecond
	r.fail(`.`, githubtest.Hang, always)
	hook.fail(githubtest.Hang, 99)

	j := r.cycle("a").exits(3).gives("escalate=true")
	Contains(t, j.log, "the server did not answer in time")
}
