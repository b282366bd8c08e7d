package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func (r *repo) scorecard(args ...string) (s history.Scorecard) {
	r.t.Helper()
	Must(r.t, json.Unmarshal([]byte(r.asPerson(0, append([]string{"history", "--json"}, args...)...)), &s))
	return s
}

func TestAWantedCommentBecomesAMissedWake(t *testing.T) {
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
	r.cycles("")
	Equal(t, "answers", len(r.journal().Answers), 0)

	taken := r.Comment(holds, "maintainer", "/wanted yes "+held.key()[:13])
	Contains(t, r.cycles("").file(artifact.HistoryFile), "<dt>Missed wakes</dt><dd><b>1</b> of 1")
	r.cycles("")
	s := r.scorecard("--repo", githubtest.Repository)
	Equal(t, "missed, unanswered", fmt.Sprint(s.MissedWakes, s.Unanswered), "1 0")
	Equal(t, "answers", fmt.Sprint(len(r.journal().Answers), " ", r.journal().Answers[0].By), "1 maintainer")
	Equal(t, "reactions", fmt.Sprint(taken.Reactions, ignored[0].Reactions, ignored[1].Reactions, ignored[2].Reactions), "[+1] [] [] []")
	Contains(t, r.only("holds").Body, "Every hold has an answer")
}

func TestACommentWithNoKeyAnswersWhatAClosedIssueShowed(t *testing.T) {
	r := newRepo(t)
	woke := r.cycles("a")
	r.cycles("", "")
	r.Comment(r.only("regression"), "maintainer", "Just noise.\r\n/Wanted NO\r\n")
	r.cycles("")
	Equal(t, "answers", fmt.Sprint(r.journal().Wanted()), "map["+woke.key()+":no]")
}

func TestTheAnswerInput(t *testing.T) {
	r := newRepo(t)
	key := r.cycles("flaky").key()
	r.files["suite.sh"] = "echo SPENT\n"
	for _, tt := range []struct {
		text string
		code int
	}{{key + " yes", 0}, {key + " perhaps", 2}, {key + " no", 0}} {
		Lacks(t, r.step(r.Start("operator.yml", "main", "workflow_dispatch"), env{"INPUT_ANSWER": tt.text}).exits(tt.code).log, "SPENT")
	}
	r.files["suite.sh"] = script
	r.cycles("flaky").gives("clause=known")
	r.remembers(2)
	Equal(t, "answers kept", len(r.journal().Answers), 2)
	s := r.scorecard("--repo", githubtest.Repository)
	Equal(t, "missed wakes of those answered", fmt.Sprint(s.MissedWakes, s.AnsweredQuiet), "0 1")
	r.asPerson(0, "audit", "--repo", githubtest.Repository)
}

func TestABacktestInAPullRequest(t *testing.T) {
	r := newRepo(t)
	key := r.cycles("flaky", "flaky", "flaky").key()
	r.files["operator.toml"] = baseConfig + strings.Replace(holdFlaky, "= 2", "= 3", 1)
	stored := len(r.Listed())
	j := r.step(r.Start("policy.yml", "longer-hold", "pull_request"), env{"INPUT_COMMAND": "backtest"}).exits(0)
	Contains(t, j.summary, "changes 1 of 3 decisions", key)
	Equal(t, "artifacts", len(r.Listed()), stored)
	Contains(t, r.asPerson(0, "backtest", "operator.toml", "--repo", githubtest.Repository, "--json"), key)
}

func TestADownloadedArtifactReadsAsAJournal(t *testing.T) {
	r := newRepo(t)
	key := r.cycles("", "flaky").key()
	t.Chdir(t.TempDir())
	Write(t, "download.zip", string(r.newest().Zip))
	Equal(t, "held", r.scorecard("--journal", "download.zip").Held, 1)
	Contains(t, r.asPerson(0, "backtest", Write(t, "none.toml", "[policy]\n"), "--journal", "download.zip"), "changes 1 of 2")

	Write(t, "operator.toml", baseConfig)
	r.asPerson(0, "answer", key, "yes", "--journal", "download.zip")
	Equal(t, "missed wakes", r.scorecard().MissedWakes, 1)
	Equal(t, "the zip", Read(t, "download.zip"), string(r.newest().Zip))
}
