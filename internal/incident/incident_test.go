package incident

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

const (
	sink         = "issues"
	resolveAfter = 2
)

// entry builds a cycle from a word such as "drift:a,b", "held:a", "clean", "suspended:a" or "collapsed".
func entry(word string) *cycle.Entry {
	name, list, _ := strings.Cut(word, ":")
	cases := strings.Fields(strings.ReplaceAll(list, ",", " "))
	e := &cycle.Entry{Sinks: []string{sink}, Wall: cycle.Intact, Ruling: cycle.Ruling{Verdict: cycle.Clean}}

	switch name {
	case "collapsed", "inconclusive":
		e.Wall = cycle.WallState(name)
		e.Breaches = []cycle.Wall{{Name: cycle.WallPromote, State: e.Wall}}
	case "suspended":
		e.Suspended = cases
		return e
	case "old-job":
		e.RepeatsOldJob = true
	case "approved":
		e.BaselineKey = "new"
	case "held":
		e.Verdict = cycle.Drift
	case "unknown-reds":
		e.Verdict = cycle.Draw
	case "missing", "errored":
		count, _ := strconv.Atoi(list)
		code := map[string]cycle.CauseCode{"missing": cycle.CauseMissing, "errored": cycle.CauseErrored}[name]
		e.Ruling = cycle.Ruling{Verdict: cycle.SystemError, Escalate: true}
		e.Causes = []cycle.Cause{{Code: code, Count: count}}

		return e
	case "loosened":
		e.Reassessed = []cycle.Reassessment{{Check: cycle.Check{Case: list, Assertion: "rubric"}, Unapproved: true}}
		return e
	case "sink-off":
		e.Ruling = cycle.Ruling{Verdict: cycle.Drift, Escalate: true}
		e.Sinks = nil
	default:
		e.Verdict = cycle.Verdict(name)
		e.Escalate = e.Verdict.Escalates()
	}

	for _, id := range cases {
		check := cycle.Check{Case: id, Assertion: "rubric"}
		e.Reds = append(e.Reds, cycle.Red{Check: check, Decisive: e.Verdict.Escalates()})
	}

	return e
}

// live journals the cycles in turn, and returns a word for what the sink is told after each.
// A cycle marked "!" fails to deliver. At "lose" the entries so far are lost, and the receipts are kept.
func live(kind cycle.IncidentKind, cycles string) []string {
	j := &cycle.Journal{}

	var steps []string
	for i, word := range strings.Fields(cycles) {
		if word == "lose" {
			loseEntries(j)
			continue
		}

		if word == "gap" {
			j.Gaps = append(j.Gaps, cycle.Gap{State: cycle.GapPermanent, After: len(j.Entries)})
			continue
		}

		word, fails := strings.CutSuffix(word, "!")
		e := entry(word)
		e.Key = strconv.Itoa(i)
		e.At = time.Unix(1e9, 0).Add(time.Duration(i) * time.Hour)
		j.Entries = append(j.Entries, e)

		state := StateOf(Receipts(j, sink, kind))
		q := Question{Kind: kind, Sink: sink, State: state, Journal: j, Now: e, ResolveAfter: resolveAfter}
		notice, _ := Next(q)
		steps = append(steps, describe(notice, fails))
		if notice != nil && !fails {
			j.Receipts = append(j.Receipts, notice.Receipt(sink, "1", "", e.At, len(j.Entries)))
		}
	}

	return steps
}

func loseEntries(j *cycle.Journal) {
	j.Entries = nil
	for i := range j.Receipts {
		j.Receipts[i].After = 0
	}
}

func describe(notice *Notice, fails bool) string {
	switch {
	case notice == nil:
		return "-"
	case fails:
		return "!"
	case notice.Accepted():
		return "accepted"
	case len(notice.Late) > 0:
		return string(notice.Step) + "+late"
	default:
		return string(notice.Step)
	}
}

func TestLife(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name   string
		kind   cycle.IncidentKind
		cycles string
		want   string
	}{
		{
			name:   "a repeat is quiet, and a recovery closes",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a drift:a drift:a clean clean clean",
			want:   "open quiet quiet - close -",
		},
		{
			name:   "only a new check grows it",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a drift:a,b drift:b structural:a,b",
			want:   "open grow quiet quiet",
		},
		{
			name:   "a check that recovered is news again, while another keeps the incident open",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a,b drift:a drift:a,b drift:a drift:a drift:a,b",
			want:   "open quiet quiet quiet quiet grow",
		},
		{
			name:   "draws that go round the announced checks do not keep it open",
			kind:   cycle.IncidentRegression,
			cycles: "structural:a,b,c draw:a draw:b draw:c draw:a drift:a",
			want:   "open - - - close open",
		},
		{
			name:   "a threshold that nobody approved ends nothing",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a loosened:a loosened:a loosened:a clean clean",
			want:   "open - - - - close",
		},
		{
			name:   "a cause that grows much worse is news",
			kind:   cycle.IncidentSystemError,
			cycles: "missing:1 missing:2 missing:49 missing:50",
			want:   "open quiet grow quiet",
		},
		{
			name:   "a cause that shrinks is not, unless it stays small and grows again",
			kind:   cycle.IncidentSystemError,
			cycles: "errored:40 errored:3 errored:40 errored:3 errored:3 errored:40",
			want:   "open quiet quiet quiet quiet grow",
		},
		{
			name:   "a hold is no recovery, and a relapse opens anew",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a held:a clean clean drift:a",
			want:   "open - - close open",
		},
		{
			name:   "a draw on an announced check restarts the count",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a clean draw:a clean clean",
			want:   "open - - - close",
		},
		{
			name:   "reds on other checks do not keep it open",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a held:b draw:b",
			want:   "open - close",
		},
		{
			name:   "cycles that did not test the check do not count",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a clean system-error refused old-job suspended:a clean",
			want:   "open - - - - - close",
		},
		{
			name:   "a cycle that does not say what was red does not count",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a clean unknown-reds clean",
			want:   "open - - close",
		},
		{
			name:   "a check whose entry was lost is known when it is red",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a lose clean held:a clean clean",
			want:   "open - - - close",
		},
		{
			name:   "a check whose entry was lost is known when it is suspended",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a lose clean suspended:a suspended:b",
			want:   "open - - close",
		},
		{
			name:   "a check that is absent next to a gap may have recovered in it",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a,b gap drift:a drift:a,b drift:a gap drift:a,b",
			want:   "open quiet grow quiet grow",
		},
		{
			name:   "a check that is red on both sides of a gap is no news",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a gap drift:a clean drift:a",
			want:   "open quiet - quiet",
		},
		{
			name:   "a new baseline accepts it",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a approved approved",
			want:   "open - accepted",
		},
		{
			name:   "a failed opening is sent late",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a! clean clean",
			want:   "! open+late close",
		},
		{
			name:   "a failed growth is sent late",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a drift:b! drift:a",
			want:   "open ! grow+late",
		},
		{
			name:   "a check that was told late recovers from its own cycle on",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a drift:a,b! drift:a drift:a drift:a,b",
			want:   "open ! grow+late quiet grow",
		},
		{
			name:   "a failed closing is tried again",
			kind:   cycle.IncidentRegression,
			cycles: "drift:a clean clean! clean",
			want:   "open - ! close",
		},
		{
			name:   "a sink that was off is owed nothing",
			kind:   cycle.IncidentRegression,
			cycles: "sink-off:a clean",
			want:   "- -",
		},
		{
			name:   "a system error is no regression",
			kind:   cycle.IncidentRegression,
			cycles: "system-error:a,b",
			want:   "-",
		},
		{
			name:   "a judged cycle ends a system error",
			kind:   cycle.IncidentSystemError,
			cycles: "system-error system-error system-error:b refused clean draw:a",
			want:   "open quiet grow - - close",
		},
		{
			name:   "any cycle that starts ends a refusal",
			kind:   cycle.IncidentRefusal,
			cycles: "refused refused system-error clean",
			want:   "open quiet - close",
		},
		{
			name:   "an inconclusive probe does not mend a wall",
			kind:   cycle.IncidentWallCollapsed,
			cycles: "collapsed inconclusive inconclusive clean clean",
			want:   "open - - - close",
		},
		{
			name:   "any conclusion ends an inconclusive probe",
			kind:   cycle.IncidentProbeInconclusive,
			cycles: "inconclusive collapsed clean",
			want:   "open - close",
		},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			testbed.Same(t, "steps", live(tt.kind, tt.cycles), strings.Fields(tt.want))
		})
	}
}

func TestFindingsKeepTheFormThatReceiptsHave(t *testing.T) {
	t.Parallel()

	e := entry("structural:a")
	e.Floor = cycle.FloorCanary
	e.Causes = []cycle.Cause{{Code: cycle.CauseCanary}}

	names := func(kind cycle.IncidentKind, e *cycle.Entry) []string {
		var names []string
		for _, f := range findingsOf(kind, e) {
			names = append(names, f.name)
		}

		return names
	}

	want := []string{"cause:canary", "check:ca978112ca1b:49672f0e"}
	testbed.Same(t, "of a verdict", names(cycle.IncidentRegression, e), want)
	testbed.Same(t, "of a wall", names(cycle.IncidentWallCollapsed, entry("collapsed")), []string{"wall:promote"})
}
