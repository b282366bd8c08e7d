// Package web makes the operator's HTTP clients: bounded in time, patient with
// rate limits, and silent about addresses, which may be secrets.
package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/operator/operator/internal/disk"
)

// RetryPolicy is how long the operator waits on a server.
type RetryPolicy struct {
	// Timeout bounds one attempt.
	Timeout time.Duration
	// Second is the unit of every pause between attempts.
	Second time.Duration
}

// Usual is the retry that users get.
var Usual = RetryPolicy{Timeout: 30 * time.Second, Second: time.Second}

const (
	retries = 3
	// longestPause, in seconds, is the most that a server may ask for and be waited on.
	longestPause = 90
)

// Client returns a client that follows no redirect, so that no credential
// travels on. It repeats a request that was rate limited, and one that failed
// otherwise if repeatable says that doing it twice is harmless.
func (p RetryPolicy) Client(repeatable func(*http.Request) bool) *http.Client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	once := &http.Client{Timeout: p.Timeout, CheckRedirect: stay}
	return &http.Client{CheckRedirect: stay, Transport: transport(func(req *http.Request) (*http.Response, error) {
		return (&retryablehttp.RoundTripper{Client: &retryablehttp.Client{
			HTTPClient: once, RetryMax: retries, Backoff: p.backoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
			CheckRetry: func(ctx context.Context, resp *http.Response, err error) (bool, error) {
				if seconds, asked := askedPause(resp); asked && (resp.StatusCode < 500 || repeatable(req)) {
					return seconds <= longestPause && p.canWait(ctx, seconds), nil
				}
				again, err := retryablehttp.DefaultRetryPolicy(ctx, resp, err)
				return again && (repeatable(req) || resp != nil && resp.StatusCode == http.StatusTooManyRequests), err
			},
		}}).RoundTrip(req)
	})}
}

// Always says that any request may be repeated.
func Always(*http.Request) bool { return true }

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) { return t(req) }

func (p RetryPolicy) canWait(ctx context.Context, seconds int64) bool {
	deadline, bounded := ctx.Deadline()
	return !bounded || time.Until(deadline) > time.Duration(seconds)*p.Second
}

func (p RetryPolicy) backoff(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
	if seconds, asked := askedPause(resp); asked {
		return time.Duration(seconds) * p.Second
	}
	return p.Second << attempt
}

// Pause waits before another attempt, and reports whether there is time for one.
func (p RetryPolicy) Pause(ctx context.Context, attempt int) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(p.Second << attempt):
		return true
	}
}

// askedPause returns the seconds that a refusal asks for, in the order that GitHub documents.
func askedPause(resp *http.Response) (int64, bool) {
	if resp == nil || resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode < 500 {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		return max(seconds, 0), true
	}
	reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64)
	switch {
	case err == nil && resp.Header.Get("X-Ratelimit-Remaining") == "0":
		return max(reset-time.Now().Unix()+1, 0), true
	case err == nil && resp.StatusCode == http.StatusTooManyRequests:
		return 60, true // a secondary limit of GitHub's that names no time
	}
	return 0, false
}

// StatusError is an answer other than success. Body is the server's, and not for publishing.
type StatusError struct {
	Code int
	Body []byte
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
}

// Request is one call. Body may be nil.
type Request struct {
	Method, URL string
	Header      map[string]string
	Body        []byte
	// Limit bounds the answer, in bytes. The default is 1 MiB.
	Limit int64
}

// Do makes the request and returns the answer's body. Its errors never hold the address.
func Do(ctx context.Context, client *http.Client, r Request) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, errors.New("the address is not a URL")
	}
	req.Header.Set("User-Agent", "operator")
	for name, value := range r.Header {
		req.Header.Set(name, value)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, addressless(err)
	}
	defer resp.Body.Close()
	body, err := disk.ReadAll(resp.Body, "the answer", resp.ContentLength, max(r.Limit, 1<<20))
	if resp.StatusCode/100 != 2 {
		return nil, &StatusError{Code: resp.StatusCode, Body: body}
	}
	return body, addressless(err)
}

func addressless(err error) error {
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return errors.New("the server did not answer in time")
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the server's name was not found")
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return addressless(failure.Err)
	}
	return err
}

// IsURL reports whether address is one that Do can call.
func IsURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
}
