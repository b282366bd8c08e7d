package web

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/testbed"
)

var quick = RetryPolicy{Timeout: time.Minute, Second: time.Microsecond}

func never(*http.Request) bool { return false }

// serve answers every request alike, and counts them.
func serve(t *testing.T, status int, header map[string]string) (address string, attempts *atomic.Int32) {
	t.Helper()

	attempts = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		attempts.Add(1)
		for name, value := range header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)

	return server.URL, attempts
}

func TestWhichAnswersAreTriedAgain(t *testing.T) {
	t.Parallel()

	shortPause := map[string]string{"Retry-After": "90"}
	longPause := map[string]string{"Retry-After": "91"}
	spent := map[string]string{"X-Ratelimit-Reset": "1", "X-Ratelimit-Remaining": "0"}
	unspent := map[string]string{"X-Ratelimit-Reset": "1", "X-Ratelimit-Remaining": "9"}
	elsewhere := map[string]string{"Location": "/elsewhere"}

	tests := []struct {
		name       string
		status     int
		header     map[string]string
		repeatable func(*http.Request) bool
		attempts   int32
	}{
		{name: "a failure that is safe to repeat", status: 502, repeatable: Always, attempts: 4},
		{name: "a failure that is not", status: 502, repeatable: never, attempts: 1},
		{name: "a failure that is not, with a pause", status: 503, header: shortPause, repeatable: never, attempts: 1},
		{name: "a rate limit", status: 429, repeatable: never, attempts: 4},
		{name: "a rate limit with too long a pause", status: 429, header: longPause, repeatable: Always, attempts: 1},
		{name: "forbidden with a pause", status: 403, header: shortPause, repeatable: never, attempts: 4},
		{name: "forbidden with no quota left", status: 403, header: spent, repeatable: never, attempts: 4},
		{name: "forbidden with quota left", status: 403, header: unspent, repeatable: Always, attempts: 1},
		{name: "not found", status: 404, header: shortPause, repeatable: Always, attempts: 1},
		{name: "a redirect", status: 307, header: elsewhere, repeatable: Always, attempts: 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			address, attempts := serve(t, tt.status, tt.header)

			_, err := Do(t.Context(), quick.Client(tt.repeatable), Request{Method: http.MethodPost, URL: address})

			refusal, _ := errors.AsType[*StatusError](err)
			testbed.Same(t, "the error", refusal, &StatusError{Code: tt.status})
			testbed.Equal(t, "attempts", attempts.Load(), tt.attempts)
		})
	}
}

func TestAPausePastTheDeadlineIsNotBegun(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, http.StatusTooManyRequests, map[string]string{"Retry-After": "80"})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()

	_, err := Do(ctx, Usual.Client(Always), Request{Method: http.MethodGet, URL: address})

	refusal, _ := errors.AsType[*StatusError](err)
	testbed.Same(t, "the error", refusal, &StatusError{Code: http.StatusTooManyRequests})
}

func TestErrorsHoldNoAddress(t *testing.T) {
	t.Parallel()
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	server := httptest.NewServer(http.HandlerFunc(hangUp))
	defer server.Close()

	_, err := Do(t.Context(), quick.Client(Always), Request{Method: http.MethodGet, URL: server.URL + "/secret"})

	if err == nil {
		t.Fatal("a dropped connection gave no error")
	}
	testbed.Lacks(t, err.Error(), "secret", "127.0.0.1")
}
