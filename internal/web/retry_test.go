package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// lateAnswer is a transport whose answer comes just as the request's context ends.
type lateAnswer struct {
	io.Reader
	cancel func()
	closed bool
}

func (a *lateAnswer) RoundTrip(*http.Request) (*http.Response, error) {
	a.cancel()

	return &http.Response{StatusCode: http.StatusOK, Body: a}, nil
}

func (a *lateAnswer) Close() error {
	a.closed = true

	return nil
}

func TestAnAnswerThatComesAsTheContextEndsIsClosed(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	answer := &lateAnswer{Reader: strings.NewReader("late"), cancel: cancel}
	transport := retryingTransport{policy: quick, repeatable: Always, once: &http.Client{Transport: answer}}

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1/", nil)
	testbed.Must(t, err)
	resp, err := transport.RoundTrip(req) //nolint:bodyclose // there must be no answer to close

	testbed.Equal(t, "the error is the context's", errors.Is(err, context.Canceled), true)
	testbed.Equal(t, "the answer", resp, nil)
	testbed.Equal(t, "its body is closed", answer.closed, true)
}
