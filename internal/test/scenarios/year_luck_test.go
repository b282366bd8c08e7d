package scenarios_test

import (
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
)

// yearCurse is what is meant to go wrong around one job.
type yearCurse string

const (
	noCurse          yearCurse = ""
	someRequestsFail yearCurse = "some requests fail"
	aSinkIsDown      yearCurse = "a sink is down"
	aStoreIsDown     yearCurse = "an artifact service is down"
	theDiskIsFull    yearCurse = "the disk is full"
	theClockIsAhead  yearCurse = "the clock is a year ahead"
	theClockIsBehind yearCurse = "the clock is a year behind"
	killedAtARequest yearCurse = "killed at a request"
	killedByTheSuite yearCurse = "killed by the suite"
)

// The parts of the world that a request can be for.
const (
	toIssues  = "issues"
	toWebhook = "webhook"
	toRecall  = "recall"
	toUpload  = "upload"
)

// What may go wrong with a request, and the requests that fail together.
var (
	yearFaults      = []githubtest.Fault{http.StatusInternalServerError, http.StatusTooManyRequests, githubtest.Lost}
	yearSinkRoutes  = []string{`/issues`, `POST .*/issues`, secretPath, secretPath + `|/issues`}
	yearStoreRoutes = []string{`/actions/`, `/blob/`, `CreateArtifact`, `FinalizeArtifact`}
)

// yearCurses returns a deck for a hundred jobs: the curses of any year, those given, and good luck for the rest.
func yearCurses(more ...[]yearCurse) *yearDeck[yearCurse] {
	cards := slices.Concat(
		someRequestsFail.times(12),
		aSinkIsDown.times(9),
		theClockIsAhead.times(2),
		theClockIsBehind.times(2),
		slices.Concat(more...),
	)

	return &yearDeck[yearCurse]{cards: append(cards, noCurse.times(100-len(cards))...)}
}

func (c yearCurse) times(n int) []yearCurse { return slices.Repeat([]yearCurse{c}, n) }

// yearLuck carries out one job's curse, and keeps what came of it.
type yearLuck struct {
	curse yearCurse
	// skew is how wrong the operator's clock is.
	skew time.Duration

	mu sync.Mutex
	// random is a stream of its own, because requests come from goroutines.
	random *rand.Rand
	// fault picks what goes wrong with a request.
	fault func(*http.Request) githubtest.Fault
	// failed and lostReply have the parts of the world in which a request did so.
	failed    map[string]bool
	lostReply map[string]bool
	killed    bool
}

// drawLuck picks the luck of the next job, and hands it the requests. Kills and full disks are for each way to add.
func (y *year) drawLuck(curses *yearDeck[yearCurse]) *yearLuck {
	l := &yearLuck{
		random:    rand.New(rand.NewPCG(y.random.Uint64(), 0)),
		fault:     func(*http.Request) githubtest.Fault { return githubtest.None },
		failed:    map[string]bool{},
		lostReply: map[string]bool{},
	}
	if !y.calm {
		l.curse = curses.draw(y.random)
	}

	switch l.curse {
	case someRequestsFail:
		l.failAtRandom(pick(l.random, []int{5, 30, 70}))
	case aSinkIsDown:
		l.failAll(pick(l.random, yearSinkRoutes))
	case aStoreIsDown:
		l.failAll(pick(l.random, yearStoreRoutes))
	case theClockIsAhead:
		l.skew = 365 * day
	case theClockIsBehind:
		l.skew = -365 * day
	}

	y.sinks.failWith(l.meet)

	return l
}

func (l *yearLuck) failAtRandom(percent int) {
	l.fault = func(*http.Request) githubtest.Fault {
		if l.random.IntN(100) < percent {
			return pick(l.random, yearFaults)
		}

		return githubtest.None
	}
}

func (l *yearLuck) failAll(pattern string) {
	matches := regexp.MustCompile(pattern).MatchString
	fault := pick(l.random, yearFaults)

	l.fault = func(request *http.Request) githubtest.Fault {
		if matches(request.Method + " " + request.URL.Path) {
			return fault
		}

		return githubtest.None
	}
}

// killAfter lets so many of the requests that count through. The job is killed
// during the next, which may yet be carried out, and nothing more gets out.
func (l *yearLuck) killAfter(requests int, counts func(*http.Request) bool, kill func()) {
	last := pick(l.random, []githubtest.Fault{githubtest.Lost, http.StatusServiceUnavailable})

	l.fault = func(request *http.Request) githubtest.Fault {
		switch {
		case l.killed:
			return http.StatusServiceUnavailable
		case !counts(request):
			return githubtest.None
		case requests > 0:
			requests--

			return githubtest.None
		}

		l.killed = true
		kill()

		return last
	}
}

// meet returns the fault of a request, and notes it.
func (l *yearLuck) meet(request *http.Request) githubtest.Fault {
	l.mu.Lock()
	defer l.mu.Unlock()

	fault := l.fault(request)
	if fault != githubtest.None {
		l.failed[partOf(request)] = true
	}
	if fault == githubtest.Lost && isWrite(request) {
		l.lostReply[partOf(request)] = true
	}

	return fault
}

func isWrite(request *http.Request) bool { return request.Method != http.MethodGet }

// partOf returns the part of the world that a request is for.
func partOf(request *http.Request) string {
	path := request.URL.Path
	isBlob := strings.HasPrefix(path, "/blob/")

	switch {
	case path == secretPath:
		return toWebhook
	case strings.HasPrefix(path, "/twirp/") || isBlob && isWrite(request):
		return toUpload
	case strings.Contains(path, "/actions/") || isBlob:
		return toRecall
	default:
		return toIssues
	}
}
