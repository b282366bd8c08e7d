package scenarios_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// timedOut is the fault of a request that the server never acts on, and whose
// time runs out. Unlike githubtest.Hang it needs no short time-out, which a
// healthy request would miss too on a busy machine: the server answers with this
// status, which no real one uses, and [impatient] turns that into the time-out.
const timedOut githubtest.Fault = 599

// always is the number of requests that a lasting fault spoils.
const always = -1

// The requests that list a repository's artifacts, and that open an issue.
const (
	listArtifacts = `GET .*/actions/artifacts$`
	openIssue     = `POST .*/issues$`
)

// impatient is a transport on which a request with the fault timedOut times out at once.
// It also hides CloseIdleConnections, which each test server calls as it stops,
// and which can break a request of another test.
type impatient struct{ next http.RoundTripper }

func (i impatient) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := i.next.RoundTrip(request)
	if err != nil || response.StatusCode != int(timedOut) {
		return response, err
	}

	response.Body.Close()

	return nil, context.DeadlineExceeded
}

// failWith has pick choose the fault of each request to GitHub from now on.
func (r *repo) failWith(pick func(*http.Request) githubtest.Fault) {
	r.Do(func() { r.Fault = pick })
}

// fail gives a fault to the next requests to GitHub that match a pattern of
// method and path, such as `POST .*/issues$`. It replaces any earlier fault.
func (r *repo) fail(pattern string, fault githubtest.Fault, times int) {
	matches := regexp.MustCompile(pattern).MatchString

	r.failWith(func(request *http.Request) githubtest.Fault {
		if times == 0 || !matches(request.Method+" "+request.URL.Path) {
			return githubtest.None
		}
		times--

		return fault
	})
}

// mend makes GitHub answer every request again.
func (r *repo) mend() { r.failWith(nil) }

// fillDisk makes every write to the journal in a folder fail.
func (r *repo) fillDisk(dir string) {
	decisions := filepath.Join(dir, ".operator", "decisions")
	Must(r.t, os.MkdirAll(decisions, 0o777))
	Must(r.t, os.Symlink("/dev/full", filepath.Join(decisions, "support.jsonl")))
}
