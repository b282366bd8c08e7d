// Package web makes the operator's HTTP requests. Each is bounded in time and
// waits out a rate limit, and no error holds an address, which may be a secret.
package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"github.com/operator/operator/internal/disk"
)

// usualLimit is how many bytes any answer may hold.
const usualLimit = 1 << 20

// Request is one call.
type Request struct {
	Method string
	URL    string
	Header map[string]string
	// Body may be nil.
	Body []byte
	// Limit allows an answer of more than the usual 1 MiB. It is in bytes.
	Limit int64
}

// StatusError is an answer other than success.
type StatusError struct {
	Code int
	// Body is in the server's words, so it is not for publishing.
	Body []byte
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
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
		return nil, withoutAddress(err)
	}
	defer resp.Body.Close()

	body, err := disk.ReadAll(resp.Body, "the answer", resp.ContentLength, max(r.Limit, usualLimit))
	if resp.StatusCode < http.StatusOK || resp.StatusCode >= http.StatusMultipleChoices {
		return nil, &StatusError{Code: resp.StatusCode, Body: body}
	}

	return body, withoutAddress(err)
}

// withoutAddress strips the layers of an error that name a URL, a host or a port.
func withoutAddress(err error) error {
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
		return withoutAddress(failure.Err)
	}

	return err
}

// IsURL reports whether address is one that [Do] can call.
func IsURL(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}

	return parsed.Scheme == "https" || parsed.Scheme == "http"
}
