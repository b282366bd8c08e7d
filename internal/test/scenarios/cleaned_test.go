package scenarios_test

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/records"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestASuiteThatCleansTheCheckoutLosesNoHistory(t *testing.T) {
	t.Parallel()

	// The journal is read while the suite starts, so the second is likely to remove it first.
	for name, pause := range map[string]string{"after a while": "sleep 0.3;", "at once": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			m, hook := r.hooked()
			m.cycle("a").exits(0)

			r.files["suite.sh"] = pause + "rm -rf .operator\n" + script
			m.cycle("a").exits(0)

			r.files["suite.sh"] = script
			m.cycle(green).exits(0)
			m.cycle(green).exits(0)

			j, err := records.Location{Path: m.path(".operator/decisions/support.jsonl")}.Read()
			Must(t, err)

			var verdicts []cycle.Verdict
			for _, e := range j.Entries {
				verdicts = append(verdicts, e.Verdict)
			}
			Same(t, "the verdicts", verdicts, []cycle.Verdict{cycle.Drift, cycle.Drift, cycle.Clean, cycle.Clean})
			Equal(t, "gaps", len(j.Gaps), 0)
			hook.heard("opened", "recovered")
		})
	}
}
