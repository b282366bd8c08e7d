package cyclefile

import (
	"testing"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/triage"
)

// sparse is a cycle as the reference writes it: no key, no walls and no reading.
const sparse = `{
	"cycle_format": 5,
	"verdict": "drift",
	"probe": {"wall": "intact"},
	"runs": [{
		"key": "first-run",
		"spend": "4 cases = 4 calls to the target",
		"explain": {
			"output_version": 3,
			"exit_code": 1,
			"facts": [{"about": "check", "kind": "regressed", "case_id": "a", "assertion": "r"}]
		}
	}]
}`

func parse(t *testing.T, text string) *cycle.Cycle {
	t.Helper()

	c, err := Parse([]byte(text))
	testbed.Must(t, err)

	return c
}

func TestTheReferencesCycleIsUpgraded(t *testing.T) {
	t.Parallel()

	c := parse(t, sparse)

	testbed.Equal(t, "key", c.Key, "first-run")
	testbed.Same(t, "walls", c.Probe.Walls, []cycle.Wall{{Name: cycle.WallPromote, State: cycle.Intact}})
	testbed.Same(t, "reading", c.Runs[0].Reading, &cycle.Reading{
		Moves:    []cycle.Move{{Check: cycle.Check{Case: "a", Assertion: "r"}, Kind: cycle.Regressed}},
		Compared: true,
		Cost:     cycle.Cost{Calls: 4},
	})
}

func TestACycleWithNoRunsIsNamedAfterItsFile(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "key", parse(t, `{"cycle_format":5,"verdict":"refused"}`).Key, "7b5cd1d832f513a4")
}

func TestWhatIsNotACycleIsRefused(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct{ name, text, says string }{
		{name: "cut off", text: `{"cycle_format":5`, says: "not a cycle file"},
		{name: "two verdicts", text: `{"verdict":"drift","verdict":"clean"}`, says: "not a cycle file"},
		{name: "another format", text: `{"cycle_format":4,"verdict":"clean"}`, says: "cycle_format is 4"},
		{name: "an unknown verdict", text: `{"cycle_format":5,"verdict":"fine"}`, says: `the verdict "fine"`},
	} {
		_, err := Parse([]byte(tt.text))
		if err == nil {
			t.Fatalf("%s: the file was accepted", tt.name)
		}

		testbed.Contains(t, err.Error(), tt.says)
	}
}

func TestAReadingMustAgreeWithDiglinesDocument(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name   string
		edit   func(*cycle.Run)
		agrees bool
	}{
		{name: "untouched", edit: func(*cycle.Run) {}, agrees: true},
		{name: "a cause of ours", edit: func(r *cycle.Run) { r.Reading.Fail(cycle.CauseBaseline, "") }, agrees: true},
		{name: "no document", edit: func(r *cycle.Run) { r.Explain = []byte("null") }, agrees: true},
		{name: "a red taken out", edit: func(r *cycle.Run) { r.Reading.Moves = nil }},
		{name: "a canary put in", edit: func(r *cycle.Run) { r.Reading.CanaryMoved = true }},
		{name: "a cause left out", edit: func(r *cycle.Run) { r.UnjudgedCauses = []string{"pinned_lost"} }},
	} {
		c := parse(t, sparse)
		tt.edit(&c.Runs[0])

		testbed.Equal(t, tt.name+": agrees", Corroborate(c) == nil, tt.agrees)
	}
}

// Whatever parses must make an alert, and wake somebody if its verdict does.
func FuzzCycle(f *testing.F) {
	f.Add([]byte(testbed.Read(f, testbed.Path("testdata", "reference", "cycle.json"))))
	f.Add([]byte(`{"cycle_format":5,"verdict":"clean","cadence":["a"],
		"runs":[{"reading":{"moves":[{"case":"a","kind":"regressed"}],"asked":["b"]}},{}]}`))

	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse(data)
		if err != nil {
			return
		}

		class := triage.Classify(c)
		decision := alert.Undecided(class)
		if c.Verdict.Escalates() && !decision.Escalate {
			t.Fatalf("a recorded %s wakes nobody", c.Verdict)
		}

		text := alert.New(c, decision, cycle.NewEntry(c, class, decision)).Markdown(markdown.IssueLimit)
		testbed.Contains(t, text, "\n## 1. The fact\n", "\n## 2. The dossier\n", "\n## 3. The judgment\n")
	})
}
