package command

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestScoresBecomeObservations(t *testing.T) {
	t.Parallel()

	got := observe(t, "scores", `
		{"case": " a ", "check": "rubric", "pass": true, "score": 0.9, "output": "PAYLOAD"}
		{"case": "b", "pass": false, "error": ""}
		{"case": "c", "error": "PAYLOAD"}
		{"case": "d", "skipped": true}`)

	testbed.Same(t, "observations", got, []cycle.Observation{
		{Check: cycle.Check{Case: "a", Assertion: "rubric"}, Samples: []cycle.Sample{{Pass: true, Score: new(0.9)}}},
		{Check: cycle.Check{Case: "b", Assertion: "result"}, Samples: []cycle.Sample{{Pass: false}}},
		{Check: cycle.Check{Case: "c"}},
	})
}

func TestScoresFaultsNameTheLineAndQuoteNothing(t *testing.T) {
	t.Parallel()

	const good = `{"case":"a","pass":true}` + "\n"

	testFaults(t, "scores", []fault{
		{name: "empty", text: "", says: "no results"},
		{name: "all skipped", text: `{"case":"a","skipped":true}`, says: "only skipped"},
		{name: "cut off", text: good + "\n" + `{"case":"b","output":"PAYLOAD`, says: "f:3: not a whole JSON object"},
		{name: "wrong type", text: good + `{"case":"b","pass":"PAYLOAD"}`, says: `f:2: "pass" has the wrong type`},
		{name: "no outcome", text: `{"case":"b","score":0.5}`, says: `f:1: the line needs "pass"`},
		{name: "two outcomes", text: `{"case":"b","pass":false,"pass":true}`, says: "f:1: not a whole JSON object"},
		{name: "no case", text: `{"pass":true}`, says: "f:1: a result has no case id"},
		{name: "an id of two lines", text: `{"case":"a\nPAYLOAD","pass":true}`, says: "f:1: a case id"},
	})
}

func TestSeveralLinesForOneCheckAreItsSamples(t *testing.T) {
	t.Parallel()

	got := observe(t, "scores", `
		{"case": "a", "check": "r", "error": true}
		{"case": "a", "check": "r", "pass": true, "score": 0.9}
		{"case": "a", "check": "r", "pass": false}
		{"case": "a", "error": true}
		{"case": "b", "pass": true}
		{"case": "b", "error": true}
		{"case": "c", "check": "r", "error": true}
		{"case": "c", "check": "r", "error": true}
		{"case": "d", "check": "r", "pass": true}
		{"case": "d", "error": true}`)

	testbed.Same(t, "observations", got, []cycle.Observation{
		{
			Check:   cycle.Check{Case: "a", Assertion: "r"},
			Samples: []cycle.Sample{{Pass: true, Score: new(0.9)}, {Pass: false}},
		},
		{Check: cycle.Check{Case: "b", Assertion: "result"}, Samples: []cycle.Sample{{Pass: true}}},
		{Check: cycle.Check{Case: "c", Assertion: "r"}},
		{Check: cycle.Check{Case: "d", Assertion: "r"}, Samples: []cycle.Sample{{Pass: true}}},
		{Check: cycle.Check{Case: "d"}},
	})
}

func TestACalibrationsKeysMeanNothingInResults(t *testing.T) {
	t.Parallel()

	got := observe(t, "scores", `{"case": "b", "check": "r", "pass": false, "passes": 9, "trials": "x", "spread": -1}`)

	testbed.Same(t, "observations", got, []cycle.Observation{failingB})
}
