package proposal

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/markdown"
)

// Report is all that a person is told of a proposal.
type Report struct {
	Account
	// Runs and Calls are what was measured. Reused of those runs were made by an earlier call.
	Runs, Reused, Calls int
	// Unanswered has the cases whose errors lasted.
	Unanswered []string
	Changes    []Change
	// Notes are sentences on whatever else bears on approving.
	Notes []string

	// Files has the path of each file that the proposal would replace. It is empty when nothing must change.
	Files []string
	// Commands are those with which a person approves, before a commit.
	Commands []string
}

// section is a list under a title.
type section struct {
	title string
	items []item
	// always says that a terminal shows every item, since approving any one of them accepts a loss.
	always bool
}

// sections returns the account, worst first.
func (r Report) sections() []section {
	all := []section{
		{title: "Errored too often to be measured", items: itemsOf(r.Unanswered, caseItem), always: true},
		{title: "Fell across the suite", items: itemsOf(r.Shifts, shiftItem), always: true},
		{title: "Fell since they were approved", items: itemsOf(r.Fell, fallItem), always: true},
		{title: "Dropped, and no longer watched", items: itemsOf(r.Dropped, checkItem), always: true},
		{title: "Added", items: itemsOf(r.Added, checkItem)},
		{title: "Always fail, which wakes nobody", items: itemsOf(r.AlwaysFail, lineItem)},
		{title: "Too flaky to watch one by one; they count in the pass rate", items: itemsOf(r.TooFlaky, lineItem)},
		{title: "Canaries that varied", items: itemsOf(r.VariedCanaries, canaryItem), always: true},
		{title: "Changed in the config", items: itemsOf(r.Changes, changeItem), always: true},
	}

	var sections []section
	for _, s := range all {
		if len(s.items) > 0 {
			s.title = fmt.Sprintf("%s (%d)", s.title, len(s.items))
			sections = append(sections, s)
		}
	}

	return sections
}

// opening says what was spent and what the calibration has.
func (r Report) opening() []string {
	spent := fmt.Sprintf("Measured in %s and %s", display.Count(r.Runs, "run"), display.Count(r.Calls, "call"))
	if r.Reused > 0 {
		spent += fmt.Sprintf(", with %s reused", display.Count(r.Reused, "earlier run"))
	}

	has := fmt.Sprintf("The calibration has %s of %s: %d passed every run, %d varied and %d never passed. "+
		"The pass rate is %.1f%%.", display.Count(r.Checks, "check"), display.Count(r.Cases, "case"),
		r.Checks-r.Flaky-len(r.AlwaysFail), r.Flaky, len(r.AlwaysFail), 100*r.PassRate)

	sentences := []string{spent + ".", has}
	if !r.First && len(r.Fell)+len(r.Shifts) == 0 {
		sentences = append(sentences, "No check has fallen since it was approved.")
	}

	return sentences
}

func (r Report) notes() []string {
	if r.Uncalibrated == 0 {
		return r.Notes
	}

	few := fmt.Sprintf("%d of the checks have fewer than %d runs, which is too few to weigh them. "+
		"A plain operator calibrate measures them all.", r.Uncalibrated, cycle.WeighableRuns)

	return append([]string{few}, r.Notes...)
}

// closing leads to the commands, if there are any.
func (r Report) closing() string {
	switch {
	case len(r.Files) > 0:
		return fmt.Sprintf("The proposal has %s. To approve it, run this and commit:", strings.Join(r.Files, " and "))
	case len(r.Commands) > 0:
		return "No file of the operator's must change. Run this and commit:"
	default:
		return "The approved files say all of this already, so there is nothing to approve."
	}
}

// String returns the report for a terminal.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, strings.Join(r.opening(), "\n"))

	for _, s := range r.sections() {
		fmt.Fprintf(&text, "\n%s:\n%s", s.title, s.columns())
	}
	for _, note := range r.notes() {
		fmt.Fprintf(&text, "\n%s\n", note)
	}

	fmt.Fprintf(&text, "\n%s\n", r.closing())
	for _, command := range r.Commands {
		fmt.Fprintf(&text, "  %s\n", command)
	}

	return text.String()
}

// mostItems is how many items of a long list a terminal is shown.
const mostItems = 20

func (s section) columns() string {
	var text strings.Builder

	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, shown := range s.items {
		if i == mostItems && !s.always {
			fmt.Fprintf(w, "  and %d more\n", len(s.items)-i)
			break
		}

		fmt.Fprintln(w, strings.TrimSuffix("  "+display.Name(shown.name)+"\t"+shown.detail, "\t"))
	}
	w.Flush()

	return text.String()
}

// Markdown returns the report for a job summary.
func (r Report) Markdown() string {
	const mostRunes = 5 * display.MaxSentence

	return markdown.Fit(markdown.SummaryLimit, func(p *markdown.Page) {
		p.Paragraph("# Proposed calibration")
		p.Paragraph("%s", strings.Join(r.opening(), " "))

		for _, s := range r.sections() {
			p.Paragraph("## %s", s.title)
			markdown.Table(p, []string{"Name", "Detail"}, s.items, func(shown item) []string {
				return []string{markdown.Code(shown.name), shown.detail}
			})
		}

		p.Paragraph("## Approving")
		for _, note := range r.notes() {
			p.Paragraph("%s", markdown.Prose(note))
		}
		p.Paragraph("%s", markdown.Prose(r.closing()))
		if len(r.Commands) > 0 {
			p.Paragraph("%s", markdown.Block("sh", strings.Join(r.Commands, "\n"), mostRunes))
		}
	})
}
