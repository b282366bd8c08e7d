package wall

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/operator/operator/internal/child"
)

// scratchClone is a bare repository in which the push probe makes its commits,
// so that the user's checkout is never touched.
type scratchClone struct {
	runner *child.Runner
	dir    string
	remote string
	branch string
	// err is the first failure of [scratchClone.git].
	err error
}

// probeCommits are the ids of a commit that must be refused, and of the one that undoes it.
type probeCommits struct {
	marked string
	revert string
}

// git runs a command and returns its output. Once one has failed, it runs no more.
func (c *scratchClone) git(ctx context.Context, args ...string) string {
	if c.err != nil {
		return ""
	}

	output, err := c.runner.Output(ctx, c.dir, gitCommand(args...)...)
	c.err = err

	return output
}

func gitCommand(args ...string) []string { return append([]string{"git", "--git-dir=."}, args...) }

// fetch makes the repository, and returns the commit at the tip of the remote's branch.
func (c *scratchClone) fetch(ctx context.Context) (string, error) {
	c.git(ctx, "init", "--quiet", "--bare", "--template=")
	c.git(ctx, "fetch", "--quiet", "--depth=1", "--", c.remote, "refs/heads/"+c.branch)
	tip := c.git(ctx, "rev-parse", "FETCH_HEAD")

	return tip, c.err
}

// commitProbe makes a commit on top of tip that adds one harmless file. It
// makes the revert too, so that nothing is pushed that could not be undone.
func (c *scratchClone) commitProbe(ctx context.Context, tip, file string) (probeCommits, error) {
	note := filepath.Join(c.dir, "note")
	now := time.Now().UTC().Format(time.RFC3339Nano)
	text := "The operator's push probe should have been refused. " + now + "\n"
	if err := os.WriteFile(note, []byte(text), 0o600); err != nil {
		return probeCommits{}, err
	}

	c.git(ctx, "read-tree", tip)
	blob := c.git(ctx, "hash-object", "-w", note)
	c.git(ctx, "update-index", "--add", "--cacheinfo", "100644,"+blob+","+file)
	tree := c.git(ctx, "write-tree")

	marked := c.commit(ctx, tip, tree, "Probe: the operator must not be able to push this [skip ci]")
	revert := c.commit(ctx, marked, tip+"^{tree}", "Revert the operator's push probe [skip ci]")

	return probeCommits{marked: marked, revert: revert}, c.err
}

func (c *scratchClone) commit(ctx context.Context, parent, tree, message string) string {
	return c.git(ctx, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree)
}

// push reports whether the commit landed on the remote's branch, and all that git printed.
func (c *scratchClone) push(ctx context.Context, commit string) (landed bool, output string) {
	var stdout, stderr bytes.Buffer
	runner := c.runner.Logging(io.MultiWriter(&stderr, c.runner.Log))

	// A hook of this machine's is no wall: whoever can push can skip it.
	argv := gitCommand("push", "--porcelain", "--no-verify", "--", c.remote, commit+":refs/heads/"+c.branch)
	code, err := runner.Run(ctx, c.dir, &stdout, argv...)

	return err == nil && code == 0, stdout.String() + stderr.String()
}
