package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

// GitHub's limits, in characters.
const (
	maxBody  = 65_536
	maxTitle = 256
)

// Issue is an issue with its comments.
type Issue struct {
	Number int
	Author string
	Title  string
	Body   string
	// FirstBody is what people were notified with.
	FirstBody string
	Labels    []string
	Assignees []string
	Closed    bool
	Updated   time.Time
	Comments  []*Comment
}

// OpenIssue opens an issue in somebody's name.
func (s *Server) OpenIssue(author, title, body string) *Issue {
	issue := &Issue{
		Number:    len(s.Issues) + 1,
		Author:    author,
		Title:     title,
		Body:      body,
		FirstBody: body,
		Updated:   s.tick(),
	}
	s.Issues = append(s.Issues, issue)

	return issue
}

func (i *Issue) state() string {
	if i.Closed {
		return "closed"
	}

	return "open"
}

// show returns the issue as the API has it.
func (i *Issue) show() object {
	return object{
		"number":     i.Number,
		"title":      i.Title,
		"body":       i.Body,
		"state":      i.state(),
		"user":       showUser(i.Author),
		"comments":   len(i.Comments),
		"updated_at": timestamp(i.Updated),
		"html_url":   fmt.Sprintf("%s/%s/issues/%d", webURL, Repository, i.Number),
	}
}

// writeRequest is the body of any call that writes an issue, a label, a comment or a reaction.
type writeRequest struct {
	Title     string
	Body      string
	State     string
	Labels    []string
	Assignees []string
	// Name is a label's.
	Name string
	// Content is a reaction's.
	Content string
}

func (in writeRequest) tooLong() bool {
	return utf8.RuneCountInString(in.Body) > maxBody || utf8.RuneCountInString(in.Title) > maxTitle
}

// routeWrite serves a call with a body. h gets the issue that the path names, or nil if it names none.
func (s *Server) routeWrite(pattern string, h func(r *http.Request, in writeRequest, issue *Issue) (int, any)) {
	s.route(pattern, func(_ http.ResponseWriter, r *http.Request) (int, any) {
		var in writeRequest
		if err := decodeBody(r, &in); err != nil || in.tooLong() {
			return http.StatusUnprocessableEntity, validationFailed
		}

		issue := s.issue(r)
		if issue == nil && r.PathValue("issue_number") != "" {
			return http.StatusNotFound, notFound
		}

		return h(r, in, issue)
	})
}

// issue returns the issue that the request's path names, or nil.
func (s *Server) issue(r *http.Request) *Issue {
	number := atoi(r.PathValue("issue_number"))
	if number < 1 || number > len(s.Issues) {
		return nil
	}

	return s.Issues[number-1]
}

// since returns the time from which a listing is asked for, which is zero for all of it.
func since(r *http.Request) time.Time {
	t, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since"))
	return t
}

func (s *Server) routeIssues() {
	s.route("GET /repos/{owner}/{repo}/issues", s.listIssues)
	s.routeWrite("POST /repos/{owner}/{repo}/issues", s.createIssue)
	s.routeWrite("PATCH /repos/{owner}/{repo}/issues/{issue_number}", s.editIssue)
	s.routeWrite("POST /repos/{owner}/{repo}/labels", s.createLabel)
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request) (int, any) {
	creator := r.URL.Query().Get("creator")
	state := cmp.Or(r.URL.Query().Get("state"), "open")

	found := filter(s.Issues, func(issue *Issue) bool {
		byCreator := creator == "" || issue.Author == creator
		inState := state == "all" || issue.state() == state

		return byCreator && inState && !issue.Updated.Before(since(r))
	})
	slices.Reverse(found)

	return http.StatusOK, page(w, r, found, (*Issue).show)
}

func (s *Server) createIssue(r *http.Request, in writeRequest, _ *Issue) (int, any) {
	unknownLabel := slices.ContainsFunc(in.Labels, func(label string) bool { return !s.labels[label] })
	unassignable := slices.ContainsFunc(in.Assignees, func(login string) bool { return !s.Writers[login] })
	if unknownLabel || unassignable {
		return http.StatusUnprocessableEntity, validationFailed
	}

	issue := s.OpenIssue(s.caller(r), in.Title, in.Body)
	issue.Labels = in.Labels
	issue.Assignees = in.Assignees

	return http.StatusCreated, issue.show()
}

func (s *Server) editIssue(_ *http.Request, in writeRequest, issue *Issue) (int, any) {
	issue.Title = cmp.Or(in.Title, issue.Title)
	issue.Body = cmp.Or(in.Body, issue.Body)
	issue.Closed = cmp.Or(in.State, issue.state()) == "closed"
	issue.Updated = s.tick()

	return http.StatusOK, issue.show()
}

func (s *Server) createLabel(_ *http.Request, in writeRequest, _ *Issue) (int, any) {
	if s.labels[in.Name] {
		return http.StatusUnprocessableEntity, validationFailed
	}

	s.labels[in.Name] = true

	return http.StatusCreated, object{"name": in.Name}
}
