// Package githubtest is a stateful stand-in for GitHub on loopback: the REST
// calls that the operator makes, the artifact service and its blob host.
package githubtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The one repository, and the tokens that it takes.
const (
	Repository   = "acme/shop"
	RepositoryID = 77
	Token        = "ghs_workflowTokenForTheFake"
	// UserToken is a personal token of the account called UserLogin.
	UserToken = "ghp_personalTokenForTheFake"
	UserLogin = "release-robot"
)

// Fault is what goes wrong with one request.
type Fault int

// The faults. Any other value is the status to answer with, before doing anything.
const (
	None Fault = iota
	// Hang never answers.
	Hang
	// Lost does the work, then answers 502.
	Lost
)

// Exchange is one request and its answer.
type Exchange struct {
	Request     *http.Request
	Body, Reply []byte
	Status      int
	Fault       Fault
}

// REST reports whether the request counts against the REST API's rate limit.
func (e Exchange) REST() bool {
	return !strings.HasPrefix(e.Request.URL.Path, "/twirp/") && !strings.HasPrefix(e.Request.URL.Path, "/blob/")
}

// Server is the fake. Its fields may be read and set between jobs.
type Server struct {
	URL string
	// Now is GitHub's clock.
	Now time.Time
	// Fault, if set, picks the fault of each request.
	Fault func(*http.Request) Fault
	// Bot is the author of what the workflow's token writes.
	Bot string
	// Writers have write access.
	Writers map[string]bool
	Public  bool
	// Files are the repository's contents.
	Files map[string]string

	Issues    []*Issue
	Runs      []*Run
	Artifacts []*Artifact
	Exchanges []Exchange
	// Routes are the REST calls that it knows.
	Routes []string

	mu      sync.Mutex
	mux     *http.ServeMux
	servers []*httptest.Server
	blobURL string
	labels  map[string]bool
	ids     int64
}

// New starts a fake whose clock stands at now.
func New(now time.Time) *Server {
	s := &Server{Now: now, Bot: "github-actions[bot]", Writers: map[string]bool{}, Files: map[string]string{}, labels: map[string]bool{}, mux: http.NewServeMux()}
	s.routeRepository()
	s.routeIssues()
	s.routeActions()
	s.routeUploads()
	s.servers = []*httptest.Server{httptest.NewServer(s), httptest.NewServer(s)}
	s.URL, s.blobURL = s.servers[0].URL, s.servers[1].URL
	return s
}

// Close stops the fake.
func (s *Server) Close() {
	for _, server := range s.servers {
		server.Close()
	}
}

// Do runs f while no request is being served.
func (s *Server) Do(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails in its handler
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply, fault := httptest.NewRecorder(), None
	s.Do(func() {
		if s.Fault != nil {
			fault = s.Fault(r)
		}
		if fault == None || fault == Lost {
			s.mux.ServeHTTP(reply, r)
		}
		s.Exchanges = append(s.Exchanges, Exchange{r, body, reply.Body.Bytes(), reply.Code, fault})
	})
	switch fault {
	case None:
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	case Hang:
		<-r.Context().Done()
	case Lost:
		http.Error(w, "bad gateway", http.StatusBadGateway)
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "2")
		fallthrough
	default:
		answer(w, int(fault), object{"message": http.StatusText(int(fault))})
	}
}

type object = map[string]any

func answer(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v)
}

// handler answers a REST call. Patterns are spelled as in GitHub's OpenAPI description.
type handler func(w http.ResponseWriter, r *http.Request) (int, any)

var notFound = object{"message": "Not Found"}

func (s *Server) rest(pattern string, h handler) {
	s.Routes = append(s.Routes, pattern)
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		switch token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
		case token != Token && token != UserToken:
			answer(w, http.StatusUnauthorized, object{"message": "Bad credentials"})
		case r.PathValue("owner") != "" && r.PathValue("owner")+"/"+r.PathValue("repo") != Repository:
			answer(w, http.StatusNotFound, notFound)
		default:
			status, v := h(w, r)
			answer(w, status, v)
		}
	})
}

// page returns the page of items that was asked for, and links the next.
func page[T any](w http.ResponseWriter, r *http.Request, items []T, show func(T) object) []object {
	query := r.URL.Query()
	size, number := 30, max(atoi(query.Get("page")), 1)
	if asked := atoi(query.Get("per_page")); asked > 0 {
		size = min(asked, 100)
	}
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	shown := []object{}
	for _, item := range items[min((number-1)*size, len(items)):min(number*size, len(items))] {
		shown = append(shown, show(item))
	}
	return shown
}

func atoi(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// id returns a new id. As on GitHub, they do not come in order.
func (s *Server) id() int64 {
	s.ids++
	return 1000 + s.ids*7919%1_000_003
}

// tick returns the time of an event, each a second after the last.
func (s *Server) tick() time.Time {
	s.Now = s.Now.Add(time.Second)
	return s.Now
}

// Clock returns GitHub's time, for a runner whose clock is right.
func (s *Server) Clock() (now time.Time) {
	s.Do(func() { now = s.tick() })
	return now
}

func (s *Server) routeRepository() {
	s.rest("GET /user", func(_ http.ResponseWriter, r *http.Request) (int, any) {
		if login := s.caller(r); login == UserLogin {
			return http.StatusOK, user(login)
		}
		return http.StatusForbidden, object{"message": "Resource not accessible by integration"}
	})
	s.rest("GET /repos/{owner}/{repo}", func(http.ResponseWriter, *http.Request) (int, any) { return http.StatusOK, s.repository() })
	s.rest("GET /repos/{owner}/{repo}/contents/{path...}", func(_ http.ResponseWriter, r *http.Request) (int, any) {
		if text, ok := s.Files[r.PathValue("path")]; ok {
			return http.StatusOK, object{"type": "file", "encoding": "base64", "content": []byte(text)}
		}
		return http.StatusNotFound, notFound
	})
	s.rest("GET /repos/{owner}/{repo}/collaborators/{username}/permission", func(_ http.ResponseWriter, r *http.Request) (int, any) {
		if s.Writers[r.PathValue("username")] {
			return http.StatusOK, object{"permission": "write"}
		}
		return http.StatusOK, object{"permission": "read"}
	})
}

func (s *Server) repository() object {
	return object{"id": RepositoryID, "default_branch": "main", "private": !s.Public}
}

func (s *Server) caller(r *http.Request) string {
	if strings.HasSuffix(r.Header.Get("Authorization"), UserToken) {
		return UserLogin
	}
	return s.Bot
}

func user(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}
