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

// world is what each of four cases would do in each run: 'G', 'R', 'E' or, for missing, 'M'.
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
	// One missing check makes a system error, so half of the worlds have none.
	outcomes := rapid.SampledFrom([]string{"GGGGGRRE", "GGGGGRRRREM"}).Draw(t, "outcomes")
	run := rapid.SliceOfN(rapid.SampledFrom([]rune(outcomes)), fourCases.Cases, fourCases.Cases)

	return rapid.SliceOfN(run, rule.Runs(), rule.Runs()).Draw(t, "world")
}

// play runs a cycle, which panics if it asks for more runs than the rule allows.
func (w world) play(rule cycle.Rule) (cycle.Verdict, []cycle.Reading) {
	class, readings := w.classify(rule)

	return class.Verdict, readings
}

func (w world) classify(rule cycle.Rule) (cycle.Classification, []cycle.Reading) {
	var readings []cycle.Reading

	triage := NewFixed(rule)
	for !triage.Settled() {
		r := w.read(len(readings), triage.Next())
		triage.Observe(r)
		readings = append(readings, r)
	}

	return triage.Classification(), readings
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
		case 'M':
			r.Moves = append(r.Moves, cycle.Move{Check: rubric(strconv.Itoa(i)), Kind: cycle.Missing})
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

				for _, worse := range "REM" {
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
		if covers(r, i) && strings.ContainsRune("RG", w[run][i]) {
			seen = append(seen, w[run][i])
		}
	}

	return string(seen)
}

func TestARemovedCaseChangesNothingForTheOthers(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		rule := anyRule(t)
		w := anyWorld(t, rule)

		w.fill(0, 'G')
		kept, runsKept := w.classify(rule)
		w.fill(0, 'M')
		removed, runsRemoved := w.classify(rule)

		if removed.Verdict != cycle.SystemError || removed.Floor != cycle.FloorUnjudged {
			t.Fatalf("%s on the floor %q, though a case is missing", removed.Verdict, removed.Floor)
		}
		if len(runsRemoved) != len(runsKept) || !slices.Equal(removed.Reds, kept.Reds) {
			t.Fatalf("%v in %d runs became %v in %d", kept.Reds, len(runsKept), removed.Reds, len(runsRemoved))
		}
	})
}

// fill gives case i the same outcome in every run.
func (w world) fill(i int, outcome rune) {
	for _, run := range w {
		run[i] = outcome
	}
}

func TestOnlyGreensKeepASuspectOutOfTheVerdict(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		rule := anyRule(t)
		class, _ := anyWorld(t, rule).classify(rule)

		for _, red := range class.Reds {
			mostReds := rule.Runs() - red.Trail.Count(cycle.TrailGreen)
			if red.Trail.Suspect() && mostReds >= rule.RedsForDrift() && !red.Decisive {
				t.Fatalf("%s does not rest on the trail %s", class.Verdict, red.Trail)
			}
		}
	})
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
		case slices.Contains(run, 'E'), slices.Contains(run, 'M'):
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
