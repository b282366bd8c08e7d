package web

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// RetryPolicy says how long the operator waits for a server, and between attempts.
type RetryPolicy struct {
	// Timeout bounds one attempt.
	Timeout time.Duration
	// Second is the unit of every pause between attempts. Tests shorten it.
	Second time.Duration
}

// Usual is the policy that users get.
var Usual = RetryPolicy{Timeout: 30 * time.Second, Second: time.Second}

const (
	maxRetries = 3
	// longestPause is the most seconds that a server may ask for and still be tried again.
	longestPause = 90
	// secondaryLimitPause is the seconds that GitHub advises when a rate limit names no time.
	secondaryLimitPause = 60
)

// Client returns a client that makes up to four attempts at a request, and
// follows no redirect, so that no credential travels on. repeatable says
// whether doing a request twice is harmless.
//
//	answer                        tried again
//	429, or 403 with a pause      always, since the server did nothing
//	5xx, or no answer             if the request is repeatable
//	a pause of over 90 seconds    never
//	anything else                 never
func (p RetryPolicy) Client(repeatable func(*http.Request) bool) *http.Client {
	transport := retryingTransport{
		policy:     p,
		repeatable: repeatable,
		once:       &http.Client{Timeout: p.Timeout, CheckRedirect: refuseRedirect},
	}

	return &http.Client{Transport: transport, CheckRedirect: refuseRedirect}
}

// Always says that any request may be repeated.
func Always(*http.Request) bool { return true }

func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Pause waits before another attempt, and reports whether there is time for one.
func (p RetryPolicy) Pause(ctx context.Context, attempt int) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(p.Second << attempt):
		return true
	}
}

// retryingTransport sets the library up afresh for each request, because the
// library's own hook is not told which request failed.
type retryingTransport struct {
	policy     RetryPolicy
	repeatable func(*http.Request) bool
	// once makes a single attempt.
	once *http.Client
}

func (t retryingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	client := &retryablehttp.Client{
		HTTPClient:   t.once,
		RetryMax:     maxRetries,
		Backoff:      t.policy.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, resp *http.Response, err error) (bool, error) {
			return t.policy.shouldRetry(ctx, t.repeatable(req), resp, err)
		},
	}

	resp, err := (&retryablehttp.RoundTripper{Client: client}).RoundTrip(req)

	// The library gives both when the context ends just as an answer comes. No caller would close that answer.
	if err != nil && resp != nil {
		resp.Body.Close()

		return nil, err
	}

	return resp, err
}

// shouldRetry applies the table at [RetryPolicy.Client] to one attempt. resp is nil if no answer came.
func (p RetryPolicy) shouldRetry(ctx context.Context, repeatable bool, resp *http.Response, err error) (bool, error) {
	seconds, asked := askedPause(resp)
	if asked && (repeatable || resp.StatusCode < http.StatusInternalServerError) {
		return seconds <= longestPause && p.canWait(ctx, seconds), nil
	}

	transient, err := retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	rateLimited := resp != nil && resp.StatusCode == http.StatusTooManyRequests

	return transient && (repeatable || rateLimited), err
}

// canWait reports whether a pause would end before the context does.
func (p RetryPolicy) canWait(ctx context.Context, seconds int64) bool {
	deadline, bounded := ctx.Deadline()

	return !bounded || time.Until(deadline) > time.Duration(seconds)*p.Second
}

// backoff returns the pause that the server asked for, or else 1, 2 and then 4 seconds.
func (p RetryPolicy) backoff(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
	if seconds, asked := askedPause(resp); asked {
		return time.Duration(seconds) * p.Second
	}

	return p.Second << attempt
}

// askedPause returns the seconds that a refusal asks for. It reads the headers in the order that GitHub documents.
func askedPause(resp *http.Response) (seconds int64, asked bool) {
	if resp == nil || !mayAskForPause(resp.StatusCode) {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		return max(seconds, 0), true
	}

	reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64)
	switch {
	case err != nil:
		return 0, false
	case resp.Header.Get("X-Ratelimit-Remaining") == "0":
		return max(reset-time.Now().Unix()+1, 0), true
	case resp.StatusCode == http.StatusTooManyRequests:
		return secondaryLimitPause, true
	default:
		return 0, false
	}
}

func mayAskForPause(status int) bool {
	return status == http.StatusForbidden ||
		status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
}
