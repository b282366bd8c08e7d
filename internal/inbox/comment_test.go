package inbox

import (
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestTheRepliesInAComment(t *testing.T) {
	t.Parallel()

	yes := []reply{{Wanted: cycle.Yes}}

	tests := []struct {
		name, body string
		want       []reply
	}{
		{name: "alone", body: "/wanted yes", want: yes},
		{
			name: "loosely typed",
			body: "Thanks!\r\n /Wanted  NO\u00a0`k1` \r\n",
			want: []reply{{Wanted: cycle.No, Key: "k1"}},
		},
		{
			name: "after a quotation",
			body: "> Would you?\n\n/wanted unsure k",
			want: []reply{{Wanted: cycle.Unsure, Key: "k"}},
		},
		{
			name: "two",
			body: "/wanted yes a\n/wanted no b",
			want: []reply{{Wanted: cycle.Yes, Key: "a"}, {Wanted: cycle.No, Key: "b"}},
		},
		{name: "straight after a quotation", body: "> /wanted no\n/wanted yes", want: yes},
		{name: "straight after a list", body: "- It matters.\n/wanted yes", want: yes},
		{name: "above an email's signature", body: "/wanted yes\n-- \nSam", want: yes},
		{name: "after a code block", body: "```\n/wanted no\n```\n/wanted yes", want: yes},
		{name: "in a longer fence", body: "````\n```\n/wanted yes\n````"},
		{name: "in a quotation", body: "> /wanted yes"},
		{name: "in a list", body: "- Type this:\n  /wanted yes"},
		{name: "in indented code", body: "    /wanted yes"},
		{name: "in a code span", body: "Type `/wanted yes` here"},
		{name: "in a code span of several lines", body: "Type `\n/wanted yes\n` here"},
		{name: "in an HTML comment", body: "<!--\n/wanted yes\n-->"},
		{name: "in an HTML comment within a paragraph", body: "See <!--\n/wanted yes\n--> here"},
		{name: "in an HTML block", body: "<pre>\n\n/wanted yes\n\n</pre>"},
		{name: "a longer word", body: "/wanted yesterday"},
		{name: "the usage", body: "/wanted yes|no|unsure"},
	}
	for _, tt := range tests {
		testbed.Same(t, tt.name, parseComment(tt.body), tt.want)
	}
}

func FuzzWanted(f *testing.F) {
	f.Add("/wanted yes `k`\r\n~~~\n/wanted no\n~~~")

	f.Fuzz(func(t *testing.T, body string) {
		for _, said := range parseComment(body) {
			testbed.Equal(t, "valid", said.Wanted.Valid(), true)
		}

		quoted := "> " + strings.ReplaceAll(body, "\n", "\n> ")
		testbed.Equal(t, "replies in a quotation", len(parseComment(quoted)), 0)
	})
}
