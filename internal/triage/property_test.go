package triage

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// world is what each of four cases would do in each run: 'G', 'R' or 'E'.
type world [][]rune

func anyRule(t *rapid.T) cycle.Rule {
	rule := cycle.Rule{
		MaxReruns:       rapid.IntRange(0, 5).Draw(t, "reruns"),
		StructuralCases: rapid.IntRange(1, 5).Draw(t, "flips"),
		TransientErrors: rapid.IntRange(0, 2).Draw(t, "transient"),
		Rerun:           rapid.SampledFrom([]cycle.Rerun{cycle.RerunSuite, cycle.RerunSuspects}).Draw(t, "rerun"),
	}
	rule.MinReds = rapid.IntRange(0, rule.Runs()).Draw(t, "min_reds")

	return rule
}

func anyWorld(t *rapid.T, rule cycle.Rule) world {
	run := rapid.SliceOfN(rapid.SampledFrom([]rune("GGGGGRRE")), fourCases.Cases, fourCases.Cases)

	return rapid.SliceOfN(run, rule.Runs(), rule.Runs()).Draw(t, "world")
}

// play runs a cycle, which panics if it asks for more runs than the rule allows.
func (w world) play(rule cycle.Rule) (cycle.Verdict, []cycle.Reading) {
	var readings []cycle.Reading

	triage := New(rule)
	for !triage.Settled() {
		r := w.read(len(readings), triage.Next())
		triage.Observe(r)
		readings = append(readings, r)
	}

	return triage.Classification().Verdict, readings
}

// read returns the reading of one run.
func (w world) read(run int, asked []string) cycle.Reading {
	r := cycle.Reading{Asked: asked}
	for i, outcome := range w[run] {
		if !covers(r, i) {
			continue
		}
		r.Cost.Calls++

		switch outcome {
		case 'R':
			r.Moves = append(r.Moves, cycle.Move{Check: rubric(strconv.Itoa(i)), Kind: cycle.Regressed})
		case 'E':
			r.Moves = append(r.Moves, cycle.Move{Check: rubric(strconv.Itoa(i)), Kind: cycle.Errored})
		}
	}

	return r
}

// covers reports whether a run was asked for case i.
func covers(r cycle.Reading, i int) bool {
	return len(r.Asked) == 0 || slices.Contains(r.Asked, strconv.Itoa(i))
}

func TestCyclesStayWithinTheWorstCase(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		rule := anyRule(t)
		_, readings := anyWorld(t, rule).play(rule)

		spent := 0
		for _, r := range readings {
			spent += r.Cost.Calls
		}

		if worst := WorstCase(rule, fourCases); spent > worst {
			t.Fatalf("spent %d, and the worst case is %d", spent, worst)
		}
	})
}

func TestOneMoreRedOrErrorIsNeverQuieter(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		rule := anyRule(t)
		w := anyWorld(t, rule)
		before, _ := w.play(rule)

		for _, run := range w {
			for i, outcome := range run {
				if outcome != 'G' {
					continue
				}

				for _, worse := range "RE" {
					run[i] = worse
					if after, _ := w.play(rule); quieter(after, before) {
						t.Fatalf("%s became %s with one more %c", before, after, worse)
					}
				}
				run[i] = outcome
			}
		}
	})
}

// quieter takes all the verdicts that wake somebody to be equally loud.
func quieter(after, before cycle.Verdict) bool {
	stoppedWaking := before.Escalates() && !after.Escalates()

	return stoppedWaking || before == cycle.Draw && after == cycle.Clean
}

func TestOnlyJudgedRunsMakeAQuietVerdict(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		rule := anyRule(t)
		w := anyWorld(t, rule)

		verdict, readings := w.play(rule)
		if verdict.Escalates() {
			return
		}

		for i := range fourCases.Cases {
			judged := w.judged(i, readings)
			mostReds := rule.Runs() - strings.Count(judged, "G")

			mayHaveDrifted := strings.HasPrefix(judged, "R") && mostReds >= rule.RedsForDrift()
			if judged == "" || mayHaveDrifted {
				t.Fatalf("%s, though case %d was judged as %q", verdict, i, judged)
			}
		}
	})
}

// judged returns the reds and greens that a cycle saw of case i.
func (w world) judged(i int, readings []cycle.Reading) string {
	var seen []rune
	for run, r := range readings {
		if covers(r, i) && w[run][i] != 'E' {
			seen = append(seen, w[run][i])
		}
	}

	return string(seen)
}

func TestTheDefaultRuleIsRedInEveryRun(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		drawn := anyRule(t)
		rule := cycle.Rule{MaxReruns: drawn.MaxReruns, StructuralCases: drawn.StructuralCases}
		w := anyWorld(t, rule)

		got, _ := w.play(rule)
		if want := w.defaultVerdict(rule.StructuralCases); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// defaultVerdict is the default rule, written the simplest way.
func (w world) defaultVerdict(structuralCases int) cycle.Verdict {
	alwaysRed := slices.Repeat([]bool{true}, fourCases.Cases)

	for n, run := range w {
		for i, outcome := range run {
			alwaysRed[i] = alwaysRed[i] && outcome == 'R'
		}
		noSuspect := !slices.Contains(alwaysRed, true)

		switch {
		case slices.Contains(run, 'E'):
			return cycle.SystemError
		case strings.Count(string(run), "R") >= structuralCases:
			return cycle.Structural
		case noSuspect && n == 0:
			return cycle.Clean
		case noSuspect:
			return cycle.Draw
		}
	}

	return cycle.Drift
}
