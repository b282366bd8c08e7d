package scenarios_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/oracle"
	. "github.com/operator/operator/internal/test/testbed"
)

const (
	yearCases      = 50
	yearRuns       = 3
	yearStructural = 5

	// A clause holds limitedCase for a few cycles, and another holds waveringCase for ever.
	limitedCase  = "case010"
	waveringCase = "case007"

	yearConfig = `[operator]
suite = "support"
cadence = "0 6 * * *"
[instrument]
format = "scores"
command = ["sh", "suite.sh"]
[stopping_rule]
max_reruns = %d
structural_flip_cases = %d
[budget]
max_target_calls = 300
[escalation]
labels = ["operator"]
resolve_after = %d
[[policy.hold]]
name = "wavers"
because = "its grader wavers"
case = %q
[[policy.hold]]
name = "known-%d"
because = "a fix is on its way"
case = %q
max_cycles = %d
`
	// yearScript notes that it was asked, and gives that run's answers. Where there are none, it crashes.
	yearScript = `echo "$OPERATOR_RUN" >> "$ANSWERS/asked"
if [ -n "$VICTIM" ]; then kill -9 "$VICTIM"; fi
exec cp "$ANSWERS/$OPERATOR_RUN" "$OPERATOR_RESULTS"
`
)

// yearPassRates are those of the flaky fifth of the suite, from case000 on. The rest never vary by themselves.
var yearPassRates = []float64{0.99, 0.98, 0.96, 0.94, 0.9, 0.85, 0.75, 0.6, 0.4, 0.15}

// yearWorld is the suite as it really is, and the files that people have approved.
type yearWorld struct {
	t      *testing.T
	random *rand.Rand
	// answers is the folder from which the script takes each run.
	answers string

	// baseline says whether each case passes. The suite has the same cases, and added counts all that it ever had.
	baseline map[string]bool
	added    int
	flaky    map[string]float64
	// planted overrides the answers of some cases. stumbling, if set, is a case that fails the first run only.
	planted   map[string]oracle.Answer
	stumbling string
	crashing  bool

	resolveAfter int
	// limit is the max_cycles of the limited clause, whose name changes with revision.
	limit    int
	revision int
}

func newYearWorld(t *testing.T, random *rand.Rand) *yearWorld {
	w := &yearWorld{
		t:            t,
		random:       random,
		answers:      tempDir(t),
		baseline:     map[string]bool{},
		flaky:        map[string]float64{},
		planted:      map[string]oracle.Answer{},
		resolveAfter: pick(random, []int{1, 2, 2, 2, 3}),
		limit:        2,
	}

	for _, rate := range yearPassRates {
		id := w.addCase()
		w.flaky[id] = rate
		w.baseline[id] = rate > 0.5
	}
	for w.added < yearCases {
		w.addCase()
	}

	return w
}

func (w *yearWorld) rules() oracle.Rules {
	return oracle.Rules{
		ResolveAfter: w.resolveAfter,
		Structural:   yearStructural,
		Covered:      []string{limitedCase, waveringCase},
	}
}

// addCase adds a passing case to the suite and its baseline.
func (w *yearWorld) addCase() string {
	id := fmt.Sprintf("case%03d", w.added)
	w.added++
	w.baseline[id] = true

	return id
}

func (w *yearWorld) cases() []string { return slices.Sorted(maps.Keys(w.baseline)) }

// soundCase picks a case that passes every time, and that no clause covers.
func (w *yearWorld) soundCase() string {
	return pick(w.random, slices.DeleteFunc(w.cases(), func(id string) bool {
		_, planted := w.planted[id]

		return planted || id <= limitedCase || !w.baseline[id]
	}))
}

// files returns the checkout.
func (w *yearWorld) files() map[string]string {
	approved := oracle.Run{}
	for id, passes := range w.baseline {
		approved[id] = oracle.Fail
		if passes {
			approved[id] = oracle.Pass
		}
	}

	config := fmt.Sprintf(yearConfig,
		yearRuns-1, yearStructural, w.resolveAfter, waveringCase, w.revision, limitedCase, w.limit)

	return map[string]string{
		workflowFile:     workflow,
		"operator.toml":  config,
		"suite.sh":       yearScript,
		"baseline.jsonl": yearScores(approved),
	}
}

// prepare draws the answers of every run that the next job may ask for.
func (w *yearWorld) prepare() []oracle.Run {
	Write(w.t, filepath.Join(w.answers, "asked"), "")

	runs := make([]oracle.Run, yearRuns)
	for i := range runs {
		path := filepath.Join(w.answers, strconv.Itoa(i))
		Must(w.t, os.RemoveAll(path))

		if !w.crashing {
			runs[i] = w.drawRun(i)
			Write(w.t, path, yearScores(runs[i]))
		}
	}

	return runs
}

// asked returns those of the prepared runs that the job asked for.
func (w *yearWorld) asked(runs []oracle.Run) []oracle.Run {
	return runs[:len(strings.Fields(Read(w.t, w.answers, "asked")))]
}

func (w *yearWorld) drawRun(index int) oracle.Run {
	run := oracle.Run{}
	for _, id := range w.cases() {
		rate, flaky := w.flaky[id]
		unlucky := flaky && w.random.Float64() >= rate
		stumbles := id == w.stumbling && index == 0

		run[id] = oracle.Pass
		if unlucky || stumbles {
			run[id] = oracle.Fail
		}
	}
	maps.Copy(run, w.planted)

	return run
}

// yearScores returns a run as a results file.
func yearScores(run oracle.Run) string {
	var lines strings.Builder
	for _, id := range slices.Sorted(maps.Keys(run)) {
		if run[id] != oracle.Missing {
			const line = `{"case": %q, "check": "rubric", "pass": %t, "error": %t}` + "\n"
			fmt.Fprintf(&lines, line, id, run[id] == oracle.Pass, run[id] == oracle.Error)
		}
	}

	return lines.String()
}
