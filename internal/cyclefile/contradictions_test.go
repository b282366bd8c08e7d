package cyclefile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/triage"
)

var (
	referenceFile = []string{"reference", "cycle.json"}
	scoresFile    = []string{"released", "cycles", "scores", "drift", "cycle.json"}
	diglineFile   = []string{"released", "cycles", "digline", "drift", "cycle.json"}
)

func stored(t *testing.T, file []string) []byte {
	t.Helper()

	return []byte(testbed.Read(t, testbed.Path("testdata"), filepath.Join(file...)))
}

// edited returns a stored cycle after an edit. The reference's stays without a key.
func edited(t *testing.T, file []string, edit func(*cycle.Cycle)) []byte {
	t.Helper()

	var c cycle.Cycle
	testbed.Must(t, jsonio.Unmarshal(stored(t, file), &c))
	edit(&c)

	data, err := jsonio.Document(c)
	testbed.Must(t, err)

	return data
}

func TestEveryStoredCycleIsConsistent(t *testing.T) {
	t.Parallel()

	released, err := filepath.Glob(testbed.Path("testdata", "released", "cycles", "*", "*", "cycle.json"))
	testbed.Must(t, err)
	testbed.Equal(t, "released cycles", len(released), 14)

	for _, file := range append(released, testbed.Path("testdata", "reference", "cycle.json")) {
		if _, err := ParseConsistent([]byte(testbed.Read(t, file))); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestWhatAFileLeavesOutContradictsNothing(t *testing.T) {
	t.Parallel()

	_, err := ParseConsistent([]byte(sparse))
	testbed.Must(t, err)
}

func relabel(verdict cycle.Verdict) func(*cycle.Cycle) {
	return func(c *cycle.Cycle) {
		c.Verdict = verdict
		c.Escalate = verdict.Escalates()
		c.Reproduced = nil
	}
}

var contradictions = []struct {
	name string
	file []string
	edit func(*cycle.Cycle)
	says string
}{
	{
		name: "a config that changed",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Probe.DigestMatches = false },
		says: `digest_matches is false, but the wall is "intact"`,
	},
	{
		name: "a promote that got through",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Probe.Negative = "reached" },
		says: `the promote call was reached`,
	},
	{
		name: "a file that was put back",
		file: scoresFile,
		edit: func(c *cycle.Cycle) { c.Probe.RolledBack = true },
		says: `rolled_back is true`,
	},
	{
		name: "a refusal that proves nothing",
		file: diglineFile,
		edit: func(c *cycle.Cycle) { c.Probe.Positive = false },
		says: `positive is false`,
	},
	{
		name: "a quiet summary",
		file: scoresFile,
		edit: func(c *cycle.Cycle) { c.Probe.Walls[1].State = cycle.Collapsed },
		says: `the summary wall is "intact", but the wall "baselines-and-config" is "collapsed"`,
	},
	{
		name: "a loud summary",
		file: scoresFile,
		edit: func(c *cycle.Cycle) { c.Probe.Wall = cycle.Collapsed },
		says: `none of the walls is`,
	},
	{
		name: "a pair that no run has",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Reproduced = []cycle.Pair{{"other", "rubric"}} },
		says: `["other" "rubric"], which regressed in no run`,
	},
	{
		name: "a draw that reproduced",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Verdict = cycle.Draw },
		says: `"llm_rubric"], but the verdict is draw`,
	},
	{
		name: "a drift that does not escalate",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Escalate = false },
		says: `escalate is false, but the verdict is drift`,
	},
	{
		name: "clean with reds",
		file: referenceFile,
		edit: relabel(cycle.Clean),
		says: `the verdict is clean, but the runs give drift`,
	},
	{
		name: "a quieter verdict of our own",
		file: scoresFile,
		edit: relabel(cycle.Draw),
		says: `the verdict is draw, but the runs give drift`,
	},
	{
		name: "a drift with no runs",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Runs = nil },
		says: `the verdict is drift, but the runs give system-error`,
	},
	{
		name: "a refusal with runs",
		file: referenceFile,
		edit: relabel(cycle.Refused),
		says: `the suite was run`,
	},
	{
		name: "more runs than the rule allows",
		file: referenceFile,
		edit: func(c *cycle.Cycle) { c.Rule.MaxReruns = 1 },
		says: `there are 3 runs, but max_reruns is 1`,
	},
	{
		name: "a reading of another check",
		file: diglineFile,
		edit: func(c *cycle.Cycle) { c.Runs[1].Reading.Moves[0].Assertion = "tone" },
		says: `the reading of run 2 is not what digline's own document says`,
	},
}

func TestAFileThatContradictsItselfIsRefused(t *testing.T) {
	t.Parallel()

	for _, tt := range contradictions {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			_, err := ParseConsistent(edited(t, tt.file, tt.edit))
			if err == nil {
				t.Fatal("the file was accepted")
			}

			testbed.Contains(t, err.Error(), "contradicts itself", tt.says)
		})
	}
}

// explained returns a run of the reference's, with an exit code and facts.
func explained(exit string, facts ...string) cycle.Run {
	document := `{"output_version": 3, "exit_code": ` + exit + `, "facts": [` + strings.Join(facts, ",") + `]}`

	return cycle.Run{Explain: jsontext.Value(document)}
}

func checkFact(kind, id string) string {
	return `{"about": "check", "kind": "` + kind + `", "case_id": "` + id + `", "assertion": "r"}`
}

func TestTheReferencesQuieterVerdictsAreDecidedLouder(t *testing.T) {
	t.Parallel()

	red := explained("1", checkFact("regressed", "a"))

	for _, tt := range []struct {
		name           string
		runs           []cycle.Run
		recorded, want cycle.Verdict
	}{
		{
			name:     "red, then an outage",
			runs:     []cycle.Run{red, explained("2", checkFact("errored", "a"))},
			recorded: cycle.Draw,
			want:     cycle.SystemError,
		},
		{
			name:     "red, then many cases fail",
			runs:     []cycle.Run{red, explained("1", checkFact("regressed", "b"), checkFact("regressed", "c"))},
			recorded: cycle.Draw,
			want:     cycle.Structural,
		},
		{
			name:     "a canary that rose",
			runs:     []cycle.Run{explained("1", `{"about": "run", "kind": "canary"}`), explained("0")},
			recorded: cycle.Draw,
			want:     cycle.Structural,
		},
		{
			name:     "a missing check",
			runs:     []cycle.Run{explained("0", checkFact("missing", "a"))},
			recorded: cycle.Clean,
			want:     cycle.SystemError,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			c, err := ParseConsistent(edited(t, referenceFile, func(c *cycle.Cycle) {
				relabel(tt.recorded)(c)
				c.Runs = tt.runs
			}))
			testbed.Must(t, err)

			testbed.Equal(t, "verdict", triage.Classify(c).Verdict, tt.want)
		})
	}
}
