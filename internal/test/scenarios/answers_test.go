package scenarios_test

import (
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestAWantedCommentBecomesAMissedWake(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	held := r.cycles("flaky")
	holds := r.only("holds")
	Contains(t, holds.Body, held.key())
	Contains(t, held.summary, "/wanted yes "+held.key())

	ignored := []*githubtest.Comment{
		r.Comment(holds, "stranger", "/wanted no "+held.key()),
		r.Comment(holds, "maintainer", "> /wanted no "+held.key()),
		r.Comment(holds, "maintainer", "/wanted no 1999-01-01"),
	}
	r.cycles(green)
	Equal(t, "answers", len(r.journal().Answers), 0)

	taken := r.Comment(holds, "maintainer", "/wanted yes "+held.key()[:13])
	Contains(t, r.cycles(green).file(artifact.HistoryFile), "<dt>Missed wakes</dt><dd><b>1</b> of 1")

	r.cycles(green)
	scorecard := r.scorecard()
	Equal(t, "missed wakes", scorecard.MissedWakes, 1)
	Equal(t, "unanswered", scorecard.Unanswered, 0)

	answers := r.journal().Answers
	Equal(t, "answers", len(answers), 1)
	Equal(t, "who answered", answers[0].By, "maintainer")
	Contains(t, r.only("holds").Body, "Every hold has an answer")

	Same(t, "reactions to the answer", taken.Reactions, []string{"+1"})
	for _, comment := range ignored {
		Same(t, "reactions to "+comment.Body, comment.Reactions, nil)
	}
}

func TestACommentWithNoKeyAnswersWhatAClosedIssueShowed(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	woke := r.cycles("a")
	r.cycles(green, green)

	r.Comment(r.only("regression"), "maintainer", "Just noise.\r\n/Wanted NO\r\n")
	r.cycles(green)

	Same(t, "answers", r.journal().Wanted(), map[string]cycle.Wanted{woke.key(): "no"})
}

func TestTheAnswerInput(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	key := r.cycles("flaky").key()
	answer := func(word string) job {
		return r.step(r.Start("operator.yml", "main", "workflow_dispatch"), env{"INPUT_ANSWER": key + " " + word})
	}

	r.files["suite.sh"] = tattler
	Lacks(t, answer("yes").exits(0).log, "SPENT")
	Lacks(t, answer("perhaps").exits(2).log, "SPENT")
	Lacks(t, answer("no").exits(0).log, "SPENT")

	r.files["suite.sh"] = script
	r.cycles("flaky").gives("clause=known")
	r.remembers(2)
	Equal(t, "answers kept", len(r.journal().Answers), 2)

	scorecard := r.scorecard()
	Equal(t, "missed wakes", scorecard.MissedWakes, 0)
	Equal(t, "quiet cycles that were answered", scorecard.AnsweredQuiet, 1)
	r.audit().exits(0)
}

func TestABacktestInAPullRequest(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	key := r.cycles("flaky", "flaky", "flaky").key()
	stored := len(r.Listed())
	r.files["operator.toml"] = baseConfig + holdFlakyFor(3)

	pullRequest := r.Start("policy.yml", "longer-hold", "pull_request")
	j := r.step(pullRequest, env{"INPUT_COMMAND": "backtest"}).exits(0)
	Contains(t, j.summary, "changes 1 of 3 decisions", key)
	Equal(t, "artifacts", len(r.Listed()), stored)

	j = r.asPerson("backtest", "operator.toml", "--repo", githubtest.Repository, "--json").exits(0)
	Contains(t, j.log, key)
}

func TestADownloadedArtifactReadsAsAJournal(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	key := r.cycles(green, "flaky").key()
	m := r.laptop()

	m.write("download.zip", string(r.newest().Zip))
	Equal(t, "held", m.operator("history", "--json", "--journal", "download.zip").scorecard().Held, 1)

	m.write("none.toml", "[policy]\n")
	Contains(t, m.operator("backtest", "none.toml", "--journal", "download.zip").exits(0).log, "changes 1 of 2")

	m.write("operator.toml", baseConfig)
	m.operator("answer", key, "yes", "--journal", "download.zip").exits(0)
	Equal(t, "missed wakes", m.operator("history", "--json").scorecard().MissedWakes, 1)
	Equal(t, "the zip", m.read("download.zip"), string(r.newest().Zip))
}
