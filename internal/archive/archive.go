// Package archive carries a watch's journal from cycle to cycle in a
// workflow's artifacts, and records a gap wherever it may be incomplete.
package archive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/github"
)

// spare ends the name used when the usual one is taken: by an earlier attempt,
// or by a request whose answer was lost. Deleting that one could lose records.
const spare = "-again"

var (
	unsafeInName = regexp.MustCompile(`[^\w.]+`)
	anyName      = regexp.MustCompile(`^operator-[\w.-]*-[0-9a-f]{8}(` + spare + `)?$`)
)

// IsName reports whether name is that of some watch's artifact.
func IsName(name string) bool { return anyName.MatchString(name) }

// Name returns the name of a watch's artifacts.
func Name(watch string) string { return "operator-" + Slug(watch) }

// Slug makes a watch's id fit for a file's name. The digest keeps apart watches that read alike.
func Slug(watch string) string {
	return fmt.Sprintf("%.80s-%.4x", unsafeInName.ReplaceAllString(watch, "-"), sha256.Sum256([]byte(watch)))
}

// Archive is one watch's artifacts on one branch.
type Archive struct {
	GitHub   *github.Client
	Uploader github.Uploader
	Watch    string
	Branch   string
	// Workflow is the workflow's path in the repository. Only a reader may leave it empty, for any.
	Workflow string
	Job      cycle.Job
	// PullRequest says that the job runs for a pull request, whose own artifacts it may then trust.
	PullRequest bool
	// Retention is how long to keep an artifact. Zero is the repository's setting.
	Retention time.Duration

	runs    map[int64]github.Run
	cadence config.Cadence
}

// Store uploads an artifact and returns its id.
func (a *Archive) Store(ctx context.Context, files artifact.Files, now time.Time) (string, error) {
	zip, err := files.Zip(now)
	if err != nil {
		return "", err
	}
	var expires time.Time
	if a.Retention > 0 {
		expires = now.Add(a.Retention)
	}
	id, err := a.Uploader.Upload(ctx, Name(a.Watch), zip, expires)
	if github.Status(err) == http.StatusConflict {
		id, err = a.Uploader.Upload(ctx, Name(a.Watch)+spare, zip, expires)
	}
	if err != nil {
		return "", fmt.Errorf("uploading the artifact: %w", err)
	}
	return id, nil
}

// Latest returns the newest artifact that can be trusted.
func (a *Archive) Latest(ctx context.Context) (*artifact.Artifact, error) {
	rows, err := a.candidates(ctx)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		switch ours, err := a.trusts(ctx, row); {
		case err != nil:
			return nil, err
		case ours:
			return a.open(ctx, row)
		}
	}
	return nil, fmt.Errorf("the watch %q has no artifact on %s; a watch is the action's name input, or else the config's path", a.Watch, a.Branch)
}

// candidates lists the watch's artifacts from this repository and branch, newest first. Ids are in no order.
func (a *Archive) candidates(ctx context.Context) ([]github.Artifact, error) {
	var rows []github.Artifact
	for _, name := range []string{Name(a.Watch) + spare, Name(a.Watch)} {
		named, err := a.GitHub.Artifacts(ctx, name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, slices.DeleteFunc(named, func(row github.Artifact) bool {
			return row.Name != name || row.FromFork() || row.Run.Branch != a.Branch
		})...)
	}
	slices.SortStableFunc(rows, func(x, y github.Artifact) int { return y.CreatedAt.Compare(x.CreatedAt) })
	return rows, nil
}

// trusts reports whether this workflow made the artifact, which its row does not say.
func (a *Archive) trusts(ctx context.Context, row github.Artifact) (bool, error) {
	run, listed := a.runs[row.Run.ID]
	if listed {
		return a.ours(run), nil
	}
	run, err := a.GitHub.Run(ctx, row.Run.ID)
	if github.Status(err) == http.StatusNotFound {
		return false, nil
	}
	file, _, _ := strings.Cut(run.Path, "@")
	return a.ours(run) && (a.Workflow == "" || path.Base(file) == path.Base(a.Workflow)), err
}

// ours keeps out a pull request's run, which may be from a branch of any name.
func (a *Archive) ours(run github.Run) bool {
	return strings.HasPrefix(run.Event, "pull_request") == a.PullRequest
}

// errDamaged marks an artifact that downloaded whole and will never be readable.
var errDamaged = errors.New("the artifact is damaged")

func (a *Archive) open(ctx context.Context, row github.Artifact) (*artifact.Artifact, error) {
	data, err := a.GitHub.Download(ctx, row, artifact.MaxZip)
	if err != nil {
		return nil, err
	}
	opened, err := artifact.OpenZip(data)
	if err == nil {
		err = opened.Verify()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return opened, nil
}
