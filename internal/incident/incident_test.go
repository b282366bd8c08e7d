package incident

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// entry parses words such as "drift:a,b", "held:a", "clean", "suspended:a" and "collapsed".
func entry(word string) *cycle.Entry {
	name, cases, _ := strings.Cut(word, ":")
	e := &cycle.Entry{Sinks: []string{"s"}, Wall: cycle.Intact, Ruling: cycle.Ruling{Verdict: cycle.Clean}}
	switch name {
	case "collapsed", "inconclusive":
		e.Wall, e.Breaches = cycle.WallState(name), []cycle.Wall{{Name: "promote", State: cycle.WallState(name)}}
	case "suspended":
		e.Suspended, cases = []string{cases}, ""
	case "stale":
		e.RepeatsOldJob = true
	case "approved":
		e.BaselineKey = "new"
	case "held":
		e.Verdict = cycle.Drift
	case "off":
		e.Verdict, e.Escalate, e.Sinks = cycle.Drift, true, nil
	default:
		e.Verdict = cycle.Verdict(name)
		e.Escalate = e.Verdict.Escalates()
	}
	for id := range strings.FieldsFuncSeq(cases, func(r rune) bool { return r == ',' }) {
		e.Reds = append(e.Reds, cycle.Red{Check: cycle.Check{Case: id, Assertion: "rubric"}, Decisive: e.Verdict.Escalates()})
	}
	return e
}

func TestLife(t *testing.T) {
	// A cycle marked ! fails to deliver.
	for _, tt := range []struct {
		kind         cycle.IncidentKind
		cycles, want string
	}{
		{cycle.IncidentRegression, "drift:a drift:a drift:a clean clean clean", "open quiet quiet - close -"},
		{cycle.IncidentRegression, "drift:a drift:a,b drift:b structural:a,b", "open grow quiet quiet"},
		{cycle.IncidentRegression, "drift:a held:a clean clean drift:a", "open - - close open"},
		{cycle.IncidentRegression, "drift:a clean draw:a clean clean", "open - - - close"},
		{cycle.IncidentRegression, "drift:a held:b draw:b", "open - close"},
		{cycle.IncidentRegression, "drift:a clean system-error refused stale suspended:a clean", "open - - - - - close"},
		{cycle.IncidentRegression, "drift:a approved approved", "open - accepted"},
		{cycle.IncidentRegression, "drift:a! clean clean", "! open+late close"},
		{cycle.IncidentRegression, "drift:a drift:b! drift:a", "open ! grow+late"},
		{cycle.IncidentRegression, "drift:a clean clean! clean", "open - ! close"},
		{cycle.IncidentRegression, "off:a clean", "- -"},
		{cycle.IncidentRegression, "system-error:a,b", "-"},
		{cycle.IncidentSystemError, "system-error system-error system-error:b refused clean draw:a", "open quiet grow - - close"},
		{cycle.IncidentRefusal, "refused refused system-error clean", "open quiet - close"},
		{cycle.IncidentWallCollapsed, "collapsed inconclusive inconclusive clean clean", "open - - - close"},
		{cycle.IncidentProbeInconclusive, "inconclusive collapsed clean", "open - close"},
	} {
		var steps []string
		j, at := &cycle.Journal{}, time.Unix(1e9, 0)
		for i, word := range strings.Fields(tt.cycles) {
			e := entry(strings.TrimSuffix(word, "!"))
			e.Key, e.At = fmt.Sprint(i), at.Add(time.Duration(i)*time.Hour)
			j.Entries = append(j.Entries, e)
			n := Next(tt.kind, "s", States(j, "s")[tt.kind], j, e, 2)
			switch {
			case n == nil:
				steps = append(steps, "-")
				continue
			case strings.HasSuffix(word, "!"):
				steps = append(steps, "!")
				continue
			case n.Accepted:
				steps = append(steps, "accepted")
			case len(n.Late) > 0:
				steps = append(steps, string(n.Step)+"+late")
			default:
				steps = append(steps, string(n.Step))
			}
			j.Receipts = append(j.Receipts, n.Receipt("s", "1", "", e.At))
		}
		testbed.Equal(t, tt.cycles, strings.Join(steps, " "), tt.want)
	}
}
