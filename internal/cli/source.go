package cli

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/archive"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/journal"
	"github.com/operator/operator/internal/loop"
)

// source says where a report's journal comes from: the disk, a downloaded artifact or a repository.
type source struct {
	flags
	repository string
}

func (s *source) bind(cmd *cobra.Command, more ...string) *cobra.Command {
	s.flags.bind(cmd, append(more, "config", "name", "journal", "json")...)
	cmd.Flags().StringVar(&s.repository, "repo", "", "read the newest artifact on the default branch of `OWNER/NAME`, with GITHUB_TOKEN")
	cmd.Flags().StringVar(&s.name, "watch", "", "the same as --name")
	cmd.Flags().Lookup("journal").Usage = "a journal `file`, or a downloaded artifact as a zip or a folder (default: the suite's own)"
	cmd.MarkFlagsMutuallyExclusive("repo", "journal")
	return cmd
}

// open returns the watch and its journal. The config is needed only to find the journal on disk.
func (a *App) open(ctx context.Context, s source) (*loop.Operator, *cycle.Journal, error) {
	o, err := a.local(s.flags, accessFromEnv(), a.Stderr)
	if err != nil {
		return nil, nil, err
	}
	if o.Fault != nil && (s.journal == "" && s.repository == "" || !errors.Is(o.Fault, fs.ErrNotExist)) {
		return nil, nil, o.Fault
	}
	var j *cycle.Journal
	switch {
	case s.repository != "":
		var client *github.Client
		if client, err = a.github(s.repository, accessFromEnv().token); err == nil {
			j, err = latestJournal(ctx, &archive.Archive{GitHub: client, Watch: o.ID})
		}
	case isArtifact(s.journal):
		var stored *artifact.Artifact
		if stored, err = artifact.Open(s.journal); err == nil {
			o.ID, o.Apart = stored.Watch, stored.Watch != o.Shown(o.Path)
			j, err = readStored(stored)
		}
	default:
		if j, err = o.ReadJournal(""); s.journal == "" && errors.Is(err, fs.ErrNotExist) {
			return o, &cycle.Journal{}, nil
		}
	}
	return o, j, err
}

func isArtifact(path string) bool {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return err == nil
	}
	zipped, err := zip.OpenReader(path)
	if err == nil {
		zipped.Close()
	}
	return err == nil
}

func readStored(stored *artifact.Artifact) (*cycle.Journal, error) {
	if err := stored.Verify(); err != nil {
		return nil, err
	}
	file, err := stored.Open(artifact.JournalFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return journal.Read(file)
}

// latestJournal reads a watch's journal from the default branch, unless the archive names another.
func latestJournal(ctx context.Context, from *archive.Archive) (*cycle.Journal, error) {
	if from.Branch == "" {
		repository, err := from.GitHub.Repository(ctx)
		if err != nil {
			return nil, fmt.Errorf("%w; reading a repository's artifacts takes a GITHUB_TOKEN with actions: read", err)
		}
		from.Branch = repository.DefaultBranch
	}
	stored, err := from.Latest(ctx)
	if err != nil {
		return nil, err
	}
	return readStored(stored)
}

// username returns who is answering.
func username() string {
	return cmp.Or(env("GITHUB_TRIGGERING_ACTOR"), env("GITHUB_ACTOR"), env("USER"), env("USERNAME"), env("LOGNAME"), "unknown")
}
