package scenarios_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/oracle"
)

var (
	// hiddenText is what GitHub does not show to people.
	hiddenText = regexp.MustCompile(`(?s)<!--.*?-->\s*`)
	// goodNews starts a comment that ends an incident.
	goodNews = regexp.MustCompile(`^\W*(Recovered|Closed)`)
)

// yearSinks is the issues and the webhook, as the people who follow them see them.
type yearSinks struct {
	repo *repo
	// url is that of a front for both. GitHub's lock guards all that it keeps.
	url   string
	fault func(*http.Request) githubtest.Fault

	// events are the webhook's bodies since the last look.
	events []string
	// comments counts those of each issue that has been seen, and closed has the issues seen closed.
	comments map[int]int
	closed   map[int]bool
}

func newYearSinks(r *repo) *yearSinks {
	s := &yearSinks{repo: r, comments: map[int]int{}, closed: map[int]bool{}}
	server := httptest.NewServer(s)
	r.t.Cleanup(server.Close)
	s.url = server.URL

	return s
}

// failWith has pick choose the fault of each request to GitHub or to the webhook.
func (s *yearSinks) failWith(pick func(*http.Request) githubtest.Fault) {
	s.repo.failWith(pick)
	s.repo.Do(func() { s.fault = pick })
}

// ServeHTTP is the webhook, and passes any other request to GitHub.
func (s *yearSinks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w = noPause{w}
	if r.URL.Path != secretPath {
		s.repo.ServeHTTP(w, r)

		return
	}

	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the sender was killed
	}

	s.repo.Do(func() { w.WriteHeader(s.take(r, string(body))) })
}

// take keeps an event unless its fault prevents that, and returns the status to answer with.
func (s *yearSinks) take(r *http.Request, body string) int {
	fault := s.fault(r)
	if fault != githubtest.None && fault != githubtest.Lost {
		return int(fault)
	}

	s.events = append(s.events, body)
	if fault == githubtest.Lost {
		return http.StatusBadGateway
	}

	return http.StatusOK
}

// noPause has each failure ask to be tried again at once, since a real binary waits in real seconds.
type noPause struct{ http.ResponseWriter }

func (w noPause) WriteHeader(status int) {
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		w.Header().Set("Retry-After", "0")
	}

	w.ResponseWriter.WriteHeader(status)
}

// deliveries returns what each sink has received since the last look.
func (s *yearSinks) deliveries(luck *yearLuck) map[oracle.Sink]oracle.Delivery {
	return map[oracle.Sink]oracle.Delivery{
		oracle.Issues: {
			Notices:   s.issueNotices(),
			Failed:    luck.failed[toIssues],
			LostReply: luck.lostReply[toIssues],
		},
		oracle.Webhook: {
			Notices:   s.webhookNotices(),
			Failed:    luck.failed[toWebhook],
			LostReply: luck.lostReply[toWebhook],
		},
	}
}

func (s *yearSinks) webhookNotices() []oracle.Notice {
	var notices []oracle.Notice
	for _, body := range s.events {
		e := decode[event](s.repo.t, body)
		closes := e.Event == "recovered" || e.Event == "accepted"
		notices = append(notices, oracle.Notice{Incident: e.IncidentID, Closes: closes, Text: body})
	}
	s.events = nil

	return notices
}

// issueNotices returns the new issues, comments and closings. An edit notifies nobody.
func (s *yearSinks) issueNotices() []oracle.Notice {
	var notices []oracle.Notice
	for _, issue := range s.repo.Issues {
		if strings.HasPrefix(issue.Title, "Holds waiting") {
			continue
		}

		number := strconv.Itoa(issue.Number)
		for _, text := range s.newTexts(issue) {
			if !goodNews.MatchString(text) {
				notices = append(notices, oracle.Notice{Incident: number, Text: text})
			}
		}

		if issue.Closed && !s.closed[issue.Number] {
			notices = append(notices, oracle.Notice{Incident: number, Closes: true})
		}
		s.closed[issue.Number] = issue.Closed
	}

	return notices
}

// newTexts returns what an issue has sent to people since the last look.
func (s *yearSinks) newTexts(issue *githubtest.Issue) []string {
	var texts []string
	seen, known := s.comments[issue.Number]
	if !known {
		texts = append(texts, hiddenText.ReplaceAllString(issue.FirstBody, ""))
	}

	for _, comment := range issue.Comments[seen:] {
		texts = append(texts, hiddenText.ReplaceAllString(comment.Body, ""))
	}
	s.comments[issue.Number] = len(issue.Comments)

	return texts
}

func (s *yearSinks) openIssues() []*githubtest.Issue {
	return slices.DeleteFunc(slices.Clone(s.repo.Issues), func(issue *githubtest.Issue) bool { return issue.Closed })
}

func (s *yearSinks) closeAsPerson(issue *githubtest.Issue) {
	s.repo.Do(func() { issue.Closed = true })
	s.closed[issue.Number] = true
}
