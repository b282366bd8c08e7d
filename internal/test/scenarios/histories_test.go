package scenarios_test

import (
	"os"
	"slices"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// withStaging returns a machine with two configs of one suite, which share a journal.
func withStaging(t *testing.T) (*machine, *receiver) {
	r := newRepo(t)
	r.edit("operator.toml", "[escalation]\n", "[escalation]\nresolve_after = 3\n")
	r.files["staging.toml"] = r.files["operator.toml"]

	return r.hookedMachine()
}

// onDay plays a config's cycle so many days after the first.
func (m *machine) onDay(n int, config, runs string) job {
	return m.cycle(runs, slices.Concat(at(monday.AddDate(0, 0, n)), []string{"--config", config})...).exits(0)
}

func TestStagingsGreensCloseNoIncidentOfProduction(t *testing.T) {
	t.Parallel()
	m, hook := withStaging(t)

	m.onDay(0, "operator.toml", "a")
	for n := range 4 {
		m.onDay(n, "staging.toml", green)
	}
	production := m.onDay(4, "operator.toml", green)

	hook.heard("opened")
	Contains(t, production.file("alert.md"), "1 of 3 green cycles")
	Equal(t, "missed cycles", decode[cycle.Decision](t, production.file("decision.json")).Missed, 3)
}

func TestStagingsGreensRenewNoHoldOfProduction(t *testing.T) {
	t.Parallel()
	m, hook := withStaging(t)

	for n := range 3 {
		m.onDay(n, "operator.toml", "flaky")
		m.onDay(n, "staging.toml", green)
	}

	Contains(t, hook.heard("opened")[0].Text, "used up")
	Equal(t, "production's cycles", m.operator("history", "--json").scorecard().Cycles, 3)
	Equal(t, "staging's cycles", m.operator("history", "--json", "--config", "staging.toml").scorecard().Cycles, 3)
}

func TestProductionsDriftsUseUpNoHoldOfStaging(t *testing.T) {
	t.Parallel()
	m, _ := withStaging(t)

	m.onDay(0, "operator.toml", "flaky")
	m.onDay(1, "operator.toml", "flaky")

	Contains(t, m.onDay(1, "staging.toml", "flaky").log, "cycle 1 of at most 2")
}

func TestAJournalOfSeveralWatchesIsNotReadAsOne(t *testing.T) {
	t.Parallel()
	m, _ := withStaging(t)
	m.onDay(0, "operator.toml", green)
	m.onDay(0, "staging.toml", green)
	read := []string{"history", "--json", "--journal", ".operator/decisions/support.jsonl", "--name"}

	Contains(t, m.operator(append(read, "other")...).log, "operator.toml, staging.toml", "choose one with --name")
	Equal(t, "staging's cycles", m.operator(append(read, "staging.toml")...).scorecard().Cycles, 1)
}

func TestARenamedConfigKeepsItsStreak(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	m := r.machine()
	m.onDay(0, "operator.toml", "flaky")

	r.files["support.toml"] = r.files["operator.toml"]
	delete(r.files, "operator.toml")
	Must(t, os.Remove(m.path("operator.toml")))
	Contains(t, m.onDay(1, "support.toml", "flaky").log, "cycle 2 of at most 2")

	// It keeps it even when a new config takes the old name.
	r.files["operator.toml"] = r.files["support.toml"]
	Contains(t, m.onDay(2, "support.toml", "flaky").log, "used up")
}
