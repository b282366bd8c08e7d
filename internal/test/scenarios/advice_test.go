package scenarios_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// offered returns what a pattern's group matches in an alert.
func offered(t *testing.T, alert, pattern string) string {
	t.Helper()

	match := regexp.MustCompile(pattern).FindStringSubmatch(alert)
	if match == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, alert)
	}

	return match[1]
}

func TestTheOfferedAnswerCommandWorksWhenPasted(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct{ name, flags string }{
		{name: "no options"},
		{name: "a journal", flags: "--journal state/j.jsonl"},
		{name: "a name", flags: "--name prod"},
		{name: "a config in a folder", flags: "--config evals/operator.toml"},
		{name: "all three", flags: "--config evals/operator.toml --name prod --journal j.jsonl"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.addSuite("evals")
			r.resultsIn("evals", "a")
			m := r.machine()

			woke := m.cycle("a", strings.Fields(tt.flags)...).exits(0)
			alert := woke.file(artifact.AlertFile)
			Lacks(t, alert, "/wanted", "`answer` input")

			command := offered(t, alert, `(?m)^operator (answer .*)$`)
			Equal(t, "the command", command, strings.TrimSpace("answer "+woke.key()+" yes "+tt.flags))
			m.operator(strings.Fields(command)...).exits(0)

			scorecard := m.operator(strings.Fields("history --json " + tt.flags)...).scorecard()
			Equal(t, "cycles", scorecard.Cycles, 1)
			Equal(t, "unanswered", scorecard.Unanswered, 0)
		})
	}
}

func TestTheAnswerCommandHasNoPathOfTheMachine(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	m := r.machine()
	journal := r.machine().path("j.jsonl")

	woke := m.cycle("a", "--config", m.path("operator.toml"), "--journal", journal).exits(0)

	alert := woke.file(artifact.AlertFile)
	Lacks(t, alert+woke.file(artifact.CycleFile), m.dir, journal)

	m.operator(strings.Fields(offered(t, alert, `(?m)^operator (answer .*)$`))...).exits(0)
	Contains(t, Read(t, journal), `"wanted":"yes"`)
}

func TestAnIssueFromALastingDiskSaysWhereTheCommandWorks(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	m := r.laptop()
	m.env["GITHUB_REPOSITORY"] = githubtest.Repository
	m.env["OPERATOR_ESCALATE"] = "true"

	woke := m.cycle("a").exits(0)

	Contains(t, r.only("regression").Body, "/wanted yes "+woke.key(), "on the machine that ran the cycle")
}

func TestTheActionOffersOnlyWhatReachesItsArtifacts(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	commented := r.cycles("a")
	issue := r.only("regression")
	Lacks(t, issue.Body, "operator answer")
	r.Comment(issue, "maintainer", offered(t, issue.Body, "comment `(.*?)`"))
	r.cycles(green)

	r.env["INPUT_ESCALATE"] = "false"
	dryRun := r.cycles("b")
	Lacks(t, dryRun.summary, "operator answer", "/wanted")
	input := offered(t, dryRun.summary, "start the workflow with `(.*?)`")
	r.step(r.Start("operator.yml", "main", "workflow_dispatch"), env{"INPUT_ANSWER": input}).exits(0)

	Same(t, "answers", r.journal().Wanted(), map[string]cycle.Wanted{commented.key(): "yes", dryRun.key(): "yes"})
}

func TestAnotherCIWithNoIssuesOffersNoAnswer(t *testing.T) {
	t.Parallel()
	m := newRepo(t).machine()
	m.env["CI"] = "true"

	alert := m.cycle("a").exits(0).file(artifact.AlertFile)

	Lacks(t, alert, "Would you have wanted", "operator answer", "/wanted")
}

func TestAClauseWithNoLimitSaysHowMuchItHoldsForEver(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	var cases []string
	for i := range 100 {
		cases = append(cases, fmt.Sprint("case-", i))
	}
	r.useCases(cases...)
	r.edit("operator.toml", "max_target_calls = 12", "max_target_calls = 300")
	r.edit("operator.toml", "case = \"flaky\"\nmax_cycles = 2", `assertion = "rubric"`)

	const says = "covers 100 of the suite's 100 checks and holds for ever"
	Contains(t, r.asPerson("check").exits(0).log, `Warning: Clause "known" `+says)

	m := r.machine()
	for range 30 {
		r.Now = r.Now.Add(day)
		held := m.cycle(allRed).exits(0)

		Contains(t, held.log, "Nobody is woken", "for ever")
		Contains(t, held.file(artifact.AlertFile), "clause `known` "+says)
	}
	r.dossierIsTheAlert(m.cycle(allRed).exits(0))
}

func TestAClauseWithALimitIsNotSaidToHoldForEver(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	Lacks(t, r.asPerson("check").exits(0).log+r.cycles("flaky").gives("clause=known").summary, "for ever")
}

func TestTwoClausesRedTogetherWakeAndShowTheOneThatHolds(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.files["operator.toml"] += `[[policy.hold]]
name = "other"
because = "it's \"slow\""
case = "a"
max_cycles = 5
expires = 2027-06-30
`

	woke := r.cycles("flaky a").gives("escalate=true")
	Contains(t, woke.summary, `Clauses "known" and "other" each cover part of this`)
	r.dossierIsTheAlert(woke)

	clause := offered(t, woke.summary, "(?s)```toml\n(.*?)```")
	Contains(t, clause, "max_cycles = 2", "2027-06-30")
	r.files["operator.toml"] += clause

	r.cycles("flaky a").gives("escalate=false", "clause=known+other")
	r.cycles("flaky a").gives("escalate=true")
}
