package wall

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/disk"
)

// gitTime is how long git has for one answer, even in an interrupted cycle.
const gitTime = 10 * time.Second

// git asks about the checkout that a file is in. Without git or a checkout, every answer is no.
type git struct{ runner *child.Runner }

// ask returns what a command printed, and its exit code or else -1.
func (g git) ask(ctx context.Context, dir string, stdin []byte, args ...string) (output string, code int) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gitTime)
	defer cancel()

	var stdout strings.Builder
	cmd := g.runner.Command(ctx, dir, append([]string{"git"}, args...)...)
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		return "", -1
	}

	code, err := child.Wait(cmd)
	if err != nil {
		return "", -1
	}

	return strings.TrimSpace(stdout.String()), code
}

// object returns the id of a commit or a file's content, or "".
func (g git) object(ctx context.Context, dir, name string) string {
	id, code := g.ask(ctx, dir, nil, "rev-parse", "--verify", "--quiet", name)
	if code != 0 {
		return ""
	}

	return id
}

func (g git) head(ctx context.Context, dir string) string { return g.object(ctx, dir, "HEAD") }

// holds reports whether HEAD has these bytes for the file.
func (g git) holds(ctx context.Context, v version) bool {
	dir, name := locate(v.path)
	committed := g.object(ctx, dir, "HEAD:"+name)
	if committed == "" || !v.hasBytes() {
		return false
	}

	// A checkout may have converted the file, as it does line endings on Windows.
	for _, conversion := range []string{"--no-filters", "--path=" + name} {
		if id, _ := g.ask(ctx, dir, v.data, "hash-object", "--stdin", conversion); id == committed {
			return true
		}
	}

	return false
}

// lacks reports whether a file is absent, and is so in HEAD too although it could be committed.
func (g git) lacks(ctx context.Context, v version) bool {
	dir, name := locate(v.path)

	return v.digest == absent && g.canHold(ctx, v.path) && g.object(ctx, dir, "HEAD:"+name) == ""
}

// removedSince reports whether an earlier commit had the file, and HEAD does not.
func (g git) removedSince(ctx context.Context, commit, path string) bool {
	dir, name := locate(path)

	return commit != "" && g.object(ctx, dir, commit+":"+name) != "" && g.object(ctx, dir, "HEAD:"+name) == ""
}

// canHold reports whether the file could be committed: it is in a checkout, and not ignored.
func (g git) canHold(ctx context.Context, path string) bool {
	const notIgnored = 1

	dir, name := locate(path)
	_, code := g.ask(ctx, dir, nil, "check-ignore", "--quiet", "--", name)

	return code == notIgnored
}

// locate returns the nearest folder above a file that exists, and the file's name for git from there.
// It follows links, since git holds the bytes under the path that a link leads to.
func locate(path string) (dir, name string) {
	path = followLinks(path)
	for dir = range disk.Upward(filepath.Dir(path), "") {
		if disk.Exists(dir) {
			break
		}
	}

	return dir, "./" + disk.Shown(dir, path)
}

func followLinks(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}

	return target
}
