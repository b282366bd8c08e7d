package digline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/triage"
)

func check(kind, more string) string {
	return fmt.Sprintf(`{"about":"check","kind":%q,"case_id":"a","assertion":"r","assertion_id":"1","before":0.9,"after":0.4%s}`, kind, more)
}

func tally(kind string, count int) string {
	return fmt.Sprintf(`{"about":"run","kind":%q,"count":%d,"state":null}`, kind, count)
}

func explain(version, exit int, facts ...string) string {
	return fmt.Sprintf(`{"output_version":%d,"exit_code":%d,"facts":[%s]}`, version, exit, strings.Join(facts, ","))
}

func TestReadExplain(t *testing.T) {
	for _, tt := range []struct {
		document string
		causes   []string
		verdict  cycle.Verdict
		says     string
	}{
		{explain(3, 0, check("unchanged", ""), tally("shape", 0)), nil, cycle.Clean, ""},
		{explain(6, 0, check("new", ""), tally("rubrics", 1), tally("uncertain", 2)), nil, cycle.Clean, ""},
		{explain(4, 0, check("regressed", `,"denominator_moved":true`)), nil, cycle.Clean, ""},
		{explain(3, 0, check("missing", ""), check("suspended", ""), tally("cases", 2), tally("suspended", 1)), nil, cycle.Clean, ""},
		{explain(5, 1, check("regressed", ""), `{"about":"setting","kind":"target","name":"model","outcome":"changed","before":"a","after":true}`), nil, cycle.Drift, ""},
		{explain(5, 1, check("improved", ""), tally("canary", 0)), nil, cycle.Structural, "canary"},
		{explain(5, 1, tally("reviewed", 1)), nil, cycle.Structural, "contradicted"},
		{explain(5, 1), nil, cycle.Structural, "no fact says why"},
		{explain(2, 0), nil, cycle.SystemError, "output_version is 2"},
		{explain(7, 0), nil, cycle.SystemError, "output_version is 7"},
		{explain(6, 0, tally("haunted", 1)), nil, cycle.SystemError, `"haunted"`},
		{explain(6, 0, check("melted", "")), nil, cycle.SystemError, `"melted"`},
		{explain(3, 0, check("missing", "")), nil, cycle.SystemError, "needs approving"},
		{explain(3, 0, check("errored", "")), nil, cycle.SystemError, "errored"},
		{explain(3, 0, check("regressed", "")), nil, cycle.SystemError, "exited 0"},
		{explain(3, 0, tally("cases", 3), tally("suspended", 3)), nil, cycle.SystemError, "No case was judged"},
		{explain(3, 1, check("regressed", ""), tally("unjudged", 1)), nil, cycle.SystemError, "errored"},
		{explain(3, 1, check("regressed", "")), []string{"pinned_drifted"}, cycle.SystemError, "needs approving"},
		{explain(3, 2, tally("calibration", 1)), nil, cycle.SystemError, "calibration"},
		{explain(3, 2), []string{"moonphase"}, cycle.SystemError, "moonphase"},
		{explain(3, 2), nil, cycle.SystemError, "no fact says why"},
		{`{"output_version":5,"reading":"run","exit_code":0,"facts":[]}`, nil, cycle.SystemError, "no baseline"},
		{`{"output_version":3,"exit_code":0}`, nil, cycle.SystemError, "no explain document"},
		{`null`, nil, cycle.SystemError, "no explain document"},
	} {
		run := cycle.Run{Explain: []byte(tt.document), UnjudgedCauses: tt.causes}
		ReadExplain(&run)
		class := triage.Derive(&cycle.Cycle{Rule: cycle.Rule{StructuralCases: 2}, Runs: []cycle.Run{run}})
		testbed.Equal(t, tt.document, class.Verdict, tt.verdict)
		testbed.Contains(t, fmt.Sprint(class.Causes), tt.says)
	}
}

func TestAnExitCodeThatDisagreesIsNoVerdict(t *testing.T) {
	run := cycle.Run{Explain: []byte(explain(3, 0)), ExitCode: new(1)}
	ReadExplain(&run)
	testbed.Contains(t, fmt.Sprint(run.Reading.Unjudged), "exited 1, but its document says 0")
}

func TestAMissingIntervalIsNotANullOne(t *testing.T) {
	for interval, want := range map[string]string{
		``: "not reported", `,"before_interval":null`: "not sampled", `,"before_interval":{"min":0.8,"max":0.95,"samples":3}`: "0.8 to 0.95 (3 samples)",
	} {
		c := &cycle.Cycle{Rule: cycle.Rule{StructuralCases: 2}, Runs: []cycle.Run{{Explain: []byte(explain(3, 1, check("regressed", interval)))}}}
		ReadExplain(&c.Runs[0])
		class := triage.Classify(c)
		decision := alert.Undecided(class)
		testbed.Contains(t, alert.New(c, decision, cycle.NewEntry(c, class, decision)).Evidence(), want)
	}
}

func FuzzCycle(f *testing.F) {
	f.Add([]byte(testbed.Read(f, testbed.Path("testdata", "reference", "cycle.json"))))
	f.Add([]byte(`{"cycle_format":5,"verdict":"clean","cadence":["a"],"runs":[{"reading":{"moves":[{"case":"a","kind":"regressed"}],"asked":["b"]}},{}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := ParseCycle(data)
		if err != nil {
			return
		}
		class := triage.Classify(c)
		decision := alert.Undecided(class)
		if c.Verdict.Escalates() && !decision.Escalate {
			t.Fatalf("a recorded %s wakes nobody", c.Verdict)
		}
		testbed.Contains(t, alert.New(c, decision, cycle.NewEntry(c, class, decision)).Markdown(markdown.IssueLimit), "\n## 1. The fact\n", "\n## 2. The dossier\n", "\n## 3. The judgment\n")
	})
}
