package issues

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/github"
)

// ownIssue is an issue that the operator opened for this watch.
type ownIssue struct {
	github.Issue
	marker
}

// ref returns the issue's name in a receipt.
func (issue ownIssue) ref() string { return strconv.Itoa(issue.Number) }

// ChangedSince lists the watch's issues, open or closed, that have changed since t.
func (s *Issues) ChangedSince(ctx context.Context, j *cycle.Journal, t time.Time) ([]github.Issue, error) {
	if err := s.identify(ctx, j); err != nil {
		return nil, err
	}

	listed, err := s.GitHub.IssuesSince(ctx, s.author, t)
	if err != nil {
		return nil, err
	}

	var changed []github.Issue
	for _, issue := range s.own(listed) {
		changed = append(changed, issue.Issue)
	}

	return changed, nil
}

// survey finds the open issue of each kind. Of several, it takes the newest.
func (s *Issues) survey(ctx context.Context, j *cycle.Journal) error {
	s.open = nil
	if err := s.identify(ctx, j); err != nil {
		return err
	}

	listed, err := s.listOpen(ctx)
	if err != nil {
		return advise(err)
	}

	s.open = map[cycle.IncidentKind]ownIssue{}
	for _, issue := range s.own(listed) {
		if issue.Number > s.open[issue.Kind].Number {
			s.open[issue.Kind] = issue
		}
	}

	return nil
}

// listOpen lists the open issues that may be ours. One that was opened without
// our hearing of it may be under another name, so it is looked for among the newest.
func (s *Issues) listOpen(ctx context.Context) ([]github.Issue, error) {
	listed, err := s.GitHub.OpenIssues(ctx, s.author)
	if err != nil || !s.unsure {
		return listed, err
	}

	newest, err := s.GitHub.NewestIssues(ctx)

	return append(listed, newest...), err
}

// own picks out this watch's issues. Anybody can paste a marker, so the author must be us too.
func (s *Issues) own(listed []github.Issue) []ownIssue {
	var own []ownIssue
	for _, issue := range listed {
		if issue.PullRequest != nil || !s.isUs(issue.User) {
			continue
		}

		mark, marked := readMarker(issue.Body)
		if marked && mark.Watch == s.Watch {
			own = append(own, ownIssue{Issue: issue, marker: mark})
		}
	}

	return own
}

func (s *Issues) isUs(user github.User) bool {
	mayBeOurApp := s.app && s.unsure && user.Type == "Bot"

	return strings.EqualFold(user.Login, s.author) || mayBeOurApp
}

// identify learns whose issues are ours, once.
func (s *Issues) identify(ctx context.Context, j *cycle.Journal) error {
	if s.author != "" {
		return nil
	}

	login, err := s.GitHub.Login(ctx)
	if err != nil {
		return advise(err)
	}

	s.author = login
	if login == "" {
		s.app = true
		s.author = s.appLogin(j)
	}

	return nil
}

// appLogin returns the app that last wrote to this sink, or else the one that a workflow's own token writes as.
func (s *Issues) appLogin(j *cycle.Journal) string {
	for _, receipt := range slices.Backward(j.Receipts) {
		if receipt.Sink == s.Name() && strings.HasSuffix(receipt.Author, "[bot]") {
			return receipt.Author
		}
	}

	return github.ActionsBot
}
