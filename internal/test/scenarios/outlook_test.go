package scenarios_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/report"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/tuning"
)

// repoToPredict has the calibrated rule and 30 cases. All but flaky, coin and never passed in every approved run.
func repoToPredict(t *testing.T) *repo {
	r := newRepo(t)

	cases := []string{"flaky", "coin", "never"}
	for i := range 27 {
		cases = append(cases, fmt.Sprint("sure", i))
	}
	r.useCases(cases...)

	r.edit("operator.toml", "max_reruns = 2\nstructural_flip_cases = 3", "false_wakes = 0.5\nmax_reruns = 15")
	r.edit("operator.toml", "max_target_calls = 12", "max_target_calls = 480")

	varied := map[string]cycle.Tally{
		"flaky": {Passes: 16, Trials: 20},
		"coin":  {Passes: 4, Trials: 20},
		"never": {Trials: 5},
	}

	var lines strings.Builder
	for _, id := range cases {
		tally, varies := varied[id]
		if !varies {
			tally = cycle.Tally{Passes: 5, Trials: 5}
		}
		fmt.Fprintf(&lines, `{"case": %q, "check": "rubric", "pass": %t, "passes": %d, "trials": %d}`+"\n",
			id, tally.Rate() >= 0.5, tally.Passes, tally.Trials)
	}
	r.files["baseline.jsonl"] = lines.String()

	return r
}

func TestCheckPlaysTheCalibratedRule(t *testing.T) {
	t.Parallel()
	r := repoToPredict(t)
	r.files["suite.sh"] = tattler

	log := r.asPerson("check").exits(0).log

	Contains(t, log,
		"max_target_calls = 480: 30 for the first run, and up to 450 for re-runs",
		"False wakes in 100", "healthy cycles", "a sure case breaks", "a flaky case breaks",
		"pass rate: 1 check\n  coin  rubric  passed 4 of 20",
		"until they do: 1 check\n  never  rubric  passed 0 of 5",
	)
	Lacks(t, log, "Worst case", "scores worsen", "Warning", "SPENT")
}

func TestNothingIsPredictedFromOneApprovedRun(t *testing.T) {
	t.Parallel()
	r := repoToPredict(t)
	r.files["baseline.jsonl"] = r.scores(green)

	for _, command := range []string{"check", "tune"} {
		log := r.asPerson(command).exits(0).log

		Contains(t, log, "30 of 30 checks have fewer than 3 approved runs", "operator calibrate")
		Lacks(t, log, "False wakes")
	}
}

func TestTheActionChecksAndBacktestsOnTheCalibratedJournal(t *testing.T) {
	t.Parallel()
	r := repoToPredict(t)

	// The rule allows no error, so the journal's one in 150 calls will wake people.
	r.cycles("never", "never coin", "never sure1!", "never", "never sure2").gives("verdict=drift")

	checked := r.step(r.tomorrow(), env{"INPUT_COMMAND": "check"}).exits(0)
	Contains(t, checked.summary, "error in 0.7% of calls as in the journal", "far more often than false_wakes = 0.5")

	r.edit("operator.toml", `case = "flaky"`, `case = "sure2"`)
	tested := r.step(r.tomorrow(), env{"INPUT_COMMAND": "backtest"}).exits(0)
	Contains(t, tested.summary, "changes 1 of 5 decisions")
	Lacks(t, tested.summary, "Not replayed")

	r.edit("operator.toml", "false_wakes = 0.5", "false_wakes = 1")
	log := r.asPerson("backtest", "operator.toml", "--json", "--repo", githubtest.Repository).exits(0).log
	Contains(t, strings.Join(decode[history.Backtest](t, log).NotReplayed, " "), "differs from that of 5 of 5 cycles")
}

func TestTuneProposesNarrowedRerunsAsTOML(t *testing.T) {
	t.Parallel()
	r := repoToPredict(t)

	log := r.asPerson("tune").exits(0).log
	Contains(t, log, "In force", "Quieter", "Keener", `"Narrowed" is clearly better`, "OPERATOR_CASES")

	_, pasted, _ := strings.Cut(log, "To paste over yours:")
	pasted, _, _ = strings.Cut(pasted, "With rerun")
	_, rule, err := config.ParseCandidate("pasted.toml", []byte(pasted))

	Must(t, err)
	Same(t, "the rule", rule, cycle.Rule{FalseWakes: 0.5, MaxReruns: 15, Rerun: cycle.RerunSuspects})
}

func TestTheFixedRuleIsMeasuredFromTheJournal(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	fresh := r.step(r.tomorrow(), env{"INPUT_COMMAND": "check"}).exits(0).summary
	Contains(t, fresh, "The journal cannot tell the false wakes: it has 0 cycles", "operator calibrate")
	Lacks(t, fresh, "Warning")

	r.cycles(slices.Concat(daysOf(green, 5), []string{"a", green, "b", green, "c"})...)
	counted := []string{
		"False wakes in the journal: 2 of 10 cycles",
		"Of 3 escalations, 0 were answered no, and 2 more went away with no new baseline",
		"operator calibrate",
	}

	Contains(t, r.asPerson("tune", "--repo", githubtest.Repository).exits(0).log, counted...)

	checked := r.step(r.tomorrow(), env{"INPUT_COMMAND": "check"}).exits(0).summary
	Contains(t, checked, counted...)
	Contains(t, checked, "Warning: The suite is too noisy for its rule")
}

func TestCheckSaysThatItCouldNotReadTheJournal(t *testing.T) {
	t.Parallel()
	m := newRepo(t).machine()
	m.pull()
	m.write("journal.jsonl/is-a-folder", "")

	checkup := decode[report.Checkup](t, m.operator("check", "--json", "--journal", "journal.jsonl").exits(0).log)

	Contains(t, strings.Join(checkup.Warnings, " "), "The journal could not be read")
}

func TestAStatedNoiseIsPlayedUnderBothRules(t *testing.T) {
	t.Parallel()
	r := newRepo(t)

	log := r.asPerson("tune", "--noise", "0.02", "--errors", "0", "--cases", "100", "--json").exits(0).log
	tuned := decode[tuning.Tuning](t, log)

	// Three reds or more in 100 cases at 2% come in 32 runs of 100.
	Equal(t, "the fixed rule often wakes", tuned.Current.Low > 30, true)
	Equal(t, "the calibrated rule seldom does", tuned.Alternatives[0].High < 10, true)
	Equal(t, "cases", tuned.Noise.Size.Cases, 100)

	Contains(t, r.asPerson("tune", "--noise", "0.9").exits(2).log, "chances from 0 to 0.5")
}

func TestCheckWarnsOfTermsThatMatchNothing(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.files["operator.toml"] += "[[instrument.check]]\nname = \"rubric\"\n[[instrument.check]]\nname = \"latncy\"\n"

	log := r.asPerson("check").exits(0).log

	Contains(t, log, `Warning: The [[instrument.check]] named "latncy" matches nothing`)
	Lacks(t, log, `"rubric" matches nothing`)
}
