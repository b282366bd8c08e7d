package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

// GitHub's limits, in characters.
const maxBody, maxTitle = 65_536, 256

// Issue is an issue with its comments.
type Issue struct {
	Number              int
	Author, Title, Body string
	// FirstBody is what people were notified with.
	FirstBody         string
	Labels, Assignees []string
	Closed            bool
	Updated           time.Time
	Comments          []*Comment
}

// Comment is a comment on an issue.
type Comment struct {
	ID           int64
	Author, Body string
	At           time.Time
	Reactions    []string
}

// OpenIssue opens an issue in somebody's name.
func (s *Server) OpenIssue(author, title, body string) *Issue {
	issue := &Issue{Number: len(s.Issues) + 1, Author: author, Title: title, Body: body, FirstBody: body, Updated: s.tick()}
	s.Issues = append(s.Issues, issue)
	return issue
}

// Comment comments in somebody's name.
func (s *Server) Comment(issue *Issue, author, body string) *Comment {
	comment := &Comment{ID: s.id(), Author: author, Body: body, At: s.tick()}
	issue.Comments, issue.Updated = append(issue.Comments, comment), comment.At
	return comment
}

func (i *Issue) state() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}

func (i *Issue) show() object {
	return object{
		"number": i.Number, "title": i.Title, "body": i.Body, "state": i.state(), "user": user(i.Author), "comments": len(i.Comments),
		"updated_at": stamp(i.Updated), "html_url": fmt.Sprintf("https://github.example/%s/issues/%d", Repository, i.Number),
	}
}

func (c *Comment) show() object {
	return object{"id": c.ID, "body": c.Body, "user": user(c.Author), "created_at": stamp(c.At)}
}

// written is the body of any write.
type written struct {
	Title, Body, State, Name, Content string
	Labels, Assignees                 []string
}

// write routes a call with a body, on an issue if its path names one.
func (s *Server) write(pattern string, h func(r *http.Request, in written, issue *Issue) (int, any)) {
	s.rest(pattern, func(_ http.ResponseWriter, r *http.Request) (int, any) {
		var in written
		if json.NewDecoder(r.Body).Decode(&in) != nil || utf8.RuneCountInString(in.Body) > maxBody || utf8.RuneCountInString(in.Title) > maxTitle {
			return http.StatusUnprocessableEntity, object{"message": "Validation Failed"}
		}
		issue := s.issue(r)
		if issue == nil && r.PathValue("issue_number") != "" {
			return http.StatusNotFound, notFound
		}
		return h(r, in, issue)
	})
}

func (s *Server) issue(r *http.Request) *Issue {
	if n := atoi(r.PathValue("issue_number")); n >= 1 && n <= len(s.Issues) {
		return s.Issues[n-1]
	}
	return nil
}

func since(r *http.Request) time.Time {
	t, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since"))
	return t
}

func (s *Server) routeIssues() {
	s.rest("GET /repos/{owner}/{repo}/issues", func(w http.ResponseWriter, r *http.Request) (int, any) {
		creator, state := r.URL.Query().Get("creator"), cmp.Or(r.URL.Query().Get("state"), "open")
		found := slices.DeleteFunc(slices.Clone(s.Issues), func(i *Issue) bool {
			return creator != "" && i.Author != creator || state != "all" && state != i.state() || i.Updated.Before(since(r))
		})
		slices.Reverse(found)
		return http.StatusOK, page(w, r, found, (*Issue).show)
	})
	s.write("POST /repos/{owner}/{repo}/issues", func(r *http.Request, in written, _ *Issue) (int, any) {
		if slices.ContainsFunc(in.Labels, func(l string) bool { return !s.labels[l] }) || slices.ContainsFunc(in.Assignees, func(a string) bool { return !s.Writers[a] }) {
			return http.StatusUnprocessableEntity, object{"message": "Validation Failed"}
		}
		issue := s.OpenIssue(s.caller(r), in.Title, in.Body)
		issue.Labels, issue.Assignees = in.Labels, in.Assignees
		return http.StatusCreated, issue.show()
	})
	s.write("PATCH /repos/{owner}/{repo}/issues/{issue_number}", func(_ *http.Request, in written, issue *Issue) (int, any) {
		issue.Title, issue.Body, issue.Updated = cmp.Or(in.Title, issue.Title), cmp.Or(in.Body, issue.Body), s.tick()
		issue.Closed = cmp.Or(in.State, issue.state()) == "closed"
		return http.StatusOK, issue.show()
	})
	s.write("POST /repos/{owner}/{repo}/labels", func(_ *http.Request, in written, _ *Issue) (int, any) {
		if s.labels[in.Name] {
			return http.StatusUnprocessableEntity, object{"message": "Validation Failed"}
		}
		s.labels[in.Name] = true
		return http.StatusCreated, object{"name": in.Name}
	})
	s.routeComments()
}

func (s *Server) routeComments() {
	s.rest("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", func(w http.ResponseWriter, r *http.Request) (int, any) {
		issue := s.issue(r)
		if issue == nil {
			return http.StatusNotFound, notFound
		}
		found := slices.DeleteFunc(slices.Clone(issue.Comments), func(c *Comment) bool { return c.At.Before(since(r)) })
		return http.StatusOK, page(w, r, found, (*Comment).show)
	})
	s.write("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", func(r *http.Request, in written, issue *Issue) (int, any) {
		return http.StatusCreated, s.Comment(issue, s.caller(r), in.Body).show()
	})
	s.write("POST /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions", func(r *http.Request, in written, _ *Issue) (int, any) {
		for _, issue := range s.Issues {
			for _, c := range issue.Comments {
				if c.ID == int64(atoi(r.PathValue("comment_id"))) {
					c.Reactions = append(c.Reactions, in.Content)
					return http.StatusCreated, object{"content": in.Content}
				}
			}
		}
		return http.StatusNotFound, notFound
	})
}
