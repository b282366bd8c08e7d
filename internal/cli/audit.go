package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/audit"
)

func (a *App) auditCommand() *cobra.Command {
	var f flags
	var repository, since, save string
	cmd := &cobra.Command{
		Use: "audit PATH... | --repo OWNER/NAME", Short: "Verify artifacts: their digests, verdicts, decisions and journals",
		Example: `  operator audit .operator/out
  operator audit downloads/*.zip
  operator audit --repo acme/shop --since 2027-01-01 --save downloads`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if (len(paths) == 0) == (repository == "") || repository == "" && save != "" {
				return errors.New("give artifacts as zips or folders, or else --repo OWNER/NAME, which alone takes --save")
			}
			from, err := parseDay(since)
			if err != nil {
				return err
			}
			if repository != "" && save == "" {
				if save, err = os.MkdirTemp("", "operator-audit-"); err != nil {
					return failed(err)
				}
				defer os.RemoveAll(save)
			}
			sources, err := a.auditSources(cmd.Context(), paths, repository, from, save)
			if err != nil {
				return err
			}
			report := audit.Run(sources, from)
			if err := a.report(f.json, report, report.String); err != nil || report.OK {
				return err
			}
			return exitError{exitFinding, errors.New("the audit failed")}
		},
	}
	cmd.Flags().StringVar(&repository, "repo", "", "audit the artifacts of `OWNER/NAME`, with GITHUB_TOKEN")
	cmd.Flags().StringVar(&since, "since", "", "leave out what is older than this `day`, such as 2027-01-01")
	cmd.Flags().StringVar(&save, "save", "", "keep the downloaded zips in this `folder`")
	return f.bind(cmd, "json")
}

func parseDay(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %q is not a day, such as 2027-01-01", text)
}

func (a *App) auditSources(ctx context.Context, paths []string, repository string, since time.Time, dir string) ([]audit.Source, error) {
	if repository == "" {
		return audit.Local(paths)
	}
	client, err := a.github(repository, accessFromEnv().token)
	if err != nil {
		return nil, err
	}
	sources, err := audit.Download(ctx, client, since, dir)
	if err == nil && len(sources) == 0 {
		// An audit of nothing must not pass.
		return nil, exitError{exitFinding, fmt.Errorf("%s has no artifact of the operator's in that time", repository)}
	}
	return sources, err
}
