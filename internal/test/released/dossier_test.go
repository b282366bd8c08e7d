package released_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// alert is what any wording of a stored cycle's alert must say.
type alert struct {
	name string
	// verdict is in the first line, in either case.
	verdict string
	// cases are those whose check went red or errored.
	cases []string
	facts []string
}

var alerts = []alert{
	{name: "clean", verdict: "clean"},
	{name: "draw", verdict: "draw", cases: []string{"refund"}, facts: []string{"1 of 2", "0.91", "0.42"}},
	{name: "drift", verdict: "drift", cases: []string{"refund"}, facts: []string{"3 of 3", "0.91", "0.42"}},
	{
		name:    "held",
		verdict: "drift",
		cases:   []string{"flaky"},
		facts:   []string{"3 of 3", "0.91", "0.42", "known-flaky", "cycle 1 of at most 3"},
	},
	{
		name:    "structural",
		verdict: "structural",
		cases:   []string{"flaky", "refund", "hours"},
		facts:   []string{"0.91", "0.42"},
	},
	{name: "system-error", verdict: "system error", cases: []string{"hours"}, facts: []string{"unjudged"}},
	{name: "refused", verdict: "refused", facts: []string{"9 calls", "max_target_calls"}},
}

func TestDossierRendersEveryVerdict(t *testing.T) {
	t.Parallel()
	instruments := []struct {
		name      string
		assertion string
	}{
		{name: "scores", assertion: "rubric"},
		{name: "digline", assertion: "llm_rubric"},
	}

	for _, instrument := range instruments {
		for _, want := range alerts {
			t.Run(instrument.name+"/"+want.name, func(t *testing.T) {
				t.Parallel()
				folder := released("cycles", instrument.name, want.name)

				rendered := newProject(t).operator("dossier",
					"--cycle", filepath.Join(folder, "cycle.json"),
					"--decision", filepath.Join(folder, "decision.json"))

				want.check(t, rendered, instrument.assertion)
				// The stored alert shows that these are the facts that the released version gave.
				want.check(t, testbed.Read(t, folder, "alert.md"), instrument.assertion)
			})
		}
	}
}

func (a alert) check(t *testing.T, text, assertion string) {
	t.Helper()
	headline, _, _ := strings.Cut(text, "\n")
	testbed.Contains(t, strings.ToLower(headline), a.verdict)
	testbed.Contains(t, text, a.facts...)

	for _, id := range a.cases {
		testbed.Contains(t, text, "`"+id+"`", "`"+assertion+"`")
	}
}
