package audit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/operator/operator/internal/archive"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/github"
)

// Local returns the artifacts at the paths: zips, folders, or folders of either.
func Local(paths []string) ([]Source, error) {
	var sources []Source
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		found := disk.Glob(path, "*.zip")
		// Found by their journal, so that one which has lost its manifest fails and is not passed over.
		for _, journal := range disk.Glob(path, "*/"+artifact.JournalFile) {
			found = append(found, filepath.Dir(journal))
		}
		if len(found) == 0 || disk.Exists(filepath.Join(path, artifact.ManifestFile)) {
			found = []string{path}
		}
		for _, name := range found {
			sources = append(sources, Source{name, func() (*artifact.Artifact, error) { return artifact.Open(name) }})
		}
	}
	return sources, nil
}

// Download saves a repository's artifacts of the operator's, made since a time, in dir.
func Download(ctx context.Context, client *github.Client, since time.Time, dir string) ([]Source, error) {
	rows, err := client.Artifacts(ctx, "")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	var sources []Source
	for _, row := range rows {
		if !archive.IsName(row.Name) || row.FromFork() || row.Expired || row.CreatedAt.Before(since) {
			continue
		}
		name := fmt.Sprintf("%s-%d.zip", row.Name, row.ID)
		data, err := client.Download(ctx, row, artifact.MaxZip)
		if err == nil {
			err = disk.Write(filepath.Join(dir, name), data)
		}
		sources = append(sources, Source{name, func() (*artifact.Artifact, error) {
			if err != nil {
				return nil, err
			}
			return artifact.Open(filepath.Join(dir, name))
		}})
	}
	return sources, ctx.Err()
}
