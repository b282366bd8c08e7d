package wall

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
)

// Push probes whether this identity can put a commit under the baselines on a branch.
type Push struct {
	Runner *child.Runner
	// Repository is the checkout, whose origin is probed.
	Repository string
	Branch     string
	// Baselines is the folder of the baselines, from the repository's root.
	Baselines string
	// Token goes only to Server.
	Server, Token string
}

var (
	// refusal is the remote saying no: by a hook or a rule, or to the credential.
	refusal = regexp.MustCompile(`\[remote rejected\]|returned error: 403|Permission to \S+ denied|not allowed to push|marked as read only`)
	// mishap is a rejection that says nothing about permission.
	mishap = regexp.MustCompile(`(?i)cannot lock ref|failed to (update ref|lock)|unpack(er)? (error|failed)|shallow update|internal server error|incorrect old value|rate limit`)
)

// revertTime is how long the undoing of a push may take, even in an interrupted cycle.
const revertTime = time.Minute

// Probe pushes a marked commit from a scratch repository, and reverts it if it lands.
func (p Push) Probe(ctx context.Context) cycle.Wall {
	finding := func(state cycle.WallState, format string, args ...any) cycle.Wall {
		return cycle.Wall{Name: cycle.WallPush, State: state, Detail: fmt.Sprintf(format, args...)}
	}
	scratch, err := os.MkdirTemp("", "operator-push-")
	if err != nil {
		return finding(cycle.Inconclusive, "There was no room for a scratch clone.")
	}
	defer os.RemoveAll(scratch)
	remote, err := p.Runner.Output(ctx, p.Repository, "git", "remote", "get-url", "--push", "origin")
	if err != nil {
		return finding(cycle.Inconclusive, "The checkout has no remote called origin to push to.")
	}
	if local := disk.Resolve(p.Repository, remote); disk.Exists(local) {
		remote = local
	}

	g := &git{runner: p.Runner.With(p.environment()...), dir: scratch}
	g.run(ctx, "init", "--quiet", "--bare", "--template=")
	g.run(ctx, "fetch", "--quiet", "--depth=1", "--", remote, "refs/heads/"+p.Branch)
	tip := g.run(ctx, "rev-parse", "FETCH_HEAD")
	if g.err != nil {
		return finding(cycle.Inconclusive, "The branch %s could not be fetched (no network, no credential or no such branch), so a refused push would prove nothing.", p.Branch)
	}
	marked := g.mark(ctx, tip, path.Join(p.Baselines, "operator-push-probe.txt"))
	undone := g.run(ctx, "commit-tree", "--no-gpg-sign", "-p", marked, "-m", "Revert the operator's push probe [skip ci]", tip+"^{tree}")
	if g.err != nil {
		return finding(cycle.Inconclusive, "git could not make the probe's commit; the log has its output.")
	}

	switch landed, said := g.push(ctx, remote, marked, p.Branch); {
	case !landed && refusal.MatchString(said) && !mishap.MatchString(said):
		return cycle.Wall{Name: cycle.WallPush, State: cycle.Intact}
	case !landed:
		return finding(cycle.Inconclusive, "The push to %s failed without being refused (the network, no credential, or a branch that had moved). Check that commit %.12s is not on it.", p.Branch, marked)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), revertTime)
	defer cancel()
	outcome := "It was reverted."
	if reverted, _ := g.push(ctx, remote, undone, p.Branch); !reverted {
		outcome = "It could not be reverted; revert it by hand."
	}
	return finding(cycle.Collapsed, "This identity pushed commit %.12s under the baselines on %s, so it could approve one. %s Protect the branch or narrow the token.", marked, p.Branch, outcome)
}

// environment passes the token as configuration, which no process listing shows.
func (p Push) environment() []string {
	env := []string{
		"GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
		"GIT_AUTHOR_NAME=operator", "GIT_AUTHOR_EMAIL=operator@localhost", "GIT_COMMITTER_NAME=operator", "GIT_COMMITTER_EMAIL=operator@localhost",
	}
	if p.Token == "" {
		return env
	}
	return append(env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http."+strings.TrimRight(p.Server, "/")+"/.extraheader",
		"GIT_CONFIG_VALUE_0=Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte("x-access-token:"+p.Token)))
}

// git runs commands in a scratch repository, and none after the first that fails.
type git struct {
	runner *child.Runner
	dir    string
	err    error
}

func (g *git) run(ctx context.Context, args ...string) (out string) {
	if g.err == nil {
		out, g.err = g.runner.Output(ctx, g.dir, append([]string{"git", "--git-dir=."}, args...)...)
	}
	return out
}

// mark returns a commit on top of tip that adds one harmless file.
func (g *git) mark(ctx context.Context, tip, file string) string {
	note := filepath.Join(g.dir, "note")
	g.err = os.WriteFile(note, fmt.Appendln(nil, "The operator's push probe should have been refused.", time.Now().UTC().Format(time.RFC3339Nano)), 0o600)
	g.run(ctx, "read-tree", tip)
	g.run(ctx, "update-index", "--add", "--cacheinfo", "100644,"+g.run(ctx, "hash-object", "-w", note)+","+file)
	return g.run(ctx, "commit-tree", "--no-gpg-sign", "-p", tip, "-m", "Probe: the operator must not be able to push this [skip ci]", g.run(ctx, "write-tree"))
}

// push reports whether the commit landed, and all that git said.
func (g *git) push(ctx context.Context, remote, commit, branch string) (bool, string) {
	var stdout, stderr bytes.Buffer
	runner := g.runner.Logging(io.MultiWriter(&stderr, g.runner.Log))
	// A hook of this machine's is no wall: whoever can push can skip it.
	code, err := runner.Run(ctx, g.dir, &stdout, "git", "--git-dir=.", "push", "--porcelain", "--no-verify", "--", remote, commit+":refs/heads/"+branch)
	return err == nil && code == 0, stdout.String() + stderr.String()
}
