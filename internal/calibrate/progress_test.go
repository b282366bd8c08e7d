package calibrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/calibrate"
	"github.com/operator/operator/internal/test/testbed"
)

// screen returns what a terminal shows after some output.
func screen(output string) string {
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		drawn := strings.Split(line, "\r\x1b[K")
		lines[i] = drawn[len(drawn)-1]
	}

	return strings.Join(lines, "\n")
}

func TestTheBarStaysBelowAllOtherOutput(t *testing.T) {
	t.Parallel()

	var output strings.Builder
	progress := calibrate.NewProgress(&output, 40)

	progress.Step(calibrate.Step{Done: 1, Of: 5, What: "the whole suite"})
	fmt.Fprint(progress, "one ")
	fmt.Fprint(progress, "line\nan open line")
	progress.Say("a note")
	progress.Step(calibrate.Step{Done: 2, Of: 5, What: "the whole suite"})

	const above = "one line\nan open line\noperator: a note\n"
	testbed.Equal(t, "screen", screen(output.String()), above+"[########            ] run 3 of 5: the ")

	progress.Close()
	testbed.Equal(t, "screen at the end", screen(output.String()), above)
}

func TestALogHasALineForEachRun(t *testing.T) {
	t.Parallel()

	var output strings.Builder
	progress := calibrate.NewProgress(&output, 0)

	progress.State("at most 9 calls")
	progress.State("at most 9 calls")
	progress.Step(calibrate.Step{Done: 5, Of: 23, AtMost: true, What: "2 cases", Calls: 150})
	progress.Close()

	testbed.Equal(t, "log", output.String(),
		"operator: at most 9 calls\noperator: run 6 of at most 23: 2 cases; 150 calls so far\n")
}
