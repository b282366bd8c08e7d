package inbox_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver/issues"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/inbox"
	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/web"
)

// watch has two cycles, and an issue that shows the first of them. Only "maintainer" has write access.
type watch struct {
	server  *githubtest.Server
	issue   *githubtest.Issue
	inbox   *inbox.Inbox
	journal *cycle.Journal
}

func newWatch(t *testing.T) watch {
	t.Helper()

	start := time.Date(2027, time.January, 4, 6, 0, 0, 0, time.UTC)
	server := githubtest.New(start)
	t.Cleanup(server.Close)
	server.Writers = map[string]bool{"maintainer": true}

	retry := web.RetryPolicy{Timeout: time.Minute, Second: time.Microsecond}
	client, err := github.New(server.URL, githubtest.Repository, githubtest.Token, retry)
	testbed.Must(t, err)
	sink := &issues.Issues{GitHub: client, Watch: "w"}

	return watch{
		server: server,
		issue:  server.OpenIssue(github.ActionsBot, "Drift", `<!-- operator {"watch":"w","kind":"regression"} -->`),
		inbox:  &inbox.Inbox{GitHub: client, Issues: sink},
		journal: &cycle.Journal{
			Entries:  []*cycle.Entry{{Key: "first"}, {Key: "second"}},
			Receipts: []cycle.Receipt{{At: start, Sink: sink.Name(), Step: cycle.StepOpen, Ref: "1", Key: "first"}},
		},
	}
}

func (w watch) keep(records ...cycle.Record) error {
	for _, record := range records {
		w.journal.Answers = append(w.journal.Answers, record.(cycle.Answer))
	}

	return nil
}

func TestAWritersAnswersAreTakenOnce(t *testing.T) {
	t.Parallel()

	w := newWatch(t)
	taken := w.server.Comment(w.issue, "maintainer", "/wanted yes\n/wanted no sec\n/wanted no third")
	ignored := w.server.Comment(w.issue, "stranger", "/wanted no")

	testbed.Must(t, w.inbox.Collect(t.Context(), w.journal, time.Now(), w.keep))
	testbed.Must(t, w.inbox.Collect(t.Context(), w.journal, time.Now(), w.keep))

	testbed.Equal(t, "answers", len(w.journal.Answers), 2)
	testbed.Same(t, "wanted", w.journal.Wanted(), map[string]cycle.Wanted{"first": cycle.Yes, "second": cycle.No})
	w.server.Do(func() {
		testbed.Same(t, "reactions to the writer", taken.Reactions, []string{"+1"})
		testbed.Same(t, "reactions to the stranger", ignored.Reactions, nil)
	})
}

func TestALongCommentCountsOnlyFromAWriter(t *testing.T) {
	t.Parallel()

	w := newWatch(t)
	w.server.Comment(w.issue, "maintainer", "/wanted yes\n\n"+strings.Repeat("> The alert.\n", 1000))
	w.server.Comment(w.issue, "stranger", "/wanted no\n\n"+strings.Repeat(">", 60_000))

	testbed.Must(t, w.inbox.Collect(t.Context(), w.journal, time.Now(), w.keep))

	testbed.Same(t, "wanted", w.journal.Wanted(), map[string]cycle.Wanted{"first": cycle.Yes})
}

func TestAnAnswerThatWasNotKeptIsNotAcknowledged(t *testing.T) {
	t.Parallel()

	w := newWatch(t)
	comment := w.server.Comment(w.issue, "maintainer", "/wanted yes")
	diskFull := errors.New("the disk is full")

	err := w.inbox.Collect(t.Context(), w.journal, time.Now(), func(...cycle.Record) error { return diskFull })

	testbed.Equal(t, "the error", err, diskFull)
	w.server.Do(func() { testbed.Same(t, "reactions", comment.Reactions, nil) })
}
