//go:build linux

package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
)

// scenario is one of the example's scripted days, and how its cycle ends.
type scenario struct {
	name    string
	verdict string
	runs    int
}

// waits is how many seconds the bare runs of a cycle take, and how many each way of driving them adds.
type waits struct {
	bare   float64
	driver float64
	cli    float64
	action float64
}

// wait compares what the operator adds to the bare runs with what a serial driver adds.
func wait() {
	header("Cases", "Cycle", "Bare runs", "The driver adds", "The CLI adds", "Ratio", "The action adds", "Ratio")

	for _, copies := range []int{1, 50} {
		suite := northwind(copies)

		for _, s := range []scenario{
			{name: "steady", verdict: "Clean", runs: 1},
			{name: "drift", verdict: "Drift", runs: 3},
		} {
			w := timeScenario(suite, s)
			row(
				strconv.Itoa(4*copies),
				fmt.Sprintf("%s, %d×", strings.ToLower(s.verdict), s.runs),
				seconds(w.bare),
				seconds(w.driver),
				seconds(w.cli),
				atMost(0.5, "%.2f", w.cli/w.driver),
				seconds(w.action),
				atMost(0.5, "%.2f", w.action/w.driver),
			)
		}
	}
}

func timeScenario(suite project, s scenario) waits {
	github := githubtest.New(time.Now())
	defer github.Close()

	p := suite.with("OPERATOR_SCENARIO=" + s.name)
	bareRuns := strings.Repeat(`"$0" run --suite suite.py;`, s.runs)
	driver := testbed.Path("internal", "test", "bench", "driver.py")

	took := medians(7,
		func() usage { return p.run("sh", "-c", bareRuns, digline) },
		func() usage { return p.run(python, driver, "cycle").says(strings.ToLower(s.verdict)) },
		func() usage { return p.operator("run", "--python", python).says(s.verdict + ":") },
		func() usage { return p.action(github, "INPUT_PYTHON="+python).says(s.verdict + ":") },
	)
	bare := took[0].Seconds

	return waits{
		bare:   bare,
		driver: took[1].Seconds - bare,
		cli:    took[2].Seconds - bare,
		action: took[3].Seconds - bare,
	}
}

func seconds(v float64) string { return fmt.Sprintf("%.2f s", v) }
