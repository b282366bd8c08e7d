package released_test

import (
	"os"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// checkup is what `check --json` found in a config, its workflow and its baseline.
type checkup struct {
	Cadence  []string `json:"cadence"`
	Workflow string   `json:"workflow"`
	Calls    int      `json:"planned_per_run"`
}

func TestWhatInitWrotePassesCheck(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name  string
		calls int
	}{
		{name: "scores", calls: 3},
		{name: "junit", calls: 5},
		{name: "promptfoo", calls: 3},
		{name: "digline", calls: 3},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			// A check looks for the suite's program, pytest or npx, but does not start it.
			path := []string{testbed.Peer(t, "pypeers/bin"), testbed.Peer(t, "node/bin"), os.Getenv("PATH")}
			p := checkOut(t, "init/"+tt.name).with("PATH=" + strings.Join(path, string(os.PathListSeparator)))

			args := []string{"check", "--json"}
			if tt.name == "digline" {
				args = append(args, "--python", diglinePython(t))
			}

			testbed.Same(t, "the check", decode[checkup](t, p.operator(args...)), checkup{
				Cadence:  []string{"17 6 * * 1"},
				Workflow: ".github/workflows/operator.yml",
				Calls:    tt.calls,
			})
		})
	}
}

// A check that this version named differently would be missing from the run, and so a system error.
func TestABaselineStillFitsItsResults(t *testing.T) {
	t.Parallel()

	for _, format := range []string{"scores", "junit", "promptfoo"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			report := checkOut(t, "baselines/"+format).operator("run", "--json")

			testbed.Equal(t, "the verdict", decode[decision](t, report).Verdict, "clean")
		})
	}
}

func TestADiglineBaselineStillFitsItsSuite(t *testing.T) {
	t.Parallel()
	report := checkOut(t, "init/digline").operator("run", "--json", "--python", diglinePython(t))

	testbed.Equal(t, "the verdict", decode[decision](t, report).Verdict, "clean")
}
