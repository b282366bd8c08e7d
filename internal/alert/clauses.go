package alert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/policy"
)

// HoldsForEver ends a sentence that begins with a clause that has no limit. coverage is nil if it is not known.
func HoldsForEver(coverage *cycle.Coverage) string {
	const forEver = "holds for ever, since it has no limit. Give it max_cycles or expires."
	if coverage == nil {
		return forEver
	}

	return fmt.Sprintf("covers %d of the suite's %s and %s",
		coverage.Checks, display.Count(coverage.Of, "check"), forEver)
}

// unlimitedHold returns a remark if the cycle is held by a clause with no limit.
func (a *Alert) unlimitedHold() []string {
	name := a.decision.Clause
	holdsForEver := func(c cycle.Clause) bool { return cycle.Name(c.Name) == name && policy.Unlimited(c) }
	if !slices.ContainsFunc(a.cycle.Policy.Clauses, holdsForEver) {
		return nil
	}

	var coverage *cycle.Coverage
	for _, counted := range a.cycle.Unlimited {
		if counted.Clause == name {
			coverage = &counted
		}
	}

	return []string{"**No limit:** clause " + markdown.Code(string(name)) + " " + HoldsForEver(coverage)}
}

// writeJoined shows the one clause that would have held what several cover between them.
func (a *Alert) writeJoined(p *markdown.Page) {
	joined := a.decision.Joined
	if joined == nil {
		return
	}

	if joined.Objection != "" {
		p.Paragraph("Joining the clauses would not have held this. "+
			"One clause with the strictest of their limits covers it, but %s.", markdown.Prose(joined.Objection))
		return
	}

	// A clause that had to be cut or escaped to be shown would not be the same one when it was pasted.
	text, err := clauseAsTOML(joined.Clause)
	block := markdown.Block("toml", text, display.MaxSentence)
	if err != nil || !strings.Contains(block, text) {
		p.Paragraph("One clause for all of these checks would have held this. The decision's file has it, as `joined`.")
		return
	}

	p.Paragraph("If these checks may be red together, add this clause to the config. " +
		"It has the strictest of the others' limits, and would have held this cycle:")
	p.Paragraph("%s", block)
}

// holdTable is a clause as the config has it.
type holdTable struct {
	Name         string   `toml:"name"`
	Because      string   `toml:"because"`
	Verdicts     []string `toml:"verdict,omitempty"`
	Cases        []string `toml:"case,omitempty"`
	Assertions   []string `toml:"assertion,omitempty"`
	AssertionIDs []string `toml:"assertion_id,omitempty"`
	Aggregates   []string `toml:"aggregate,omitempty"`
	MaxCycles    int      `toml:"max_cycles,omitempty"`
	During       string   `toml:"during,omitempty"`
	Expires      string   `toml:"expires,omitempty"`
}

func clauseAsTOML(c cycle.Clause) (string, error) {
	table := holdTable{
		Name:         c.Name,
		Because:      c.Because,
		Verdicts:     c.Verdicts,
		Cases:        c.Cases,
		Assertions:   c.Assertions,
		AssertionIDs: c.AssertionIDs,
		Aggregates:   c.Aggregates,
		MaxCycles:    c.MaxCycles,
		Expires:      c.Expires,
	}
	if c.QuietOnly {
		table.During = "quiet_hours"
	}

	keys, err := toml.Marshal(table)

	return "[[policy.hold]]\n" + strings.TrimSpace(string(keys)), err
}
