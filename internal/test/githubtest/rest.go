package githubtest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/operator/operator/internal/jsonio"
)

// The sizes of a listing's page.
const (
	defaultPageSize = 30
	maxPageSize     = 100
)

// object is a JSON object.
type object = map[string]any

var (
	notFound         = object{"message": "Not Found"}
	validationFailed = object{"message": "Validation Failed"}
)

// handler returns the status and the body that answer a REST call. It may set headers on w.
type handler func(w http.ResponseWriter, r *http.Request) (int, any)

// route serves a REST call to those who have a token. The pattern is spelled as in GitHub's OpenAPI description.
func (s *Server) route(pattern string, h handler) {
	s.Routes = append(s.Routes, pattern)

	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		owner := r.PathValue("owner")

		switch {
		case token != Token && token != UserToken:
			answer(w, http.StatusUnauthorized, object{"message": "Bad credentials"})
		case owner != "" && owner+"/"+r.PathValue("repo") != Repository:
			answer(w, http.StatusNotFound, notFound)
		default:
			status, body := h(w, r)
			answer(w, status, body)
		}
	})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, jsonio.Stable)
}

func decodeBody(r *http.Request, v any) error { return json.UnmarshalRead(r.Body, v, jsonio.Lenient) }

// page returns the page of items that was asked for, and links the next.
func page[T any](w http.ResponseWriter, r *http.Request, items []T, show func(T) object) []object {
	query := r.URL.Query()
	number := max(atoi(query.Get("page")), 1)
	size := defaultPageSize
	if asked := atoi(query.Get("per_page")); asked > 0 {
		size = min(asked, maxPageSize)
	}

	start := min((number-1)*size, len(items))
	end := min(number*size, len(items))
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}

	shown := []object{}
	for _, item := range items[start:end] {
		shown = append(shown, show(item))
	}

	return shown
}

// filter returns a new list of the items to keep.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}

	return nil
}

// pathID returns the id that stands at a named place in the request's path.
func pathID(r *http.Request, name string) int64 { return int64(atoi(r.PathValue(name))) }

// atoi returns 0 for anything but a number.
func atoi(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
