package released_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/operator/operator/internal/test/testbed"
)

// project is a scratch folder in which the operator runs, with no variables but those in env.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T) *project {
	return &project{
		t:   t,
		dir: t.TempDir(),
		env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()},
	}
}

// checkOut returns a project with a copy of the repository that is stored in a folder, such as "init/junit".
func checkOut(t *testing.T, folder string) *project {
	t.Helper()
	p := newProject(t)

	for name, text := range storedFiles(t, folder) {
		testbed.Write(t, filepath.Join(p.dir, name), text)
	}
	testbed.Output(t, p.dir, "git", "init", "--quiet")

	return p
}

// storedFiles returns the texts of a stored repository by their real names: dot-operator/x is .operator/x.
func storedFiles(t *testing.T, folder string) map[string]string {
	t.Helper()
	root := released(folder, "repo")
	files := map[string]string{}

	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.ReplaceAll(name, "dot-", ".")] = testbed.Read(t, root, name)
		}
		return err
	})
	testbed.Must(t, err)

	return files
}

// with returns the same project with more variables.
func (p *project) with(env ...string) *project {
	return &project{t: p.t, dir: p.dir, env: slices.Concat(p.env, env)}
}

// operator runs a command that must succeed, and returns its stdout.
func (p *project) operator(args ...string) string {
	p.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(p.t.Context(), binary, args...)
	cmd.Dir = p.dir
	cmd.Env = p.env
	cmd.Stderr = &stderr

	stdout, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("operator %q: %v\n%s%s", args, err, stdout, &stderr)
	}

	return string(stdout)
}

// decode reads the keys that T names, and passes over any that a later version adds.
func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T

	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}

	return value
}

// diglinePython returns an interpreter that has the real digline.
func diglinePython(t *testing.T) string {
	t.Helper()
	return testbed.Peer(t, "digline/bin/python")
}
