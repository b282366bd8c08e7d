package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// reading parses words such as "a" (red), "a?" (errored), "a-" (missing), "a~" (suspended) and "%" (a red aggregate).
func reading(words string) (r cycle.Reading) {
	for word := range strings.FieldsSeq(words) {
		id := strings.TrimRight(word, "?-~=")
		move := cycle.Move{Check: cycle.Check{Case: strings.TrimPrefix(id, "%"), Assertion: "rubric"}}
		switch {
		case word == "crash":
			r.Fail(cycle.CauseCrashed, "It crashed.")
		case word == "canary":
			r.CanaryMoved = true
		case word == "contradicted":
			r.OtherRed = []cycle.Cause{{Code: cycle.CauseContradicted}}
		case strings.HasSuffix(word, "~"):
			r.Suspended = append(r.Suspended, id)
		default:
			move.Kind = map[string]cycle.MoveKind{"": cycle.Regressed, "?": cycle.Errored, "-": cycle.Missing, "=": cycle.Incomparable}[word[len(id):]]
			r.Moves = append(r.Moves, move)
		}
	}
	return r
}

func names(checks []cycle.Check) string {
	var ids []string
	for _, c := range checks {
		ids = append(ids, c.Case)
	}
	return strings.Join(ids, ",")
}

func TestTable(t *testing.T) {
	usual := cycle.Rule{MaxReruns: 2, StructuralCases: 2}
	wide := cycle.Rule{MaxReruns: 2, StructuralCases: 3}
	twoOfFour := cycle.Rule{MaxReruns: 3, StructuralCases: 3, MinReds: 2}
	transient := cycle.Rule{MaxReruns: 2, StructuralCases: 2, TransientErrors: 1}
	for _, tt := range []struct {
		name    string
		rule    cycle.Rule
		runs    string
		verdict cycle.Verdict
		floor   cycle.Floor
		behind  string
	}{
		{"green", usual, "", cycle.Clean, "", ""},
		{"a suspended case does not gate", usual, "a~", cycle.Clean, "", ""},
		{"no verdict", usual, "crash", cycle.SystemError, "unjudged", ""},
		{"a regression beside an unjudged case", usual, "a b?", cycle.SystemError, "unjudged", "a"},
		{"a missing check", usual, "a-", cycle.SystemError, "unjudged", ""},
		{"an errored aggregate", transient, "%?", cycle.SystemError, "unjudged", ""},
		{"a canary that rose", usual, "canary", cycle.Structural, "canary", ""},
		{"unjudged comes before a canary", usual, "canary a?", cycle.SystemError, "unjudged", ""},
		{"a canary in a re-run", usual, "a | canary", cycle.Structural, "canary", ""},
		{"red for another reason", usual, "contradicted", cycle.Structural, "", ""},
		{"several cases at once", usual, "a b", cycle.Structural, "", "a,b"},
		{"an aggregate is not a case", usual, "a % | a % | a %", cycle.Drift, "", ",a"},
		{"a draw", usual, "a | ", cycle.Draw, "", ""},
		{"a late draw", usual, "a | a | ", cycle.Draw, "", ""},
		{"another red is no suspect", usual, "a | b", cycle.Draw, "", ""},
		{"drift", usual, "a | a | a", cycle.Drift, "", "a"},
		{"drift of one suspect of two", wide, "a b | a b | a", cycle.Drift, "", "a"},
		{"red then outage", usual, "a | crash", cycle.SystemError, "unjudged", "a"},
		{"red then mass failure", usual, "a | b c", cycle.Structural, "", "b,c"},
		{"the re-run suspends the suspect", usual, "a | a~", cycle.SystemError, "unjudged", "a"},
		{"the re-run loses the suspect", usual, "a | a-", cycle.SystemError, "unjudged", "a"},
		{"an aggregate over other cases clears nothing", usual, "% | %= | %=", cycle.SystemError, "unjudged", ""},
		{"no re-runs", cycle.Rule{StructuralCases: 2}, "a", cycle.Drift, "", "a"},
		{"min_reds reached early", twoOfFour, "a |  | a", cycle.Drift, "", "a"},
		{"min_reds out of reach", twoOfFour, "a |  |  | ", cycle.Draw, "", ""},
		{"a transient error, then green", transient, "a? | ", cycle.Clean, "", ""},
		{"a transient error elsewhere in the re-run", transient, "a? | b?", cycle.Clean, "", ""},
		{"too many errors", transient, "a? b?", cycle.SystemError, "unjudged", ""},
		{"a case never judged", transient, "a? | a? | a?", cycle.SystemError, "unjudged", ""},
		{"the first judged result stands for the first run", transient, "a? | a | ", cycle.Draw, "", ""},
		{"errors keep a suspect from being settled", transient, "a | a? | a", cycle.SystemError, "unjudged", "a"},
		{"first results add up to structural", transient, "a b? | b", cycle.Structural, "", "b"},
		{"structural beside a case never judged", transient, "a b c?", cycle.Structural, "unjudged", "a,b"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			triage := New(tt.rule)
			for i, words := range strings.Split(tt.runs, "|") {
				if triage.Settled() {
					t.Fatalf("settled before run %d", i+1)
				}
				triage.Observe(reading(words))
			}
			class := triage.Classification()
			testbed.Equal(t, "verdict", class.Verdict, tt.verdict)
			testbed.Equal(t, "floor", class.Floor, tt.floor)
			testbed.Equal(t, "behind", names(cycle.DecisiveChecks(class.Reds)), tt.behind)
		})
	}
}

func TestFortyErrorsAndTwoRedsAreOneSystemError(t *testing.T) {
	words := "a b"
	for i := range 40 {
		words += fmt.Sprintf(" e%d?", i)
	}
	triage := New(cycle.Rule{MaxReruns: 2, StructuralCases: 2})
	triage.Observe(reading(words))
	testbed.Equal(t, "verdict", triage.Classification().Verdict, cycle.SystemError)
	testbed.Equal(t, "listed", names(cycle.DecisiveChecks(triage.Classification().Reds)), "a,b")
}

func TestNarrowedRunsAskOnlyForTheUnsettled(t *testing.T) {
	triage := New(cycle.Rule{MaxReruns: 3, StructuralCases: 4, MinReds: 2, Rerun: cycle.RerunSuspects, TransientErrors: 1})
	for _, step := range [][2]string{{"", "a b c? %"}, {"", "a %"}, {"b", ""}, {"b", ""}} {
		r := reading(step[1])
		r.Asked = triage.Next()
		testbed.Equal(t, "asked", strings.Join(r.Asked, ","), step[0])
		triage.Observe(r)
	}
	reds := triage.Classification().Reds
	testbed.Equal(t, "trails", fmt.Sprint(reds[1].Case, reds[1].Trail, reds[2].Case, reds[2].Trail), "aRR--bRGGG")
	testbed.Equal(t, "verdict", triage.Classification().Verdict, cycle.Drift)
}

func TestRecordedVerdictsOnlyGetLouder(t *testing.T) {
	recorded := func(verdict cycle.Verdict, runs string) cycle.Verdict {
		c := &cycle.Cycle{Verdict: verdict, Rule: cycle.Rule{MaxReruns: 2, StructuralCases: 2}}
		for words := range strings.SplitSeq(runs, "|") {
			c.Runs = append(c.Runs, cycle.Run{Reading: new(reading(words))})
		}
		return Classify(c).Verdict
	}
	testbed.Equal(t, "the reference's draw after an outage", recorded(cycle.Draw, "a | crash"), cycle.SystemError)
	testbed.Equal(t, "the reference's draw after a mass failure", recorded(cycle.Draw, "a | b c | "), cycle.Structural)
	testbed.Equal(t, "a draw with no re-run", recorded(cycle.Draw, "a"), cycle.SystemError)
	testbed.Equal(t, "a loud verdict on quiet runs", recorded(cycle.Structural, ""), cycle.Structural)
}

func TestBudget(t *testing.T) {
	size := cycle.Size{Cases: 500, CallsPerCase: 2}
	narrowed := cycle.Rule{MaxReruns: 12, StructuralCases: 13, Rerun: cycle.RerunSuspects, TransientErrors: 3}
	testbed.Equal(t, "narrowed", WorstCase(narrowed, size), 1000+12*15*2)
	size.Aggregates = true
	testbed.Equal(t, "with an aggregate", WorstCase(narrowed, size), 13_000)

	rule, size := cycle.Rule{MaxReruns: 2, StructuralCases: 2}, cycle.Size{Cases: 4, CallsPerCase: 1}
	testbed.Must(t, Afford(rule, size, 12))
	testbed.Contains(t, fmt.Sprint(Afford(rule, size, 11)), "4 for the first run + 2 × 4 for re-runs = 12", "is 11")

	triage, r := New(rule), reading("a")
	r.Cost.Calls = 7
	triage.Observe(r)
	testbed.Equal(t, "a re-run that fits", triage.AffordNext(size, 14), nil)
	testbed.Contains(t, fmt.Sprint(triage.AffordNext(size, 12)), "7 calls spent + 7")
}

// world is what each case would do in each run: 'G', 'R' or 'E'.
type world [][]rune

func anyWorld(t *rapid.T) (cycle.Rule, world) {
	rule := cycle.Rule{
		MaxReruns: rapid.IntRange(0, 5).Draw(t, "reruns"), StructuralCases: rapid.IntRange(1, 5).Draw(t, "flips"),
		TransientErrors: rapid.IntRange(0, 2).Draw(t, "transient"), Rerun: rapid.SampledFrom([]cycle.Rerun{cycle.RerunSuite, cycle.RerunSuspects}).Draw(t, "rerun"),
	}
	rule.MinReds = rapid.IntRange(0, rule.Runs()).Draw(t, "min_reds")
	run := rapid.SliceOfN(rapid.SampledFrom([]rune("GGGGGRRE")), 4, 4)
	return rule, rapid.SliceOfN(run, rule.Runs(), rule.Runs()).Draw(t, "world")
}

// play runs a cycle, which panics if it asks for more runs than the rule allows.
func (w world) play(rule cycle.Rule) (cycle.Classification, []cycle.Reading) {
	var readings []cycle.Reading
	triage := New(rule)
	for !triage.Settled() {
		asked, words, calls := triage.Next(), "", 0
		for i, outcome := range w[len(readings)] {
			if id := fmt.Sprint(i); len(asked) == 0 || slices.Contains(asked, id) {
				words, calls = words+map[rune]string{'R': id + " ", 'E': id + "? "}[outcome], calls+1
			}
		}
		r := reading(words)
		r.Asked, r.Cost.Calls = asked, calls
		triage.Observe(r)
		readings = append(readings, r)
	}
	return triage.Classification(), readings
}

func TestCyclesStayWithinTheWorstCase(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		rule, w := anyWorld(t)
		_, readings := w.play(rule)
		spent := 0
		for _, r := range readings {
			spent += r.Cost.Calls
		}
		if worst := WorstCase(rule, cycle.Size{Cases: 4, CallsPerCase: 1}); spent > worst {
			t.Fatalf("spent %d, and the worst case is %d", spent, worst)
		}
	})
}

func TestOneMoreRedOrErrorIsNeverQuieter(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		rule, w := anyWorld(t)
		before, _ := w.play(rule)
		for _, run := range w {
			for i := range run {
				for _, worse := range "RE" {
					if run[i] != 'G' {
						continue
					}
					run[i] = worse
					after, _ := w.play(rule)
					if run[i] = 'G'; before.Verdict.Escalates() && !after.Verdict.Escalates() || before.Verdict == cycle.Draw && after.Verdict == cycle.Clean {
						t.Fatalf("%s became %s with one more %c", before.Verdict, after.Verdict, worse)
					}
				}
			}
		}
	})
}

func TestOnlyJudgedRunsMakeAQuietVerdict(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		rule, w := anyWorld(t)
		class, readings := w.play(rule)
		for i := 0; i < 4 && !class.Verdict.Escalates(); i++ {
			var seen string
			for k, r := range readings {
				if (len(r.Asked) == 0 || slices.Contains(r.Asked, fmt.Sprint(i))) && w[k][i] != 'E' {
					seen += string(w[k][i])
				}
			}
			if seen == "" || seen[0] == 'R' && rule.Runs()-strings.Count(seen, "G") >= rule.RedsForDrift() {
				t.Fatalf("%s, though case %d was judged as %q", class.Verdict, i, seen)
			}
		}
	})
}

func TestTheDefaultRuleIsRedInEveryRun(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		rule, w := anyWorld(t)
		rule.MinReds, rule.Rerun, rule.TransientErrors = 0, "", 0
		want, always := cycle.Drift, []bool{true, true, true, true}
		for k, run := range w {
			for i := range run {
				always[i] = always[i] && run[i] == 'R'
			}
			switch {
			case slices.Contains(run, 'E'):
				want = cycle.SystemError
			case strings.Count(string(run), "R") >= rule.StructuralCases:
				want = cycle.Structural
			case !slices.Contains(always, true):
				want = cycle.Verdicts[min(k, 1)]
			default:
				continue
			}
			break
		}
		if class, _ := w.play(rule); class.Verdict != want {
			t.Fatalf("got %s, want %s", class.Verdict, want)
		}
	})
}
