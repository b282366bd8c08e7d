package cli_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// fail gives a fault to the next n requests whose method and path match, or to all if n is negative.
func (r *repo) fail(pattern string, fault githubtest.Fault, n int) {
	matches := regexp.MustCompile(pattern).MatchString
	r.Fault = func(req *http.Request) githubtest.Fault {
		if n == 0 || !matches(req.Method+" "+req.URL.Path) {
			return githubtest.None
		}
		n--
		return fault
	}
}

func TestAnUnchangedIncidentNotifiesOnce(t *testing.T) {
	for kind, days := range map[string][]string{"regression": slices.Repeat([]string{"a"}, 10), "system-error": slices.Repeat([]string{"*!"}, 5)} {
		r := newRepo(t)
		last := r.cycles(days...)
		Equal(t, "issues", len(r.Issues), 1)
		Equal(t, "notifications", r.notifications(kind), 1)
		Contains(t, r.only(kind).Body, last.key())
	}
}

func TestAnOpenSystemErrorDoesNotSwallowARegression(t *testing.T) {
	r := newRepo(t)
	r.cycles("a!", "a!", "a! b", "a! b")
	issue := r.only("system-error")
	Equal(t, "comments", len(issue.Comments), 1)
	Contains(t, issue.Comments[0].Body, "`rubric` on `b`")
	Equal(t, "regression issues", len(r.issues("regression")), 0)
}

func TestAClosedIssueIsNeverReopened(t *testing.T) {
	r := newRepo(t)
	r.cycles("a")
	old := r.only("regression")
	old.Closed = true
	before := fmt.Sprint(*old)
	r.cycles("a", "a")
	Equal(t, "the old issue", fmt.Sprint(*old), before)
	Equal(t, "issues", len(r.Issues), 2)
	Contains(t, r.Issues[1].Body, "#1")
}

func TestACreateWhoseReplyIsLostMakesOneIssue(t *testing.T) {
	for _, bot := range []string{"github-actions[bot]", "acme-app[bot]"} {
		r := newRepo(t)
		r.Bot = bot
		r.fail(`POST .*/issues$`, githubtest.Lost, 1)
		r.cycles("a", "a").gives("issue-url=https://github.example/acme/shop/issues/1")
		Equal(t, "notifications", r.notifications("regression"), 1)
	}
}

func TestARefusedLabelOrAssigneeStillFilesTheIssue(t *testing.T) {
	r := newRepo(t)
	r.files["operator.toml"] = baseConfig + `assignees = ["left-the-team"]`
	r.fail(`POST .*/labels`, http.StatusForbidden, -1)
	r.cycles("a")
	Equal(t, "labels", len(r.only("regression").Labels), 0)
}

func TestACloseThatFailsIsMadeByTheNextCycle(t *testing.T) {
	r := newRepo(t)
	r.cycles("a", "")
	r.fail(`PATCH`, http.StatusBadGateway, -1)
	r.cycle("").exits(3)
	r.Fault = nil
	r.cycles("")
	Equal(t, "closed", r.only("regression").Closed, true)
	Equal(t, "notifications", r.notifications("regression"), 2)
}

func TestRefusedDeliveryFailsTheJobAndIsMadeLate(t *testing.T) {
	for status, fix := range map[githubtest.Fault]string{http.StatusForbidden: "issues: write", http.StatusGone: "issues are disabled"} {
		r := newRepo(t)
		r.fail(`POST .*/issues$`, status, -1)
		j := r.cycle("a").exits(3).gives("escalate=true")
		Contains(t, j.summary, append(headings, fix)...)
		Equal(t, "journaled cycles", len(r.journal().Entries), 1)

		r.Fault = nil
		r.cycles("")
		Contains(t, r.only("regression").FirstBody, "Delivered late", j.key())
	}
}

func TestEscalateHoldRecoverRegress(t *testing.T) {
	r := newRepo(t)
	r.files["operator.toml"] = baseConfig
	r.cycles("flaky")
	r.files["operator.toml"] = baseConfig + strings.Replace(holdFlaky, "= 2", "= 9", 1)
	r.cycles("flaky", "flaky", "flaky|", "").gives("escalate=false")
	Equal(t, "closed by holds and a draw", r.only("regression").Closed, false)
	r.cycles("")
	Equal(t, "closed", r.only("regression").Closed, true)
	r.cycles("a")
	Equal(t, "issues", len(r.issues("regression")), 2)
}

func TestANewBaselineIsNotCalledARecovery(t *testing.T) {
	r := newRepo(t)
	r.cycles("a")
	r.files["baseline.jsonl"] = r.scores("a")
	r.cycles("a", "a")
	comment := r.only("regression").Comments[0].Body
	Contains(t, comment, "new baseline")
	Lacks(t, comment, "Recovered")
}

func TestAStrangersMarkerIsIgnored(t *testing.T) {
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
	r := newRepo(t)
	r.files["suite.sh"] = script + "cp run-0 baseline.jsonl\n"
	j := r.cycles("flaky").gives("wall=collapsed", "verdict=drift", "clause=known", "escalate=true")
	Contains(t, r.only("wall-collapsed").Body, "baseline.jsonl")
	Equal(t, "the baseline", Read(t, j.workspace, "baseline.jsonl"), r.files["baseline.jsonl"])

	r.files["suite.sh"], r.files["operator.toml"] = script, baseConfig+"[probe]\nmcp = [\"false\"]\n"
	r.cycles("").gives("wall=inconclusive", "verdict=clean", "escalate=true")
	Contains(t, r.only("probe-inconclusive").Body, "MCP server")
}

func TestFiveThousandRedCases(t *testing.T) {
	r := newRepo(t)
	r.cases = nil
	for i := range 5000 {
		r.cases = append(r.cases, fmt.Sprint(strings.Repeat("返品", 70), i))
	}
	r.suite(".")
	r.files["operator.toml"] = strings.Replace(baseConfig, "= 12", "= 15000", 1)
	j := r.cycles("*")
	body := r.only("regression").Body
	Equal(t, "both fit", utf8.RuneCountInString(body) < 65_536 && len(j.summary) < 1<<20, true)
	for _, text := range []string{body, j.summary} {
		Contains(t, text, append(headings, "Cut for size")...)
	}
}

func TestASystemErrorGrowsWithAnOutageAndOutlastsAMassFailure(t *testing.T) {
	r := newRepo(t)
	r.files["operator.toml"] = strings.Replace(baseConfig, "[budget]", "transient_errors = 1\n[budget]", 1)
	r.cycles("flaky!", "*!", "*!", "flaky! a b c", "flaky! a b c")
	Equal(t, "notifications", r.notifications("system-error"), 2)
	Equal(t, "closed", r.only("system-error").Closed, false)
}
