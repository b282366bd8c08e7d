package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestOneRunIsEnoughAfterInit(t *testing.T) {
	t.Parallel()

	for _, cases := range []int{2, 5000} {
		p := newProject(t)
		p.write("results", scoresOf(cases, false))

		Contains(t, p.operator("init", "--format", "scores", "--", "cp", "results", "{results}"),
			"operator calibrate", "cp -r .operator/proposed/. . ")
		Contains(t, p.refused().log, "operator calibrate")

		p.measureBaseline()
		p.cycle().is(cycle.Clean, 1)

		// This command can only run whole, so the largest suite has one re-run a cycle.
		p.write("results", scoresOf(cases, true))
		p.cycle()
		Equal(t, "the verdict of the second cycle", p.cycle().Verdict, cycle.Drift)
	}
}

func TestALatencyIsRedWhenItRises(t *testing.T) {
	t.Parallel()

	const latency = `{"case":"a","check":"latency_ms","pass":true,"score":%d}`
	const terms = "[[instrument.check]]\nname = 'latency_ms'\nbetter = 'lower'\ntolerance = 100\n"

	p := endingWith(t, fmt.Sprintf(latency, 800), 0)
	p.write("operator.toml", p.read("operator.toml")+terms)
	p.measureBaseline()

	for _, green := range []int{400, 803} {
		p.write("results", fmt.Sprintf(latency, green))
		p.cycle().is(cycle.Clean, 1)
	}

	p.write("results", fmt.Sprintf(latency, 2400))
	p.cycle().is(cycle.Drift, 3)
}

// flakyFirstCase returns a calibration of testdata/suite.py in which the first case passes half of its runs.
func flakyFirstCase(p *project) string {
	var baseline struct {
		Results []struct {
			Verdicts []struct {
				ID string `json:"assertion_id"`
			} `json:"verdicts"`
		} `json:"results"`
	}
	Must(p.t, jsonio.Unmarshal([]byte(p.read(scriptedBaseline)), &baseline))

	const line = `{"case":"case-%d","check":"llm_rubric","assertion_id":%q,"trials":20,%s}` + "\n"
	id := baseline.Results[0].Verdicts[0].ID

	var lines strings.Builder
	fmt.Fprintf(&lines, line, 0, id, `"passes":10,"score":0.55,"spread":0.36`)
	for i := 1; i < 4; i++ {
		fmt.Fprintf(&lines, line, i, id, `"passes":20,"score":0.9,"spread":0`)
	}

	return lines.String()
}

func TestADiglineSuiteGoesByItsCalibration(t *testing.T) {
	t.Parallel()

	p := scripted(t, "false_wakes = 0.5\nmax_reruns = 15\n"+rerunSuspects, 100)
	calibration := flakyFirstCase(p)
	p.write("calibration.jsonl", calibration)

	p.with("RUNS=R").cycle(pythonOnPath).is(cycle.Clean, 1)

	p.with("REWRITE=calibration.jsonl").cycle(pythonOnPath)
	Contains(t, p.read(".operator/out/alert.md"), "Something changed calibration.jsonl")
	Contains(t, p.refused(pythonOnPath).log, "calibration.jsonl changed while a cycle ran")

	p.write("calibration.jsonl", strings.Replace(calibration, `"passes":10`, `"passes":21`, 1))
	p.commit()
	Contains(t, p.refused(pythonOnPath).log, "calibration.jsonl:1: ")

	p.configure(diglineSuite, threeOfThree, 12)
	p.cycle(pythonOnPath).is(cycle.Clean, 1)
}
