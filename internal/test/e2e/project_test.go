package e2e_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

// project is a user's repository.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T) *project {
	t.Helper()

	p := &project{t: t, dir: t.TempDir(), env: []string{"UV_PYTHON_DOWNLOADS=never"}}
	p.exits(0, "git", "init", "--quiet", "--initial-branch", "main")

	return p
}

// demoLeftovers are the folders that a demo leaves behind in an example.
var demoLeftovers = []string{"runs", "decisions", ".operator"}

// example returns a repository with one of the examples at its root.
func example(t *testing.T, name string) *project {
	t.Helper()

	p := newProject(t)
	source := Path("examples", name)

	err := fs.WalkDir(os.DirFS(source), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(demoLeftovers, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			p.write(file, Read(t, source, file))
		}

		return nil
	})
	Must(t, err)

	return p
}

// in returns the same project for a subtest to report on.
func (p *project) in(t *testing.T) *project { return &project{t: t, dir: p.dir, env: p.env} }

// with returns the same project with more variables.
func (p *project) with(env ...string) *project {
	return &project{t: p.t, dir: p.dir, env: slices.Concat(p.env, env)}
}

// using returns the same project with a peer's programs first on the path.
func (p *project) using(bin string) *project {
	return p.with("PATH=" + pathWith(Peer(p.t, bin)))
}

// withOnlyUV returns the same project on a machine with uv and no digline, where
// the operator has to build the suite's environment. uv keeps its own cache.
func (p *project) withOnlyUV() *project {
	cache := strings.TrimSpace(p.sh("uv cache dir"))

	return p.using("bin").with("XDG_CACHE_HOME="+p.t.TempDir(), "UV_CACHE_DIR="+cache)
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, text string) { Write(p.t, p.path(name), text) }

func (p *project) read(name string) string { return Read(p.t, p.path(name)) }

// edit replaces the first from, which must be there.
func (p *project) edit(name, from, to string) {
	p.t.Helper()

	text := p.read(name)
	Contains(p.t, text, from)
	p.write(name, strings.Replace(text, from, to, 1))
}

func (p *project) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), argv[0], argv[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), p.env...)

	return cmd
}

// exits runs a program, checks its exit code and returns all that it printed.
func (p *project) exits(code int, argv ...string) string {
	p.t.Helper()

	cmd := p.command(argv...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q: %v, want exit %d:\n%s", argv, err, code, out)
	}

	return string(out)
}

// operator runs a command of the operator's that must succeed.
func (p *project) operator(args ...string) string {
	p.t.Helper()

	return p.exits(0, append([]string{"operator"}, args...)...)
}

// sh runs a script in which every command must succeed.
func (p *project) sh(script string) string {
	p.t.Helper()

	return p.exits(0, "bash", "-euo", "pipefail", "-c", script)
}

func (p *project) commit() {
	p.t.Helper()

	p.sh(`git add --all
		git -c user.name=test -c user.email=test@localhost commit --quiet --no-gpg-sign --message test`)
}

// copySource copies what builds the operator, and any more of its files, into a folder of the project.
func (p *project) copySource(dir string, more ...string) {
	p.t.Helper()

	Must(p.t, os.MkdirAll(p.path(dir), 0o777))
	files := append([]string{"go.mod", "go.sum", "main.go", "internal"}, more...)
	Output(p.t, Path(), slices.Concat([]string{"cp", "-r"}, files, []string{p.path(dir)})...)
}
