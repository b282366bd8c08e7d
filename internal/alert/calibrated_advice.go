package alert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/markdown"
)

// writeCalibratedSteps says how to see a run, and how to accept a change that is wanted.
func (a *Alert) writeCalibratedSteps(p *markdown.Page) {
	cases := a.fewCases()

	if a.cycle.Reproduce != "" {
		p.Paragraph("To see one run for yourself, bearing in mind that a flaky check can go either way:")
		p.Paragraph("%s", commandBlock(a.cycle.Reproduce, a.caseFilter(cases)))
	}
	if !a.entry.Verdict.Regression() {
		return
	}

	calibrate := "operator calibrate" + display.ConfigFlag(cmp.Or(a.cycle.Config, cycle.DefaultConfig))
	p.Paragraph("If the change is wanted, this measures it and writes a proposal. " +
		"A person approves that; the operator cannot.")
	p.Paragraph("%s", commandBlock(calibrate, onlyFlag(cases)))
}

// onlyFlag returns what narrows `operator calibrate` to the cases. One that looks like a flag needs the flag again.
func onlyFlag(cases []string) string {
	var text string
	for i, id := range cases {
		if i == 0 || strings.HasPrefix(id, "-") {
			text += " --only"
		}
		text += " " + display.Quote(id)
	}

	return text
}

// fewCases returns the cases of a draw or a drift, if it is about no more than a command can name.
func (a *Alert) fewCases() []string {
	if a.entry.Verdict != cycle.Draw && a.entry.Verdict != cycle.Drift {
		return nil
	}

	var cases []string
	for _, red := range headlineReds(a.entry) {
		cases = append(cases, red.Case)
	}
	slices.Sort(cases)
	cases = slices.Compact(cases)

	// An aggregate has no case, and needs the whole suite.
	if len(cases) > markdown.FoldAfter || slices.Contains(cases, "") {
		return nil
	}

	return cases
}

// caseFilter returns the end of a pipeline that keeps these cases' lines of what `operator measure` prints.
func (a *Alert) caseFilter(cases []string) string {
	escapedInJSON := func(id string) bool { return strings.ContainsAny(id, `"\`) }
	if len(cases) == 0 || a.toolCompares() || slices.ContainsFunc(cases, escapedInJSON) {
		return ""
	}

	words := []string{"grep", "-F"}
	for _, id := range cases {
		words = append(words, "-e", `"`+id+`"`)
	}

	return " | " + display.Quote(words...)
}

// commandBlock shows a command with an ending that narrows it, unless that would have to be cut or escaped to be shown.
func commandBlock(command, ending string) string {
	if block := markdown.Block("sh", command+ending, display.MaxSentence); strings.Contains(block, command+ending) {
		return block
	}

	return markdown.Block("sh", command, display.MaxSentence)
}
