//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
)

var (
	python  = testbed.Path(".tools", "digline", "bin", "python")
	digline = testbed.Path(".tools", "digline", "bin", "digline")
)

// northwind returns the example with each of its cases there so many times, and a baseline of its own.
func northwind(copies int) site {
	s := newSite()
	s.run("sh", "-c", `cp "$0"/*.py "$0"/operator.toml .`, testbed.Path("examples", "northwind"))
	s.run("sed", "-i", fmt.Sprintf(`/^SIGNATURE/i ANSWERS |= {f"{id}-{n}": text for id, text in ANSWERS.items() for n in range(1, %d)}`, copies), "shop.py")
	s.run("sed", "-i", fmt.Sprintf(`/^helpful/i QUESTIONS |= {f"{id}-{n}": text for id, text in QUESTIONS.items() for n in range(1, %d)}`, copies), "suite.py")
	s.run("sed", "-i", fmt.Sprintf("s/max_target_calls = 12/max_target_calls = %d/", 12*copies), "operator.toml")
	s.run("sh", "-c", `"$0" promote --suite suite.py --replacing none --run "$("$0" run --suite suite.py)"`, digline)
	return s
}

// wait compares what the operator adds to the bare runs with what a serial driver adds.
func wait() {
	header("Cases", "Cycle", "Bare runs", "The driver adds", "The CLI adds", "Ratio", "The action adds", "Ratio")
	for _, copies := range []int{1, 50} {
		suite := northwind(copies)
		for _, day := range []struct {
			scenario, verdict string
			runs              int
		}{{"steady", "Clean", 1}, {"drift", "Drift", 3}} {
			s, github := suite.with("OPERATOR_SCENARIO="+day.scenario), githubtest.New(time.Now())
			took := medians(7,
				func() usage {
					return s.run("sh", "-c", strings.Repeat(`"$0" run --suite suite.py;`, day.runs), digline)
				},
				func() usage {
					return s.run(python, testbed.Path("internal", "test", "bench", "driver.py"), "cycle").says(strings.ToLower(day.verdict))
				},
				func() usage { return s.run(operator, "run", "--python", python).says(day.verdict + ":") },
				func() usage { return s.step(github, "INPUT_PYTHON="+python).says(day.verdict + ":") },
			)
			github.Close()
			added := func(i int) float64 { return took[i].Seconds - took[0].Seconds }
			seconds := func(v float64) string { return fmt.Sprintf("%.2f s", v) }
			row(fmt.Sprint(4*copies), fmt.Sprintf("%s, %d×", strings.ToLower(day.verdict), day.runs), seconds(took[0].Seconds), seconds(added(1)),
				seconds(added(2)), atMost(0.5, "%.2f", added(2)/added(1)), seconds(added(3)), atMost(0.5, "%.2f", added(3)/added(1)))
		}
	}
}
