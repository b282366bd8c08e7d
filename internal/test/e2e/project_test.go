// Package e2e_test runs the built binary against the real digline, promptfoo, pytest, gotestsum and act.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/operator/operator/internal/cli" // so that go test's cache sees a change to the binary
	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// homeVariable hands the binary's folder to a test that runs again in a network of its own.
const homeVariable = "E2E_HOME"

// home holds the binary and the environments that it builds.
var home = os.Getenv(homeVariable)

func TestMain(m *testing.M) {
	Scrub()
	owner := home == ""
	if owner {
		home = build()
	}
	path := []string{home, Path(".tools", "bin"), Path(".tools", "node", "bin"), os.Getenv("PATH")}
	if err := os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator))); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if owner {
		os.RemoveAll(home)
	}
}

func build() string {
	dir, err := os.MkdirTemp("", "operator-e2e-")
	if err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command("go", "build", "-trimpath", "-o", dir, Path())
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, out)
	}
	return dir
}

// project is a user's repository.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T) *project {
	p := &project{t: t, dir: t.TempDir(), env: []string{"UV_PYTHON_DOWNLOADS=never"}}
	p.sh("git init --quiet --initial-branch main")
	return p
}

// example returns a repository with one of the examples at its root.
func example(t *testing.T, name string) *project {
	p := newProject(t)
	source := Path("examples", name)
	Must(t, fs.WalkDir(os.DirFS(source), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{"runs", "decisions", ".operator"}, entry.Name()):
			return fs.SkipDir // what a demo left behind
		case !entry.IsDir():
			p.write(file, Read(t, source, file))
		}
		return nil
	}))
	return p
}

// with returns the same project with more variables.
func (p *project) with(env ...string) *project {
	return &project{t: p.t, dir: p.dir, env: slices.Concat(p.env, env)}
}

// using puts a peer's programs first on the path.
func (p *project) using(bin string) *project {
	return p.with("PATH=" + Peer(p.t, bin) + string(os.PathListSeparator) + os.Getenv("PATH"))
}

func (p *project) write(name, text string) { Write(p.t, filepath.Join(p.dir, name), text) }

func (p *project) read(name string) string { return Read(p.t, p.dir, name) }

func (p *project) edit(name, from, to string) {
	p.t.Helper()
	Contains(p.t, p.read(name), from)
	p.write(name, strings.Replace(p.read(name), from, to, 1))
}

func (p *project) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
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

func (p *project) sh(script string) string {
	p.t.Helper()
	return p.exits(0, "bash", "-euo", "pipefail", "-c", script)
}

func (p *project) commit() {
	p.sh("git add --all && git -c user.name=test -c user.email=test@localhost commit --quiet --no-gpg-sign --message test")
}

// outcome is what a cycle left behind.
type outcome struct {
	cycle.Cycle
	t                   *testing.T
	decision            cycle.Decision
	alert, journal, log string
	// files is all of the out folder, which is what leaves the perimeter.
	files string
}

// cycle runs a cycle that must finish.
func (p *project) cycle(args ...string) outcome {
	p.t.Helper()
	return p.outcome(p.exits(0, append([]string{"operator", "run"}, args...)...))
}

// refused runs a cycle that must be refused, and so spend nothing.
func (p *project) refused(args ...string) outcome {
	p.t.Helper()
	return p.outcome(p.exits(2, append([]string{"operator", "run"}, args...)...)).is(cycle.Refused, 0)
}

func (p *project) outcome(log string) outcome {
	p.t.Helper()
	out := func(name string) string { return p.read(".operator/out/" + name) }
	o := outcome{t: p.t, log: log, alert: out("alert.md"), journal: out("journal.jsonl"), files: p.sh("cat .operator/out/*")}
	Must(p.t, json.Unmarshal([]byte(out("cycle.json")), &o.Cycle))
	Must(p.t, json.Unmarshal([]byte(out("decision.json")), &o.decision))
	Contains(p.t, o.journal, `"id":"decision:`+o.Key+`"`)
	p.exits(0, "operator", "audit", ".operator/out")
	return o
}

func (o outcome) is(verdict cycle.Verdict, runs int) outcome {
	o.t.Helper()
	if o.Verdict != verdict || len(o.Runs) != runs {
		o.t.Fatalf("%s in %d runs, want %s in %d:\n%.3000s\n%s", o.Verdict, len(o.Runs), verdict, runs, o.log, o.alert)
	}
	return o
}

func (o outcome) says(parts ...string) outcome {
	o.t.Helper()
	Contains(o.t, o.alert, parts...)
	return o
}

// playScenarios takes a suite through the five days that every example knows, and returns each outcome.
func (p *project) playScenarios(args ...string) map[string]outcome {
	p.t.Helper()
	outcomes := map[string]outcome{}
	for _, s := range []struct {
		name    string
		verdict cycle.Verdict
		runs    int
	}{
		{"steady", cycle.Clean, 1}, {"wobble", cycle.Draw, 2}, {"drift", cycle.Drift, 3},
		{"structural", cycle.Structural, 1}, {"outage", cycle.SystemError, 1},
	} {
		outcomes[s.name] = p.with("OPERATOR_SCENARIO="+s.name).cycle(args...).is(s.verdict, s.runs)
	}
	return outcomes
}

// configure writes a config around the given keys of [operator] and [stopping_rule].
func (p *project) configure(operator, rule string, budget int) {
	p.write("operator.toml", fmt.Sprintf("[operator]\ncadence = \"0 6 * * 1\"\n%s\n[stopping_rule]\n%s\n[budget]\nmax_target_calls = %d\n", operator, rule, budget))
}

const threeOfThree = "max_reruns = 2\nstructural_flip_cases = 2\n"

// calls counts the calls that the target has logged.
func (p *project) calls() int {
	data, _ := os.ReadFile(filepath.Join(p.dir, "calls.log")) // no file is no call
	return bytes.Count(data, []byte("\n"))
}
