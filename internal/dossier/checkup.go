package dossier

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/triage"
)

// Checkup is the report of `operator check` on a watch that is ready to run.
type Checkup struct {
	Config        string       `json:"config"`
	Suite         string       `json:"suite"`
	Tenant        string       `json:"tenant"`
	Instrument    string       `json:"instrument"`
	BaselineKey   string       `json:"baseline_key"`
	Size          cycle.Size   `json:"size"`
	Canaries      int          `json:"canaries_declared"`
	Rule          cycle.Rule   `json:"stopping_rule"`
	PlannedPerRun int          `json:"planned_per_run"`
	WorstCase     int          `json:"worst_case_calls"`
	MaxCalls      int          `json:"max_target_calls"`
	Cadence       []string     `json:"cadence"`
	Workflow      string       `json:"workflow"`
	Next          []time.Time  `json:"next_cycles"`
	Policy        cycle.Policy `json:"policy"`
	Sinks         []string     `json:"sinks"`
	Warnings      []string     `json:"warnings"`
}

func (c Checkup) String() string {
	suite := fmt.Sprintf("%s: %s, %s a run, canaries: %d", display.Name(c.Suite), display.Count(c.Size.Cases, "case"), display.Count(c.PlannedPerRun, "call"), c.Canaries)
	if c.Tenant != "" {
		suite += ", tenant " + display.Name(c.Tenant)
	}
	checked := "not checked, since no workflow was found"
	if c.Workflow != "" {
		checked = "as " + display.Name(c.Workflow) + " schedules"
	}
	policy := "none, so every drift wakes somebody"
	if c.Policy.Digest != "" {
		policy = fmt.Sprintf("%s, digest %s", display.Count(len(c.Policy.Clauses), "clause"), c.Policy.Digest)
	}
	text := display.Name(c.Config) + " is ready to run. Nothing was spent.\n\n" + Columns(
		[]string{"Suite", suite},
		[]string{"Instrument", display.Name(c.Instrument)},
		[]string{"Baseline", display.Name(c.BaselineKey)},
		[]string{"Rule", Rule(c.Rule)},
		[]string{"Worst case", fmt.Sprintf("%s, within max_target_calls = %d", triage.Arithmetic(c.Rule, c.Size), c.MaxCalls)},
		[]string{"Cadence", strings.Join(c.Cadence, " and ") + ", " + checked},
		[]string{"Next cycles", some(c.Next, len(c.Next), display.When)},
		[]string{"Policy", policy},
		[]string{"Delivery", cmp.Or(strings.Join(c.Sinks, " and "), "off: alerts are written and sent nowhere")},
	)
	for _, warning := range c.Warnings {
		text += "\nWarning: " + display.Sentence(warning) + "\n"
	}
	return text
}

// Verbatim shows a report or an error in a job summary.
func Verbatim(title, text string) string {
	return "# " + prose(title) + "\n\n" + block("text", text, 5*display.MaxSentence) + "\n"
}
