package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// fate is one way for a cycle to go.
type fate struct {
	name string
	// finishes says that the cycle records itself, and any dead one before it.
	finishes bool
	play     func(p *project, random *rand.Rand, run []string)
}

var fates = []fate{
	{name: "clean", finishes: true, play: func(p *project, _ *rand.Rand, run []string) { p.exits(0, run...) }},
	{name: "red", finishes: true, play: func(p *project, _ *rand.Rand, run []string) {
		p.with("PASS=false").exits(0, run...)
	}},
	{name: "refused", finishes: true, play: func(p *project, _ *rand.Rand, run []string) {
		p.with("OPERATOR_ESCALATE=perhaps").exits(2, run...)
	}},
	{name: "interrupted", finishes: true, play: func(p *project, random *rand.Rand, run []string) {
		signals := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT}
		end(p.t, p.hang(run...), signals[random.IntN(len(signals))])
	}},
	{name: "killed in mid-run", play: func(p *project, _ *rand.Rand, run []string) {
		end(p.t, p.hang(run...), syscall.SIGKILL)
	}},
	{name: "killed at any moment", play: killAtAnyMoment},
	{name: "killed at any moment", play: killAtAnyMoment},
}

// killAtAnyMoment kills a cycle between its first step and a little after its last.
func killAtAnyMoment(p *project, random *rand.Rand, run []string) {
	markers := func() []string {
		found, _ := filepath.Glob(p.path(".operator/running/*.json"))
		return found
	}
	before := markers()

	cmd := p.command(run...)
	Must(p.t, cmd.Start())
	pid := fmt.Sprint(cmd.Process.Pid)

	eventually(p.t, "the cycle has begun", func() bool {
		isNew := func(marker string) bool { return !slices.Contains(before, marker) }
		return slices.ContainsFunc(markers(), isNew) || !isRunning(pid)
	})
	time.Sleep(time.Duration(random.Int64N(int64(30 * time.Millisecond))))

	end(p.t, cmd, syscall.SIGKILL)
}

// TestEveryCycleLeavesAnAlertAndOneRecord plays seeded series of fates with the real binary and real signals.
func TestEveryCycleLeavesAnAlertAndOneRecord(t *testing.T) {
	t.Parallel()

	for seed, tt := range []struct{ name, out, journal string }{
		{name: "the usual folders", out: outDir, journal: shellJournal},
		{name: "the journal in the out folder", out: "state", journal: "state/journal.jsonl"},
		{name: "the user's own folder", out: ".", journal: shellJournal},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 6))
			p, temp := shellProject(t)
			run := []string{"operator", "run", "--out", tt.out, "--journal", tt.journal}

			series := make([]fate, 30)
			for i := range series {
				series[i] = fates[random.IntN(len(fates))]
			}

			var journal, alert string
			for i, f := range append(series, fates[0]) {
				t.Logf("cycle %d: %s", i+1, f.name)
				f.play(p, random, run)

				journal = p.onlyGrown(tt.journal, journal)
				alert = p.newAlert(tt.out, alert)
				if f.finishes {
					Equal(t, "the cycles on record", len(p.entries(tt.journal)), i+1)
					p.operator("audit", tt.out)
				}
			}

			Equal(t, "decisions in the file", strings.Count(journal, `"kind":"decision"`), len(series)+1)
			p.leavesNothing(temp)
		})
	}
}

// onlyGrown returns a journal's whole lines, which must start with those that it had before.
func (p *project) onlyGrown(journal, before string) string {
	p.t.Helper()

	data, _ := os.ReadFile(p.path(journal)) // a first cycle may be killed before there is one
	if !strings.HasPrefix(string(data), before) {
		p.t.Fatalf("the journal was\n%s\nand is\n%s", before, data)
	}

	return string(data[:strings.LastIndex(string(data), "\n")+1])
}

// newAlert checks that the out folder has an alert, and a cycle other than the one before. It returns that key.
func (p *project) newAlert(out, before string) string {
	p.t.Helper()

	var c cycle.Cycle
	p.readJSON(out+"/cycle.json", &c)
	Contains(p.t, p.read(out+"/alert.md"), "## 1. The fact")

	if c.Key == before {
		p.t.Fatalf("the out folder still has the cycle %s", before)
	}

	return c.Key
}
