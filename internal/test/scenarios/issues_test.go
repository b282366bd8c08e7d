package scenarios_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestAnUnchangedIncidentNotifiesOnce(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		kind, runs string
		days       int
	}{
		{kind: "regression", runs: "a", days: 10},
		{kind: "system-error", runs: outage, days: 5},
	} {
		t.Run(tt.kind, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)

			last := r.cycles(daysOf(tt.runs, tt.days)...)

			Equal(t, "issues", len(r.Issues), 1)
			Equal(t, "notifications", r.notifications(tt.kind), 1)
			Contains(t, r.only(tt.kind).Body, last.key())
		})
	}
}

func TestAnOpenSystemErrorDoesNotSwallowARegression(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	r.cycles("a!", "a!", "a! b", "a! b")

	issue := r.only("system-error")
	Equal(t, "comments", len(issue.Comments), 1)
	Contains(t, issue.Comments[0].Body, "`rubric` on `b`")
	Equal(t, "regression issues", len(r.issues("regression")), 0)
}

func TestAClosedIssueIsNeverReopened(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles("a")
	old := r.only("regression")
	old.Closed = true
	before := *old

	r.cycles("a", "a")

	Same(t, "the old issue", *old, before)
	Equal(t, "issues", len(r.Issues), 2)
	Contains(t, r.Issues[1].Body, "#1")
}

func TestACreateWhoseReplyIsLostMakesOneIssue(t *testing.T) {
	t.Parallel()

	for _, bot := range []string{"github-actions[bot]", "acme-app[bot]"} {
		t.Run(bot, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.Bot = bot
			r.fail(openIssue, githubtest.Lost, 1)

			r.cycles("a", "a").gives("issue-url=https://github.example/acme/shop/issues/1")

			Equal(t, "notifications", r.notifications("regression"), 1)
		})
	}
}

func TestARefusedLabelOrAssigneeStillFilesTheIssue(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.files["operator.toml"] = baseConfig + `assignees = ["left-the-team"]`
	r.fail(`POST .*/labels`, http.StatusForbidden, always)

	r.cycles("a")

	Equal(t, "labels", len(r.only("regression").Labels), 0)
}

func TestACloseThatFailsIsMadeByTheNextCycle(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles("a", green)

	r.fail(`PATCH`, http.StatusBadGateway, always)
	r.cycle(green).exits(3)

	r.mend()
	r.cycles(green)
	Equal(t, "closed", r.only("regression").Closed, true)
	Equal(t, "notifications", r.notifications("regression"), 2)
}

func TestRefusedDeliveryFailsTheJobAndIsMadeLate(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name   string
		status githubtest.Fault
		fix    string
	}{
		{name: "forbidden", status: http.StatusForbidden, fix: "issues: write"},
		{name: "gone", status: http.StatusGone, fix: "issues are disabled"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)

			r.fail(openIssue, tt.status, always)
			j := r.cycle("a").exits(3).gives("escalate=true")
			Contains(t, j.summary, headings...)
			Contains(t, j.summary, tt.fix)
			Equal(t, "journaled cycles", len(r.journal().Entries), 1)

			r.mend()
			r.cycles(green)
			Contains(t, r.only("regression").FirstBody, "Delivered late", j.key())
		})
	}
}

func TestEscalateHoldRecoverRegress(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.files["operator.toml"] = baseConfig
	r.cycles("flaky")

	r.files["operator.toml"] = baseConfig + holdFlakyFor(9)
	r.cycles("flaky", "flaky", "flaky|", green).gives("escalate=false")
	Equal(t, "closed by holds and a draw", r.only("regression").Closed, false)

	r.cycles(green)
	Equal(t, "closed", r.only("regression").Closed, true)

	r.cycles("a")
	Equal(t, "issues", len(r.issues("regression")), 2)
}

func TestANewBaselineIsNotCalledARecovery(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles("a")

	r.files["baseline.jsonl"] = r.scores("a")
	r.cycles("a", "a")

	comment := r.only("regression").Comments[0].Body
	Contains(t, comment, "new baseline")
	Lacks(t, comment, "Recovered")
}

func TestAStrangersMarkerIsIgnored(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.cycles("a")
	ours := r.only("regression")
	ours.Closed = true

	theirs := r.OpenIssue("stranger", ours.Title, ours.Body)
	r.cycles("a")

	Equal(t, "their issue", theirs.Body, theirs.FirstBody)
	Equal(t, "our issues", len(r.issues("regression")), 2)
}

func TestACollapsedWallHasAnIssueOfItsOwn(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	r.files["suite.sh"] = script + "cp run-0 baseline.jsonl\n"
	j := r.cycles("flaky").gives("wall=collapsed", "verdict=drift", "clause=known", "escalate=true")
	Contains(t, r.only("wall-collapsed").Body, "baseline.jsonl")
	Equal(t, "the baseline", Read(t, j.workspace, "baseline.jsonl"), r.scores("flaky"))

	r.files["suite.sh"] = script
	r.files["operator.toml"] = baseConfig + "[probe]\nmcp = [\"false\"]\n"
	r.cycles(green).gives("wall=inconclusive", "verdict=clean", "escalate=true")
	Contains(t, r.only("probe-inconclusive").Body, "MCP server")
}

func TestFiveThousandRedCases(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	var cases []string
	for i := range 5000 {
		cases = append(cases, fmt.Sprint(strings.Repeat("返品", 70), i))
	}
	r.useCases(cases...)
	r.files["operator.toml"] = strings.Replace(baseConfig, "= 12", "= 15000", 1)

	j := r.cycles(allRed)

	body := r.only("regression").Body
	Equal(t, "the issue fits", utf8.RuneCountInString(body) < 65_536, true)
	Equal(t, "the summary fits", len(j.summary) < 1<<20, true)
	for _, text := range []string{body, j.summary} {
		Contains(t, text, headings...)
		Contains(t, text, "Cut for size")
	}
}

func TestASystemErrorGrowsWithAnOutageAndOutlastsAMassFailure(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.files["operator.toml"] = strings.Replace(baseConfig, "[budget]", "transient_errors = 1\n[budget]", 1)

	r.cycles("flaky!", outage, outage, "flaky! a b c", "flaky! a b c")

	Equal(t, "notifications", r.notifications("system-error"), 2)
	Equal(t, "closed", r.only("system-error").Closed, false)
}
