package digline

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/cycle"
)

// ParseCycle reads a cycle file. Runs that have no reading, as the
// reference's do not, get theirs from digline's explain document.
func ParseCycle(data []byte) (*cycle.Cycle, error) {
	c := &cycle.Cycle{}
	if err := json.Unmarshal(data, c, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("not a cycle file: %w", err)
	}
	switch {
	case c.Format != cycle.CycleFormat:
		return nil, fmt.Errorf("cycle_format is %d, and this release reads %d", c.Format, cycle.CycleFormat)
	case !c.Verdict.Known():
		return nil, fmt.Errorf("the verdict %q is not one of %v", c.Verdict, cycle.Verdicts)
	}
	if c.Probe != nil && c.Probe.Walls == nil {
		c.Probe.Walls = []cycle.Wall{{Name: cycle.WallPromote, State: c.Probe.Wall}}
	}
	for i := range c.Runs {
		if c.Runs[i].Reading == nil {
			ReadExplain(&c.Runs[i])
		}
	}
	if c.Key == "" && len(c.Runs) > 0 {
		c.Key = c.Runs[0].Key
	}
	if c.Key == "" {
		c.Key = fmt.Sprintf("%.8x", sha256.Sum256(data))
	}
	return c, nil
}

// Corroborate checks each run's reading against digline's own document, where that was kept.
func Corroborate(c *cycle.Cycle) error {
	gating := func(r *cycle.Reading) string {
		return fmt.Sprint(r.Cases(cycle.Regressed), r.Cases(cycle.Errored), r.Cases(cycle.Missing), r.CanaryMoved, len(r.OtherRed))
	}
	for i, run := range c.Runs {
		if len(run.Explain) == 0 || string(run.Explain) == "null" {
			continue
		}
		recorded := run.Reading
		run.Reading = nil
		if ReadExplain(&run); gating(run.Reading) != gating(recorded) || len(run.Reading.Unjudged) > len(recorded.Unjudged) {
			return fmt.Errorf("the reading of run %d is not what digline's own document says", i+1)
		}
	}
	return nil
}
