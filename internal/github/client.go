// Package github speaks GitHub's protocols: REST for issues, runs and
// artifacts, and the artifact service for uploads.
package github

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v62/github"

	"github.com/operator/operator/internal/web"
)

// Client is the REST API of one repository.
type Client struct {
	api         *gh.Client
	owner, name string
	// blobs carries no token: go-github's client would send it to any host.
	blobs *http.Client
}

var repositoryName = regexp.MustCompile(`^([\w.-]+)/([\w.-]+)$`)

// New returns a client for the repository OWNER/NAME.
func New(apiURL, repository, token string, retry web.RetryPolicy) (*Client, error) {
	parts := repositoryName.FindStringSubmatch(repository)
	if parts == nil {
		return nil, fmt.Errorf("the repository %q is not of the form OWNER/NAME", repository)
	}
	base, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil || !web.IsURL(apiURL) {
		return nil, errors.New("GITHUB_API_URL is not an http or https URL")
	}
	// A POST that answered 502 may have happened, and a second would be a second issue.
	api := gh.NewClient(retry.Client(func(r *http.Request) bool { return r.Method != http.MethodPost }))
	if token != "" {
		api = api.WithAuthToken(token)
	}
	api.BaseURL = base
	return &Client{api: api, owner: parts[1], name: parts[2], blobs: blobClient(retry)}, nil
}

// blobClient allows for a journal of years on a slow link.
func blobClient(retry web.RetryPolicy) *http.Client {
	retry.Timeout *= 4
	return retry.Client(web.Always)
}

// Repository is what the operator needs to know of one. An event's payload has the same keys.
type Repository struct {
	DefaultBranch string `json:"default_branch"`
	Private       bool   `json:"private"`
}

// Repository returns the client's repository.
func (c *Client) Repository(ctx context.Context) (Repository, error) {
	repository, _, err := c.api.Repositories.Get(ctx, c.owner, c.name)
	return Repository{repository.GetDefaultBranch(), repository.GetPrivate()}, err
}

// File returns a file of the repository as it was at a commit.
func (c *Client) File(ctx context.Context, path, commit string) ([]byte, error) {
	file, _, _, err := c.api.Repositories.GetContents(ctx, c.owner, c.name, path, &gh.RepositoryContentGetOptions{Ref: commit})
	if err != nil {
		return nil, err
	}
	if file == nil {
		return nil, fmt.Errorf("%s is a folder", path)
	}
	text, err := file.GetContent()
	return []byte(text), err
}

// Status returns the HTTP status that err stands for, or 0.
func Status(err error) int {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	if refusal, ok := errors.AsType[*web.StatusError](err); ok {
		return refusal.Code
	}
	return 0
}

// get decodes a path of the repository's into v, for what go-github v62 has no field or filter for.
func (c *Client) get(ctx context.Context, path string, query url.Values, v any) (*gh.Response, error) {
	req, err := c.api.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/%s/%s?%s", c.owner, c.name, path, query.Encode()), nil)
	if err != nil {
		return nil, err
	}
	return c.api.Do(ctx, req, v)
}

// list yields every item of a listing, a page at a time. items finds them in a page.
func list[Page, Item any](ctx context.Context, c *Client, path string, query url.Values, items func(Page) []Item) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		query.Set("per_page", "100")
		for {
			var page Page
			resp, err := c.get(ctx, path, query, &page)
			if err != nil {
				yield(*new(Item), err)
				return
			}
			for _, item := range items(page) {
				if !yield(item, nil) {
					return
				}
			}
			if resp.NextPage == 0 && resp.After == "" {
				return
			}
			// Some listings page by a cursor as well as by number.
			for key, value := range map[string]string{"page": strconv.Itoa(resp.NextPage), "after": resp.After} {
				if value != "" && value != "0" {
					query.Set(key, value)
				}
			}
		}
	}
}

func whole[Item any](page []Item) []Item { return page }

func collect[Item any](items iter.Seq2[Item, error]) (all []Item, _ error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
