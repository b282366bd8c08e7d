package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	. "github.com/operator/operator/internal/test/testbed"
)

// useWeighedCases gives the repository the calibrated rule on 20 cases. The
// first four pass half of the time, and the rest always. Its command ignores OPERATOR_CASES.
func (r *repo) useWeighedCases() {
	r.useNumberedCases(20)
	r.edit("operator.toml", "max_reruns = 2\nstructural_flip_cases = 3",
		"false_wakes = 0.5\nmax_reruns = 15\nrerun = \"suspects\"\ntransient_errors = 2")
	r.edit("operator.toml", "max_target_calls = 60", "max_target_calls = 320")

	const line = `{"case": %q, "check": "rubric", "pass": true, "passes": %d, "trials": 20}` + "\n"

	var lines strings.Builder
	for i, id := range r.cases {
		passes := 20
		if i < 4 {
			passes = 10
		}
		fmt.Fprintf(&lines, line, id, passes)
	}
	r.files["baseline.jsonl"] = lines.String()
}

// noisyRuns returns a cycle's runs, in each of which the flaky cases fail by chance, beside what else is said.
func noisyRuns(random *rand.Rand, also string) string {
	runs := make([]string, 16)
	for i := range runs {
		runs[i] = also
		for flaky := range 4 {
			if random.IntN(2) == 0 {
				runs[i] += fmt.Sprint(" case-", flaky)
			}
		}
	}

	return strings.Join(runs, "|")
}

func TestAnAuditDerivesEveryCalibratedVerdictAgain(t *testing.T) {
	t.Parallel()

	troubles := []string{"", "", "", "case-9", "case-9", "case-8!", "case-10 case-11 case-12 case-13 case-14 case-15"}
	for seed := range uint64(3) {
		r := newRepo(t)
		r.useWeighedCases()
		random := rand.New(rand.NewPCG(seed, 4))

		for range 12 {
			r.mend()
			if random.IntN(4) == 0 {
				r.fail(`GET .*/artifacts$`, http.StatusInternalServerError, 100)
			}
			r.cycle(noisyRuns(random, troubles[random.IntN(len(troubles))])).exits(0)
		}
		r.mend()
		r.cycles(outage, allRed, green)

		r.audit().exits(0)
	}
}

func TestAnAuditFindsEvidenceThatIsNotTheJournals(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.useWeighedCases()
	m := r.machine()
	m.cycle(green).exits(0)
	last := m.cycle(green).exits(0)

	c := decode[cycle.Cycle](t, last.file(artifact.CycleFile))
	c.Grounds.Carried = nil
	forged, err := jsonio.Document(c)
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(m.path(last.out), artifact.CycleFile), forged, 0o666))

	Contains(t, m.operator("audit", last.out).exits(1).log, "started from is not the journal's", "has other evidence")
}

func TestARerunOfAnOlderJobAddsNoEvidence(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.useWeighedCases()

	old := r.tomorrow()
	r.step(old, nil).exits(0)
	r.cycle("case-9").gives("verdict=drift")

	r.results(green)
	r.Rerun(old, false)
	r.step(old, nil).gives("verdict=clean")

	Contains(t, r.cycle("case-9").summary, "still convicted")
}

func TestAFallThatIsCalibratedIsAcceptedAndNotRecovered(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.useWeighedCases()
	hook := r.addWebhook()

	r.cycle("case-9").gives("verdict=drift")
	r.edit("baseline.jsonl", `"case-9", "check": "rubric", "pass": true, "passes": 20`,
		`"case-9", "check": "rubric", "pass": false, "passes": 0`)
	r.cycles("case-9", "case-9").gives("verdict=clean")

	hook.heard("opened", "accepted")
}

func TestALastingErrorMakesNoFindingOfAFlakyRed(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.useWeighedCases()
	hook := r.addWebhook()

	r.cycles("case-8! case-0|case-8!", "case-8! case-5|case-8!", "case-8! case-9").gives("verdict=system-error")

	Equal(t, "the check that grew it", hook.heard("opened", "grown")[1].Checks[0].Case, "case-9")
}
