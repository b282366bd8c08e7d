package archive

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/github"
)

// Uploader makes a cycle's files an artifact of the running job.
type Uploader struct {
	Service github.Uploader
	GitHub  *github.Client
	Watch   string
	// Retention is how long to keep an artifact. Zero is the repository's setting.
	Retention time.Duration
}

// Upload uploads the files and returns the artifact's id.
func (u Uploader) Upload(ctx context.Context, files artifact.Files, now time.Time) (string, error) {
	id, _, err := u.UploadNamed(ctx, artifact.Name(u.Watch), files, now)

	return id, err
}

// UploadNamed uploads any files. It returns the artifact's id and its name, which is a spare one if the first is taken.
func (u Uploader) UploadNamed(
	ctx context.Context, name string, files artifact.Files, now time.Time,
) (id, storedAs string, err error) {
	zip, err := files.Zip(now)
	if err != nil {
		return "", "", err
	}

	var expires time.Time
	if u.Retention > 0 {
		expires = now.Add(u.Retention)
	}

	id, err = u.uploadAs(ctx, name, zip, expires)
	if github.Status(err) == http.StatusConflict {
		name += spare
		id, err = u.uploadAs(ctx, name, zip, expires)
	}
	if err != nil {
		return "", "", fmt.Errorf("uploading the artifact: %w", err)
	}

	return id, name, nil
}

// uploadAs uploads a zip under one name. After a failure it looks whether only
// the answer was lost, so that nobody is woken about a cycle that was stored.
func (u Uploader) uploadAs(ctx context.Context, name string, zip []byte, expires time.Time) (string, error) {
	id, err := u.Service.Upload(ctx, name, zip, expires)
	if err == nil || github.Status(err) == http.StatusConflict {
		return id, err
	}

	listed, _ := u.GitHub.Artifacts(ctx, name) // with no list, the failure stands
	for _, stored := range listed {
		if stored.Holds(zip) {
			return strconv.FormatInt(stored.ID, 10), nil
		}
	}

	return "", err
}
