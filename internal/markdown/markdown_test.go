package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/test/testbed"
)

func TestEscaping(t *testing.T) {
	t.Parallel()

	tests := []struct{ name, got, want string }{
		{name: "a name", got: markdown.Code("a"), want: "`a`"},
		{name: "an empty name", got: markdown.Code(""), want: "`  `"},
		{name: "a name with a backtick", got: markdown.Code("`a"), want: "`` `a ``"},
		{name: "a name with a line break", got: markdown.Code("a\nb"), want: "`a\\nb`"},
		{name: "plain words", got: markdown.Prose("It fell  by 5%."), want: "It fell by 5%."},
		{name: "a mention", got: markdown.Prose("ask @octocat."), want: "ask `@octocat`."},
		{name: "links", got: markdown.Prose("www.h.example GH-1 #1"), want: "`www.h.example` `GH-1` `#1`"},
		{name: "a block with a fence", got: markdown.Block("text", "```", 9), want: "````text\n```\n````"},
		{name: "a long block", got: markdown.Block("sh", "ab\ncde\nf", 5), want: "```sh\nab\ncd…\n…\n```"},
	}
	for _, tt := range tests {
		testbed.Equal(t, tt.name, tt.got, tt.want)
	}
}

// tablePage returns a page that has one table, with the same text in every row.
func tablePage(limit, rows int, text string) string {
	return markdown.Fit(limit, func(p *markdown.Page) {
		items := slices.Repeat([]string{text}, rows)
		markdown.Table(p, []string{"Name"}, items, func(item string) []string { return []string{item} })
	})
}

func TestABarStaysInItsCell(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "the table", tablePage(100, 1, `a|b\|c`), "| Name |\n|---|\n"+`| a\|b\x5c\|c |`+"\n")
}

func TestAnEmptyTableIsLeftOut(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "the page", tablePage(100, 0, "x"), "")
}

func TestALongTableFolds(t *testing.T) {
	t.Parallel()

	testbed.Lacks(t, tablePage(markdown.IssueLimit, 8, "x"), "<details>")
	testbed.Contains(t, tablePage(markdown.IssueLimit, 9, "x"), "<details><summary>1 more</summary>")
}

func TestRowsWithNoRoomAreCounted(t *testing.T) {
	t.Parallel()

	page := tablePage(1000, 300, "x")

	testbed.Equal(t, "the rows shown", strings.Count(page, "| x |"), 125)
	testbed.Contains(t, page, "175 of 300 rows are left out")
	if len(page) > 1000 {
		t.Errorf("the page has %d bytes, and the limit is 1000", len(page))
	}
}
