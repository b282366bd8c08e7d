package incident

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
)

var propertyCases = []string{"a", "b", "c", "d"}

// reader is a person at the sink. They know what they were told, and what the suite really did.
type reader struct {
	open bool
	// greens counts, for each case that they were told of, the cycles since in which it was tested and never red.
	greens map[string]int
}

// watch notes what a cycle, given as a word of [entry], did to each case that the reader was told of.
func (r *reader) watch(word string) {
	name, list, _ := strings.Cut(word, ":")
	for id, greens := range r.greens {
		named := strings.Contains(list, id)
		notTested := name == "system-error" || name == "refused" || name == "old-job" || name == "suspended" && named

		switch {
		case greens >= resolveAfter, notTested:
		case named:
			r.greens[id] = 0
		default:
			r.greens[id]++
		}
	}
}

// believesBroken reports whether the reader was told of a case, and it has not recovered since.
func (r *reader) believesBroken(id string) bool {
	greens, told := r.greens[id]

	return r.open && told && greens < resolveAfter
}

// hear takes in a notice that notifies.
func (r *reader) hear(notice *Notice) {
	r.open = true
	for _, id := range propertyCases {
		if slices.Contains(notice.News, CheckFinding(cycle.Check{Case: id, Assertion: "rubric"})) {
			r.greens[id] = 0
		}
	}
}

func randomWord(random *rand.Rand) string {
	names := []string{"clean", "clean", "clean", "drift", "drift", "draw", "draw", "held", "suspended",
		"system-error", "refused", "old-job"}
	name := names[random.IntN(len(names))]
	if !slices.Contains([]string{"drift", "draw", "held", "suspended"}, name) {
		return name
	}

	cases := slices.Clone(propertyCases)
	random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })

	return name + ":" + strings.Join(cases[:1+random.IntN(2)], ",")
}

// Invariant 7: a cycle that wakes somebody either notifies, or has only findings
// that an open notice told of and that have not recovered since. And the converse,
// so that the property cannot be met by notifying always. The clock is random throughout.
func TestAWakeNotifiesUnlessEachFindingIsStillKnown(t *testing.T) {
	t.Parallel()

	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 7))
		j := &cycle.Journal{}
		person := &reader{greens: map[string]int{}}

		var words []string
		for i := range 60 {
			word := randomWord(random)
			words = append(words, word)
			person.watch(word)

			e := entry(word)
			e.Key = strconv.Itoa(i)
			e.At = time.Unix(random.Int64N(2e9), 0)
			j.Entries = append(j.Entries, e)

			if fault := person.check(word, tell(j, e)); fault != "" {
				t.Fatalf("seed %d: %s, after %s", seed, fault, words)
			}
		}
	}
}

// tell returns the notice about regressions that a cycle owes, and journals its receipt.
func tell(j *cycle.Journal, e *cycle.Entry) *Notice {
	const kind = cycle.IncidentRegression

	state := StateOf(Receipts(j, sink, kind))
	notice, _ := Next(Question{Kind: kind, Sink: sink, State: state, Journal: j, Now: e, ResolveAfter: resolveAfter})
	if notice != nil {
		j.Receipts = append(j.Receipts, notice.Receipt(sink, "1", "", e.At, len(j.Entries)))
	}

	return notice
}

// check takes in a cycle's notice, which may be nil, and returns what is wrong with it, or "".
func (r *reader) check(word string, notice *Notice) string {
	drifted, wakes := strings.CutPrefix(word, "drift:")
	isNews := wakes && slices.ContainsFunc(strings.Split(drifted, ","), func(id string) bool {
		return !r.believesBroken(id)
	})
	allRecovered := r.open && !wakes && word != "old-job" && !slices.ContainsFunc(propertyCases, r.believesBroken)

	var step cycle.Step
	if notice != nil {
		step = notice.Step
	}
	notifies := step == cycle.StepOpen || step == cycle.StepGrow

	switch {
	case isNews != notifies:
		return "news and notifying do not go together"
	case wakes && !notifies && (step != cycle.StepQuiet || notice.Ref == ""):
		return "a quiet wake names no open notice"
	case allRecovered != (step == cycle.StepClose):
		return "recovering and closing do not go together"
	}

	if notifies {
		r.hear(notice)
	}
	r.open = r.open && step != cycle.StepClose

	return ""
}
