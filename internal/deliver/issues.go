package deliver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/dossier"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/incident"
)

// Issues keeps one GitHub issue for each open incident of a watch.
type Issues struct {
	GitHub            *github.Client
	Watch             string
	Labels, Assignees []string
	// URL is that of the first issue that the cycle escalated to.
	URL string

	author string
	// app says that the token is an app's, whose name is known only from what it has written.
	app bool
	// unsure says that an issue may have been opened without our hearing of it.
	unsure bool
	open   map[cycle.IncidentKind]ownIssue
}

// marker is the hidden first line of our issues and comments.
type marker struct {
	Watch string             `json:"watch"`
	Kind  cycle.IncidentKind `json:"kind"`
	Key   string             `json:"key,omitempty"`
	At    time.Time          `json:"at,omitzero"`
	// Digest identifies the causes that people have been told of.
	Digest   string `json:"digest,omitempty"`
	Previous int    `json:"previous,omitempty"`
}

const markerStart, markerEnd = "<!-- operator ", " -->"

func (m marker) line() string {
	data, _ := json.Marshal(m) // plain fields; it escapes ">", so nothing can end the comment
	return markerStart + string(data) + markerEnd + "\n"
}

type ownIssue struct {
	github.Issue
	marker
}

// Name implements [Sink].
func (s *Issues) Name() string { return "issues:" + s.Watch }

// identify learns whose issues are ours.
func (s *Issues) identify(ctx context.Context, j *cycle.Journal) (err error) {
	if s.author != "" {
		return nil
	}
	if s.author, err = s.GitHub.Login(ctx); err != nil || s.author != "" {
		return advise(err)
	}
	s.author, s.app = github.ActionsBot, true
	for _, r := range j.Receipts {
		if r.Sink == s.Name() && strings.HasSuffix(r.Author, "[bot]") {
			s.author = r.Author
		}
	}
	return nil
}

// own picks out this watch's issues. Anybody can paste a marker, so the author must be us too.
func (s *Issues) own(issues []github.Issue) (own []ownIssue) {
	for _, issue := range issues {
		line, _, _ := strings.Cut(issue.Body, markerEnd)
		data, marked := strings.CutPrefix(line, markerStart)
		var m marker
		if marked && issue.PullRequest == nil && s.wrote(issue.User) && json.Unmarshal([]byte(data), &m) == nil && m.Watch == s.Watch {
			own = append(own, ownIssue{issue, m})
		}
	}
	return own
}

func (s *Issues) wrote(user github.User) bool {
	return strings.EqualFold(user.Login, s.author) || s.app && s.unsure && user.Type == "Bot"
}

// survey finds the open issue of each kind.
func (s *Issues) survey(ctx context.Context, j *cycle.Journal) error {
	s.open = nil
	if err := s.identify(ctx, j); err != nil {
		return err
	}
	issues, err := s.GitHub.OpenIssues(ctx, s.author)
	if err == nil && s.unsure {
		var newest []github.Issue
		newest, err = s.GitHub.NewestIssues(ctx)
		issues = append(issues, newest...)
	}
	if err != nil {
		return advise(err)
	}
	s.open = map[cycle.IncidentKind]ownIssue{}
	for _, issue := range s.own(issues) {
		if issue.Number > s.open[issue.Kind].Number {
			s.open[issue.Kind] = issue
		}
	}
	return nil
}

// States implements [Sink]. People close issues, and receipts get lost with their artifact.
func (s *Issues) States(ctx context.Context, j *cycle.Journal) (map[cycle.IncidentKind]incident.State, error) {
	if err := s.survey(ctx, j); err != nil {
		return nil, err
	}
	standings := incident.States(j, s.Name())
	for _, kind := range cycle.IncidentKinds {
		standing := standings[kind]
		issue, open := s.open[kind]
		// Receipts that are behind the issue would count recovery from too early.
		if ref := strconv.Itoa(issue.Number); open && ref != standing.Ref {
			standing = incident.State{Ref: ref, Key: issue.Key, At: issue.At}
		} else if open && issue.At.After(standing.At) && j.Index(issue.Key) < 0 {
			standing.Key, standing.At = issue.Key, issue.At
		}
		standing.Open, standing.Digest = open, issue.Digest
		standings[kind] = standing
	}
	return standings, nil
}

// Send implements [Sink].
func (s *Issues) Send(ctx context.Context, m dossier.Message) (ref, author string, err error) {
	issue := s.open[m.Kind]
	mark := marker{Watch: s.Watch, Kind: m.Kind, Key: m.Entry.Key, At: m.Entry.At, Digest: m.Digest, Previous: issue.Previous}
	switch m.Step {
	case cycle.StepOpen:
		mark.Previous, _ = strconv.Atoi(m.Ref) // empty for the first
		issue, err = s.create(ctx, mark, m.Title(), m.Body(mark.Previous), s.Assignees)
	case cycle.StepClose:
		if err = s.commentOnce(ctx, issue, "closed-after-"+issue.Key, m.Comment()); err == nil {
			err = s.GitHub.CloseIssue(ctx, issue.Number)
		}
		return strconv.Itoa(issue.Number), issue.User.Login, advise(err)
	case cycle.StepGrow:
		// The comment first: the body's marker says that people have been told.
		if err = s.commentOnce(ctx, issue, m.Entry.Key, m.Comment()); err != nil {
			break
		}
		fallthrough
	case cycle.StepQuiet:
		err = s.GitHub.EditIssue(ctx, issue.Number, m.Title(), mark.line()+m.Body(mark.Previous))
	}
	s.URL = cmp.Or(s.URL, issue.URL)
	return strconv.Itoa(issue.Number), issue.User.Login, advise(err)
}

func (s *Issues) create(ctx context.Context, mark marker, title, body string, assignees []string) (ownIssue, error) {
	issue, err := s.GitHub.CreateIssue(ctx, title, mark.line()+body, s.Labels, assignees)
	s.unsure = s.unsure || err != nil
	return ownIssue{issue, mark}, unsure(err)
}

// commentOnce comments unless an earlier try, whose answer was lost, already has.
func (s *Issues) commentOnce(ctx context.Context, issue ownIssue, key, body string) error {
	line := marker{Watch: s.Watch, Kind: issue.Kind, Key: key}.line()
	if issue.Comments > 0 {
		comments, err := s.GitHub.Comments(ctx, issue.Number, time.Time{})
		if err != nil || slices.ContainsFunc(comments, func(c github.Comment) bool { return s.wrote(c.User) && strings.HasPrefix(c.Body, line) }) {
			return err
		}
	}
	return unsure(s.GitHub.AddComment(ctx, issue.Number, line+body))
}

// unsure marks the failure of a write unless GitHub plainly refused it.
func unsure(err error) error {
	if err == nil || github.Status(err)/100 == 4 {
		return err
	}
	return fmt.Errorf("%w (%w)", err, errUnsure)
}

// advise adds the fix to a refusal.
func advise(err error) error {
	switch github.Status(err) {
	case http.StatusUnauthorized:
		return fmt.Errorf("%w; the GitHub token is wrong or has expired", err)
	case http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%w; the token needs the permission issues: write", err)
	case http.StatusGone:
		return fmt.Errorf(`%w; issues are disabled in this repository, so enable them or set destination = "none"`, err)
	}
	return err
}
