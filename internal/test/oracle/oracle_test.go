package oracle_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/oracle"
	. "github.com/operator/operator/internal/test/testbed"
)

// day is one job of a suite of the cases A to D.
type day struct {
	// red and gone name the cases that fail and that are missing, a letter each.
	red  string
	gone string
	// alarm is the text that both sinks received, and closes says that they saw the incident end.
	alarm  string
	closes bool
	// down says that neither sink could be reached, and lost that the record was not stored.
	down bool
	lost bool
	// quiet says that the decision wakes nobody, whatever is wrong.
	quiet bool
}

func (d day) job(number int) oracle.Job {
	baseline := map[string]bool{}
	run := oracle.Run{}
	for _, id := range []string{"A", "B", "C", "D"} {
		baseline[id] = true
		run[id] = oracle.Pass
		if strings.Contains(d.red, id) {
			run[id] = oracle.Fail
		}
		if strings.Contains(d.gone, id) {
			delete(run, id)
		}
	}

	job := oracle.Job{
		Day:        number,
		Baseline:   baseline,
		Runs:       []oracle.Run{run},
		Recorded:   !d.lost,
		Unlucky:    d.down || d.lost,
		Escalated:  d.red+d.gone != "" && !d.quiet,
		Key:        fmt.Sprint("key-", number),
		Deliveries: map[oracle.Sink]oracle.Delivery{oracle.Issues: d.delivery(), oracle.Webhook: d.delivery()},
	}
	if job.Unlucky {
		job.Code = 3
	}

	return job
}

func (d day) delivery() oracle.Delivery {
	delivery := oracle.Delivery{Failed: d.down}
	if d.alarm != "" {
		delivery.Notices = append(delivery.Notices, oracle.Notice{Incident: "1", Text: d.alarm})
	}
	if d.closes {
		delivery.Notices = append(delivery.Notices, oracle.Notice{Incident: "1", Closes: true})
	}

	return delivery
}

var stories = []struct {
	name string
	days []day
	want []string
}{
	{
		name: "a fault is told once and closed",
		days: []day{{red: "A", alarm: "A"}, {red: "A"}, {}, {closes: true}, {}},
	},
	{
		name: "an alarm names another case",
		days: []day{{red: "A", alarm: "B"}},
		want: []string{oracle.NeverHeard},
	},
	{
		name: "a fault returns in silence",
		days: []day{{red: "AB", alarm: "A B"}, {red: "A"}, {red: "A"}, {red: "AB"}},
		want: []string{oracle.ReturnMissed},
	},
	{
		name: "a fault returns before it has recovered",
		days: []day{{red: "AB", alarm: "A B"}, {red: "A"}, {red: "AB"}},
	},
	{
		name: "a cause grows in silence",
		days: []day{{gone: "A", alarm: "1 missing"}, {gone: "ABC"}},
		want: []string{oracle.GrowthMissed},
	},
	{
		name: "a fault is told twice",
		days: []day{{red: "A", alarm: "A"}, {red: "A", alarm: "A"}},
		want: []string{oracle.Duplicate},
	},
	{
		name: "a fault is told twice after a lost record",
		days: []day{
			{red: "A", alarm: "A"},
			{red: "A", alarm: "not being recorded", lost: true},
			{red: "A", alarm: "A"},
		},
	},
	{
		name: "a message comes late",
		days: []day{{red: "A", down: true}, {alarm: "A"}},
	},
	{
		name: "a message never comes",
		days: []day{{red: "A", down: true}, {}},
		want: []string{oracle.NeverLate},
	},
	{
		name: "a message is lost with its record",
		days: []day{{red: "A", down: true, lost: true}, {}},
	},
	{
		name: "an incident stays open",
		days: []day{{red: "A", alarm: "A"}, {}, {}, {}},
		want: []string{oracle.LeftOpen},
	},
	{
		name: "an incident closes after one green cycle",
		days: []day{{red: "A", alarm: "A"}, {closes: true}},
		want: []string{oracle.ClosedEarly},
	},
	{
		name: "a clause holds its own case",
		days: []day{{red: "D", quiet: true}},
	},
	{
		name: "a clause holds another case too",
		days: []day{{red: "AD", quiet: true}},
		want: []string{oracle.WrongWake, oracle.NeverHeard},
	},
}

func TestTheOracleComplainsOfBrokenPromisesAlone(t *testing.T) {
	t.Parallel()

	for _, story := range stories {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			o := oracle.New(oracle.Rules{ResolveAfter: 2, Structural: 4, Covered: []string{"D"}})

			var kinds []string
			for i, d := range story.days {
				for _, complaint := range o.See(d.job(i + 1)) {
					kinds = append(kinds, complaint.Kind)
				}
			}

			Same(t, "complaints", slices.Compact(kinds), story.want)
		})
	}
}
