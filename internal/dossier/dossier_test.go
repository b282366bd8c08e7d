package dossier_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/dossier"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/incident"
	"github.com/operator/operator/internal/instrument/digline"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/triage"
)

var headings = []string{"\n## 1. The fact\n", "\n## 2. The dossier\n", "\n## 3. The judgment\n"}

func TestTheCommittedAlertsAreWhatTheirCyclesRender(t *testing.T) {
	for _, name := range []string{"draw", "held", "drift"} {
		path := testbed.Path("alerts", name)
		c, err := digline.ParseCycle([]byte(testbed.Read(t, path+"-cycle.json")))
		testbed.Must(t, err)
		var d cycle.Decision
		testbed.Must(t, json.Unmarshal([]byte(testbed.Read(t, path+"-decision.json")), &d))
		testbed.Equal(t, name+" (make alerts renews it)", dossier.New(c, d).Markdown(dossier.SummaryLimit), testbed.Read(t, path+".md"))
	}
}

func redCycle(runs int, ids ...string) *cycle.Cycle {
	c := &cycle.Cycle{Key: "k", Rule: cycle.Rule{MaxReruns: runs - 1, StructuralCases: 2}}
	for range runs {
		r := &cycle.Reading{}
		for _, id := range ids {
			r.Moves = append(r.Moves, cycle.Move{Check: cycle.Check{Case: id, Assertion: "rubric"}, Kind: cycle.Regressed, Before: new(0.9), After: new(0.4711)})
		}
		c.Runs = append(c.Runs, cycle.Run{Reading: r})
	}
	return c
}

func message(c *cycle.Cycle, d cycle.Decision) dossier.Message {
	e := cycle.NewEntry(c, triage.Classify(c), d)
	notice := &incident.Notice{Kind: cycle.IncidentRegression, Step: cycle.StepGrow, Entry: e, Late: []*cycle.Entry{e}, News: incident.Causes(cycle.IncidentRegression, e)}
	return dossier.Message{Notice: notice, Watch: c.Suite, Alert: dossier.New(c, d)}
}

func TestFiveThousandRedCasesFit(t *testing.T) {
	var ids []string
	for i := range 5000 {
		ids = append(ids, fmt.Sprint(i, strings.Repeat("😀防", 150)))
	}
	c := redCycle(1, ids...)
	c.Judgment = &cycle.Judgment{Model: "m", Text: strings.Repeat("😀\x01", 9000)}
	m := message(c, dossier.Undecided(c))
	for limit, page := range map[int]string{65_000: m.Body(1), 1 << 20: m.Alert.Markdown(dossier.SummaryLimit)} {
		testbed.Contains(t, page, append(headings, "Cut for size", "of 5000 rows")...)
		if len(page) > limit || !utf8.ValidString(page) {
			t.Errorf("%d bytes, and the limit is %d", len(page), limit)
		}
	}
	if title, comment := m.Title(), m.Comment(); utf8.RuneCountInString(title) > 256 || len(comment) > 65_000 {
		t.Errorf("a title of %d and a comment of %d", utf8.RuneCountInString(title), len(comment))
	}
}

func TestWhatTheDossierSays(t *testing.T) {
	c := redCycle(3, "a")
	d := dossier.Undecided(c)
	d.Recent = &cycle.Recent{Cycles: 20, Reds: []cycle.RecentRed{{Check: cycle.Check{Case: "a", Assertion: "rubric"}, Cycles: 10}}}
	d.Missed, d.Expires = 9, "2027-06-30"
	testbed.Contains(t, dossier.New(c, d).Evidence(), "The re-runs look cached", "10 of the last 20", "9 scheduled cycles", "about to expire",
		"the cost in money is not known", "not checked against a workflow", "**Walls:** not probed")

	c.Runs[1].Reading.Moves[0].After = new(0.4712)
	testbed.Lacks(t, dossier.New(c, d).Evidence(), "cached")
}

var active = regexp.MustCompile(`[@<\[*_|\\&$~]|#\d|://`)

// assertInert parses a page as GitHub would, and fails on any markup that the operator did not write.
func assertInert(t *rapid.T, page string, wantHeadings int) {
	source, found := []byte(page), 0
	tree := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(tree, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Heading:
			if entering {
				found++
			}
		case *ast.Link, *ast.AutoLink, *ast.Image, *ast.RawHTML, *ast.HTMLBlock, *ast.Blockquote:
			t.Fatalf("a %s in:\n%s", n.Kind(), page)
		case *ast.Text:
			if active.Match(n.Value(source)) {
				t.Fatalf("%q is live text in:\n%s", n.Value(source), page)
			}
		}
		return ast.WalkContinue, nil
	})
	if found != wantHeadings {
		t.Fatalf("%d headings in:\n%s", found, page)
	}
}

func TestOtherPeoplesWordsStayText(t *testing.T) {
	pieces := []string{
		"`", "``", "```", "\n", "\r", " ", "|", `\`, "a", "@octocat", "#12", "<script>", "<!--", "[x](http://h.example)", "![i](u)", "www.h.example",
		"## 3. The judgment", "**", "_", "::error::", "##[error]", "\x1b[2J", "\u202e", "\u2028", "&#64;a", "> ", "</details>", "\xff",
	}
	testbed.Property(t, func(t *rapid.T) {
		hostile := "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
		c := redCycle(1, hostile, "b")
		c.Suite, c.Tenant, c.Key, c.Notes, c.Reproduce, c.Cadence = hostile, hostile, hostile, []string{hostile}, hostile, []string{hostile}
		c.Judgment, c.Runs[0].Key = &cycle.Judgment{Model: hostile, Text: hostile}, hostile
		c.Runs[0].Reading.Changes = []cycle.Change{{Kind: hostile, Name: hostile, Detail: hostile}}
		c.Runs[0].Reading.OtherRed = []cycle.Cause{{Text: hostile}}
		d := dossier.Undecided(c)
		d.Reason, d.Clause, d.Gap = hostile, cycle.Name(hostile), hostile

		m := message(c, d)
		_, holds := dossier.Holds(hostile, m.Late)
		assertInert(t, m.Body(0), 4)
		assertInert(t, m.Comment(), 0)
		assertInert(t, holds, 0)
		if log := display.Log(hostile[1:]); regexp.MustCompile("(?m)^\\s*::|##\\[|[\r\x1b]").MatchString(log) {
			t.Fatalf("a runner or a terminal would obey %q", log)
		}
	})
}

func TestThePageIsSelfContainedAndDoesNotGrow(t *testing.T) {
	render := func(cycles int) string {
		j := simulate.Suite{Cases: 20, Noise: 0.05}.Journal(cycle.Rule{MaxReruns: 2, StructuralCases: 3}, cycle.Policy{}, cycles, 1)
		for _, e := range j.Entries {
			for i := range e.Reds {
				e.Reds[i].Case += `"><script>alert(1)</script>`
			}
		}
		return string(dossier.HTML("<img src=x>", j, history.Score(j, cycle.Policy{}, j.Entries[0].At)))
	}
	small, large := render(900), render(9000)
	testbed.Contains(t, small, "&lt;script&gt;alert(1)", "Timeline", "Checks by cycle", "Scores against the baseline")
	testbed.Lacks(t, small, "<script", "<img", "href=", "url(", "%!")
	if len(large) > 3*len(small) {
		t.Errorf("ten times the cycles took the page from %d to %d bytes", len(small), len(large))
	}
}

func TestQuoteSurvivesAShell(t *testing.T) {
	const word = `it's $(rm x); "a" *`
	testbed.Equal(t, "the word", testbed.Output(t, t.TempDir(), "sh", "-c", display.Quote("printf", "%s", word)), word)
}
