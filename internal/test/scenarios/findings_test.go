package scenarios_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// hookedMachine returns a machine whose only sink is a webhook, and the webhook's far end.
func (r *repo) hookedMachine() (*machine, *receiver) {
	hook := listen(r.t)
	m := r.machine()
	m.env = env{"OPERATOR_ESCALATE": "true", "OPERATOR_WEBHOOK_URL": hook.url}

	return m, hook
}

// at returns the flags that fix a command's clock.
func at(now time.Time) []string { return []string{"--now", now.Format(time.RFC3339)} }

// useNumberedCases gives the suite so many cases, and a budget to match.
func (r *repo) useNumberedCases(count int) {
	cases := make([]string, count)
	for i := range cases {
		cases[i] = fmt.Sprint("case-", i)
	}

	r.useCases(cases...)
	r.edit("operator.toml", "max_target_calls = 12", fmt.Sprint("max_target_calls = ", 3*count))
	r.edit("operator.toml", holdFlaky, "")
}

func TestABadDayEndsAmongDrawsAndLaterFaultsNotify(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()

	r.cycle("a b c").exits(0)
	r.cycles(slices.Repeat([]string{"a|", "b|", "c|"}, 4)[:10]...)
	Equal(t, "closed during the draws", r.only("regression").Closed, true)

	r.cycles("a", allRed)

	hook.heard("opened", "recovered", "opened", "grown")
	Equal(t, "issues", len(r.issues("regression")), 2)
	Equal(t, "notifications", r.notifications("regression"), 4)
}

func TestACheckThatReturnsIsAnnouncedAgain(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()

	r.cycles("a", "a b")
	r.cycles(daysOf("a", 30)...)
	r.cycles("a b", "a b")

	hook.heard("opened", "grown", "grown")
	Equal(t, "notifications", r.notifications("regression"), 3)
}

func TestACheckThatReturnsAmongErrorsIsAnnouncedAgain(t *testing.T) {
	t.Parallel()
	m, hook := newRepo(t).hookedMachine()

	for _, runs := range []string{"a b! c!", "b! c!", "b! c!", "a b! c!"} {
		m.cycle(runs).exits(0)
	}

	hook.heard("opened", "grown")
}

func TestMissingChecksAreNewsAgainWhenThereAreManyMore(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()
	r.useNumberedCases(50)
	all := r.cases

	for _, missing := range []int{1, 1, 49, 49, 20} {
		r.cases = all[missing:]
		r.cycle(green).exits(0)
	}

	Contains(t, hook.heard("opened", "grown")[1].Text, "49")
	Equal(t, "notifications", r.notifications("system-error"), 2)
}

func TestAnOutageThatShrinksIsNoNews(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()

	r.cycles(outage, "a! b!", "a!", green, green)

	hook.heard("opened", "recovered")
}

func TestACycleDatedAYearAheadHidesNoOther(t *testing.T) {
	t.Parallel()
	m, hook := newRepo(t).hookedMachine()

	m.cycle("a", at(monday.AddDate(1, 0, 0))...).exits(0)
	for i, runs := range append(daysOf(green, 5), "a") {
		m.cycle(runs, at(monday.AddDate(0, 0, i))...).exits(0)
	}

	hook.heard("opened", "recovered", "opened")
}

func TestTenCyclesAtOnceOpenOneIncident(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	m, hook := r.hookedMachine()
	r.results("a")
	m.pull()

	jobs := make([]job, 10)
	var wg sync.WaitGroup
	for i := range jobs {
		wg.Go(func() { jobs[i] = m.operator("run", "--out", fmt.Sprint("out-", i)) })
	}
	wg.Wait()

	for _, j := range jobs {
		j.exits(0)
	}
	m.cycle(green).exits(0)
	m.cycle(green).exits(0)

	events := hook.heard("opened", "recovered")
	Equal(t, "the incident that was closed", events[1].IncidentID, events[0].IncidentID)
}

func TestAWebhooksIncidentIsClosedThoughItsReceiptWasLost(t *testing.T) {
	t.Parallel()

	t.Run("from the journal on a disk", func(t *testing.T) {
		t.Parallel()
		m, hook := newRepo(t).hookedMachine()
		const journal = ".operator/decisions/support.jsonl"

		m.cycle("a").exits(0)
		decision, _, _ := strings.Cut(m.read(journal), "\n")
		m.write(journal, decision+"\n")
		m.cycle(green).exits(0)
		m.cycle(green).exits(0)

		// The opening is sent again, since it may not have arrived, but under the same id.
		events := hook.heard("opened", "opened", "recovered")
		for _, e := range events {
			Equal(t, "the incident", e.IncidentID, events[0].IncidentID)
		}
	})

	for _, destination := range []string{"github-issue", "none"} {
		t.Run("with its cycle's artifact, where the destination is "+destination, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			hook := r.addWebhook()
			r.edit("operator.toml", "[escalation]\n", fmt.Sprintf("[escalation]\ndestination = %q\n", destination))

			r.cycles(green, "a")
			r.newest().Expired = true
			r.cycles(green, green, green)

			Equal(t, "the last event of the first incident", hook.lastOfFirst(), "recovered")
		})
	}
}

// lastOfFirst returns the name of the last event of the first incident.
func (rc *receiver) lastOfFirst() string {
	first := decode[event](rc.t, rc.bodies[0])

	last := first
	for _, body := range rc.bodies {
		if e := decode[event](rc.t, body); e.IncidentID == first.IncidentID {
			last = e
		}
	}

	return last.Event
}

func TestEachAlertSaysWhereAnOpenIncidentStands(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	Contains(t, r.cycle("a").summary, "This wakes somebody.", "was opened as issue `#1`, at 0 of 2 green cycles")

	repeat := r.cycle("a")
	Contains(t, repeat.summary, "is open as issue `#1`, which already told of each finding")

	Contains(t, r.cycle(green).summary, "is open as issue `#1`, at 1 of 2 green cycles")
	Contains(t, r.cycle(green).summary, "issue `#1`, was closed")
	Lacks(t, r.cycle(green).summary, "incident")
}

func TestAWakeThatReachesNobodySaysWhy(t *testing.T) {
	t.Parallel()

	tests := map[string]func(*repo) job{
		"delivery is switched off": func(r *repo) job { return r.machine().cycle("a") },
		"this is not the default branch": func(r *repo) job {
			r.results("a")
			run := r.tomorrow()
			run.Event = "workflow_dispatch"
			run.Branch = "trial"

			return r.step(run, nil)
		},
		"there is no issue or webhook to send it to": func(r *repo) job {
			r.edit("operator.toml", "[escalation]\n", "[escalation]\ndestination = \"none\"\n")
			return r.cycle("a")
		},
		"leaves out this kind of incident": func(r *repo) job {
			r.edit("operator.toml", "[escalation]\n", "[escalation]\n"+onRegressions)
			m, _ := r.hookedMachine()

			return m.cycle(outage)
		},
	}
	for why, play := range tests {
		t.Run(why, func(t *testing.T) {
			t.Parallel()

			j := play(newRepo(t)).exits(0)

			for _, text := range []string{j.log, j.file("alert.md")} {
				Contains(t, text, "This would wake somebody, but ", why)
				Lacks(t, text, "This wakes somebody")
			}
		})
	}
}

func TestAClosingSaysWhetherTheCheckRecovered(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name string
		// approve changes the baseline, and returns what the suite does from then on.
		approve     func(*repo) string
		event, text string
	}{
		{
			name: "it recovers while another case is added",
			approve: func(r *repo) string {
				r.cases = []string{"flaky", "a", "b", "new"}
				r.files["baseline.jsonl"] = r.scores(green)

				return green
			},
			event: "recovered",
			text:  "found it absent",
		},
		{
			name: "its failure is approved",
			approve: func(r *repo) string {
				r.files["baseline.jsonl"] = r.scores("a")
				return "a"
			},
			event: "accepted",
			text:  "The baseline of rubric on a was changed",
		},
		{
			name: "it is removed",
			approve: func(r *repo) string {
				r.cases = []string{"flaky", "b", "c"}
				r.files["baseline.jsonl"] = r.scores(green)

				return green
			},
			event: "accepted",
			text:  "accepted or removed",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			hook := r.addWebhook()

			r.cycle("a").exits(0)
			r.cycles(daysOf(tt.approve(r), 2)...)

			Contains(t, hook.heard("opened", tt.event)[1].Text, tt.text)
		})
	}
}

func TestALateMessageNamesTheChecksOfTheCycleThatWasNotDelivered(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()

	hook.fail(http.StatusBadRequest, 1)
	r.fail(`POST .*/issues$`, http.StatusBadRequest, 1)
	r.cycle("a b c").exits(3)
	r.cycle("a").exits(0)

	Equal(t, "the event's checks", len(hook.heard("opened")[0].Checks), 3)
	Contains(t, r.only("regression").Body, "| `rubric` on `c` | 1 | 0 |")
}

func TestAnUploadWhoseAnswerIsLostWakesNobody(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()

	r.fail(`POST .*/FinalizeArtifact$`, githubtest.Lost, 100)
	r.cycle(green).exits(0)

	hook.heard()
	r.remembers(1)
}
