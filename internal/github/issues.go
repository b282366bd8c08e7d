package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// ActionsBot is the author of whatever a workflow's own token writes.
const ActionsBot = "github-actions[bot]"

// User is the author of an issue or a comment.
type User struct{ Login, Type string }

// Issue is an issue, or a pull request, since the listing has both.
type Issue struct {
	Number      int
	Body        string
	User        User
	Comments    int
	URL         string    `json:"html_url"`
	PullRequest *struct{} `json:"pull_request"`
}

// Comment is a comment on an issue.
type Comment struct {
	ID        int64
	Body      string
	User      User
	CreatedAt time.Time `json:"created_at"`
}

// Login returns the token's user, or "" for an app's token such as a workflow's, which has none.
func (c *Client) Login(ctx context.Context) (string, error) {
	user, _, err := c.api.Users.Get(ctx, "")
	if status := Status(err); status == http.StatusForbidden || status == http.StatusNotFound {
		return "", nil
	}
	return user.GetLogin(), err
}

// OpenIssues lists an author's open issues. Search would lag behind.
func (c *Client) OpenIssues(ctx context.Context, author string) ([]Issue, error) {
	return collect(list(ctx, c, "issues", url.Values{"creator": {author}, "state": {"open"}}, whole[Issue]))
}

// IssuesSince lists an author's issues, open or closed, that have changed since t.
func (c *Client) IssuesSince(ctx context.Context, author string, t time.Time) ([]Issue, error) {
	return collect(list(ctx, c, "issues", since(url.Values{"creator": {author}, "state": {"all"}}, t), whole[Issue]))
}

// NewestIssues lists the last few issues that anybody opened.
func (c *Client) NewestIssues(ctx context.Context) (issues []Issue, err error) {
	_, err = c.get(ctx, "issues", url.Values{"state": {"open"}, "sort": {"created"}, "direction": {"desc"}}, &issues)
	return issues, err
}

// Comments lists an issue's comments that have changed since t, oldest first.
func (c *Client) Comments(ctx context.Context, issue int, t time.Time) ([]Comment, error) {
	return collect(list(ctx, c, fmt.Sprintf("issues/%d/comments", issue), since(url.Values{}, t), whole[Comment]))
}

func since(query url.Values, t time.Time) url.Values {
	if !t.IsZero() {
		query.Set("since", t.UTC().Format(time.RFC3339))
	}
	return query
}

// CreateIssue opens an issue, without the assignees or the labels if GitHub refuses those.
func (c *Client) CreateIssue(ctx context.Context, title, body string, labels, assignees []string) (Issue, error) {
	for _, label := range labels {
		// Some tokens' issues lose a label that does not exist. It usually does, which is an error here.
		_, _, _ = c.api.Issues.CreateLabel(ctx, c.owner, c.name, &gh.Label{Name: &label})
	}
	request := &gh.IssueRequest{Title: &title, Body: &body}
	if len(labels) > 0 {
		request.Labels = &labels
	}
	if len(assignees) > 0 {
		request.Assignees = &assignees
	}
	for {
		issue, _, err := c.api.Issues.Create(ctx, c.owner, c.name, request)
		switch refused := Status(err) == http.StatusUnprocessableEntity || Status(err) == http.StatusForbidden; {
		case refused && request.Assignees != nil:
			request.Assignees = nil
		case refused && request.Labels != nil:
			request.Labels = nil
		default:
			return Issue{Number: issue.GetNumber(), Body: body, URL: issue.GetHTMLURL(), User: User{Login: issue.GetUser().GetLogin()}}, err
		}
	}
}

// EditIssue replaces an issue's title and body, which notifies nobody.
func (c *Client) EditIssue(ctx context.Context, number int, title, body string) error {
	_, _, err := c.api.Issues.Edit(ctx, c.owner, c.name, number, &gh.IssueRequest{Title: &title, Body: &body})
	return err
}

// CloseIssue closes an issue as completed.
func (c *Client) CloseIssue(ctx context.Context, number int) error {
	_, _, err := c.api.Issues.Edit(ctx, c.owner, c.name, number, &gh.IssueRequest{State: new("closed"), StateReason: new("completed")})
	return err
}

// AddComment comments on an issue, which notifies its subscribers.
func (c *Client) AddComment(ctx context.Context, number int, body string) error {
	_, _, err := c.api.Issues.CreateComment(ctx, c.owner, c.name, number, &gh.IssueComment{Body: &body})
	return err
}

// Acknowledge puts a thumbs-up on a comment.
func (c *Client) Acknowledge(ctx context.Context, comment int64) error {
	_, _, err := c.api.Reactions.CreateIssueCommentReaction(ctx, c.owner, c.name, comment, "+1")
	return err
}

// CanWrite reports whether a user has write access. A comment's author_association does not say.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, c.owner, c.name, url.PathEscape(login))
	if Status(err) == http.StatusNotFound {
		return false, nil
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", err
}
