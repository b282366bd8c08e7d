package scenarios_test

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// machine is a computer outside GitHub Actions, whose disk lasts from one command to the next.
type machine struct {
	repo *repo
	// dir is the working folder of every command, and env has their variables.
	dir string
	env env
}

// machine returns a machine with an empty folder and no variables.
func (r *repo) machine() *machine {
	return &machine{repo: r, dir: tempDir(r.t), env: env{}}
}

// laptop returns a machine with an empty folder and a person's token.
func (r *repo) laptop() *machine {
	m := r.machine()
	m.env["GITHUB_TOKEN"] = githubtest.UserToken

	return m
}

// asPerson runs one command with a person's token, in a new checkout.
func (r *repo) asPerson(args ...string) job {
	m := r.laptop()
	m.pull()

	return m.operator(args...)
}

// cycle runs `operator run` on the repository's present files, with a suite that does as runs says.
// It leaves the clock alone.
func (m *machine) cycle(runs string, flags ...string) job {
	m.repo.results(runs)
	m.pull()

	return m.operator(slices.Concat([]string{"run"}, flags)...)
}

// operator runs one command on the disk as it is. Several may run at once.
func (m *machine) operator(args ...string) job {
	return m.repo.start(m.dir, m.env, args...)
}

// pull brings the checkout up to date, and keeps what the operator wrote.
func (m *machine) pull() {
	// The results of an earlier cycle's re-runs would hide this cycle's last run.
	earlier, err := filepath.Glob(m.path("run-*"))
	Must(m.repo.t, err)
	for _, path := range earlier {
		Must(m.repo.t, os.Remove(path))
	}

	m.repo.checkOut(m.dir)
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) read(name string) string { return Read(m.repo.t, m.path(name)) }

func (m *machine) write(name, text string) { Write(m.repo.t, m.path(name), text) }

// scorecard returns what `operator history --json` printed.
func (j job) scorecard() history.Scorecard {
	j.t.Helper()

	return decode[history.Scorecard](j.t, j.exits(0).log)
}

// scorecard returns the history of the repository's artifacts, as a person gets it.
func (r *repo) scorecard() history.Scorecard {
	r.t.Helper()

	return r.asPerson("history", "--json", "--repo", githubtest.Repository).scorecard()
}

// audit audits the repository's artifacts, as a person does.
func (r *repo) audit() job { return r.asPerson("audit", "--repo", githubtest.Repository) }
