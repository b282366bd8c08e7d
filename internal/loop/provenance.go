package loop

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
)

// reproduce returns the commands with which a person at the repository's root makes one run.
func (o *Operator) reproduce(plan cycle.Plan) string {
	commands := plan.Reproduce
	if o.Instrument != nil {
		commands = fmt.Sprintf("operator measure%s | %s", display.ConfigFlag(filepath.Base(o.Path)), display.Quote("diff", o.Instrument.Baseline, "-"))
	}
	if dir := path.Dir(o.Shown(o.Path)); dir != "." && commands != "" {
		return display.Quote("cd", dir) + "\n" + commands
	}
	return commands
}

// commit returns the commit that is checked out, or "".
func (o *Operator) commit(ctx context.Context) string {
	if !disk.Exists(filepath.Join(o.Repository, ".git")) {
		return os.Getenv("GITHUB_SHA")
	}
	sha, err := o.Runner.Quiet().Output(ctx, o.Dir, "git", "rev-parse", "--verify", "HEAD")
	if err != nil {
		return strings.TrimSpace(os.Getenv("GITHUB_SHA"))
	}
	return sha
}
