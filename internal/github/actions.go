package github

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/operator/operator/internal/web"
)

// Artifact is one entry in the listing of a repository's artifacts.
type Artifact struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Digest    string    `json:"digest"`
	Expired   bool      `json:"expired"`
	CreatedAt time.Time `json:"created_at"`
	Run       struct {
		ID               int64  `json:"id"`
		RepositoryID     int64  `json:"repository_id"`
		HeadRepositoryID int64  `json:"head_repository_id"`
		Branch           string `json:"head_branch"`
	} `json:"workflow_run"`
}

// FromFork reports whether the run that made the artifact may have been a stranger's code.
func (a Artifact) FromFork() bool {
	return a.Run.RepositoryID == 0 || a.Run.HeadRepositoryID != a.Run.RepositoryID
}

// Holds reports whether the artifact is known to be that zip.
func (a Artifact) Holds(zip []byte) bool { return a.Digest == digest(zip) }

// Run is the latest attempt at a workflow run.
type Run struct {
	ID         int64     `json:"id"`
	Number     int       `json:"run_number"`
	Attempt    int       `json:"run_attempt"`
	Path       string    `json:"path"`
	Event      string    `json:"event"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion"`
	StartedAt  time.Time `json:"run_started_at"`
}

// Artifacts lists the artifacts of that name, in no order. An empty name lists them all.
func (c *Client) Artifacts(ctx context.Context, name string) ([]Artifact, error) {
	type page struct{ Artifacts []Artifact }

	query := url.Values{}
	if name != "" {
		query.Set("name", name)
	}

	return collect(list(ctx, c, "actions/artifacts", query, func(p page) []Artifact { return p.Artifacts }))
}

// Runs yields the runs of a workflow file on a branch, newest first.
func (c *Client) Runs(ctx context.Context, workflow, branch string) iter.Seq2[Run, error] {
	type page struct {
		Runs []Run `json:"workflow_runs"`
	}

	path := "actions/workflows/" + url.PathEscape(workflow) + "/runs"
	query := url.Values{"branch": {branch}, "exclude_pull_requests": {"true"}}

	return list(ctx, c, path, query, func(p page) []Run { return p.Runs })
}

// Run returns one run.
func (c *Client) Run(ctx context.Context, id int64) (Run, error) {
	var run Run
	_, err := c.get(ctx, fmt.Sprintf("actions/runs/%d", id), nil, &run)

	return run, err
}

// ErrGone is the error for an artifact that has expired or been deleted.
var ErrGone = errors.New("the artifact has expired or been deleted")

// Download returns an artifact's zip of at most limit bytes, checked against GitHub's digest.
func (c *Client) Download(ctx context.Context, a Artifact, limit int64) ([]byte, error) {
	address, err := c.downloadAddress(ctx, a)
	if err != nil {
		return nil, err
	}

	zip, err := web.Do(ctx, c.blobs, web.Request{Method: http.MethodGet, URL: address, Limit: limit})
	if err != nil {
		return nil, err
	}
	if a.Digest != "" && a.Digest != digest(zip) {
		return nil, errors.New("the download does not match GitHub's digest of it")
	}

	return zip, nil
}

// downloadAddress returns the signed address of an artifact's zip.
func (c *Client) downloadAddress(ctx context.Context, a Artifact) (string, error) {
	if a.Expired {
		return "", ErrGone
	}

	address, resp, err := c.api.artifactURL(ctx, c.owner, c.name, a.ID, 0)
	if resp != nil && (resp.StatusCode == http.StatusGone || resp.StatusCode == http.StatusNotFound) {
		return "", ErrGone
	}
	if err != nil {
		return "", err
	}

	return address.String(), nil
}

func digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
