package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/actions-go/toolkit/core"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/report"
)

// publish writes the step's annotations, summary and outputs. outcome is the step's own error.
func (s *step) publish(outcome error) (err error) {
	// go-githubactions panics when it cannot write.
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("writing the step's outputs: %v", problem)
		}
	}()

	if e := s.entry; e != nil && e.Wakes() && e.Verdict != cycle.Refused {
		s.runner.Warningf("%s", display.Log(alert.Summary(e).String()))
	} else if e != nil && e.Held() {
		s.runner.Noticef("%s", display.Log(alert.Summary(e).String()))
	}
	if outcome != nil {
		s.runner.Errorf("%s", display.Log(display.Sentence(outcome.Error())))
		s.summary += "\n" + report.Verbatim("The step failed", outcome.Error())
	}
	if unwritten := new(core.Summary).AddRaw(s.summary).Write(); unwritten != nil {
		err = fmt.Errorf("writing the job summary: %w", unwritten)
	}
	// One line each: the library's delimiter is a constant that a longer value could forge.
	for _, name := range slices.Sorted(maps.Keys(s.outputs)) {
		s.runner.SetOutput(name, display.Sentence(s.outputs[name]))
	}
	return err
}
