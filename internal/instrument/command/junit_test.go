package command

import (
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

func TestJUnitDialects(t *testing.T) {
	t.Parallel()

	const test = "<testcase name='caffè'/>"
	want := asScores("junit", examples["junit"])

	for _, tt := range []struct{ name, text string }{
		{
			name: "a bare suite",
			text: "<testsuite name='s'>" + test + "</testsuite>",
		},
		{
			name: "nested suites",
			text: "<testsuites><testsuite name='outer'><testsuite name='s'>" + test +
				"</testsuite></testsuite></testsuites>",
		},
		{
			name: "Latin-1",
			text: "<?xml version='1.0' encoding='ISO-8859-1'?>" +
				"<testsuite><testcase classname='s' name='caff\xe8'/></testsuite>",
		},
		{
			name: "UTF-16 in name only, and a skipped test",
			text: "<?xml version='1.0' encoding='UTF-16'?>" +
				"<testsuite name='s'>" + test + "<testcase name='x'><skipped/></testcase></testsuite>",
		},
	} {
		testbed.Equal(t, tt.name, asScores("junit", tt.text), want)
	}
}

func TestJUnitFaultsNameTheLineAndQuoteNothing(t *testing.T) {
	t.Parallel()

	testFaults(t, "junit", []fault{
		{
			name: "cut off",
			text: "<testsuite>\n<testcase name='a'/>\n<testcase name='b'><failure>PAYLOAD",
			says: "f:3: not well-formed",
		},
		{
			name: "an unknown entity",
			text: "<testsuite><testcase name='a'>&PAYLOAD;</testcase></testsuite>",
			says: "f:1: not well-formed",
		},
		{
			name: "a repeated test",
			text: "<testsuite><testcase name='a'/><testcase name='a'/></testsuite>",
			says: "two results",
		},
		{
			name: "all skipped",
			text: "<testsuite><testcase name='a'><skipped/></testcase></testsuite>",
			says: "only skipped",
		},
		{
			name: "too deep",
			text: strings.Repeat("<a>", maxNesting+1),
			says: "limit of 100",
		},
	})
}

func TestJUnitIDsHoldNoPayload(t *testing.T) {
	t.Parallel()

	got := asScores("junit", `<testsuite>
		<testcase classname="t" name="ask[PAYLOAD?]"/>
		<testcase classname="t" name="ask[card-41111111]"/>
		<testcase classname="t" name="ask[refund]"/>
		<testcase name="ask[PAYLOAD]@group"/>
		<testcase name="[1] PAYLOAD"/>
	</testsuite>`)

	testbed.Contains(t, got, `"t::ask[refund]"`, `"t::ask[#`)
	testbed.Lacks(t, got, "PAYLOAD", "4111")
}

func TestJUnitExceptionsAreErrorsAndAssertionsAreNot(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name, element string
		errored       bool
	}{
		{name: "pytest's assert", element: `<failure message="assert 1 == 2"/>`},
		{name: "unittest's assertion", element: `<failure message="AssertionError: no"/>`},
		{name: "a Go failure", element: `<failure message="Failed" type=""/>`},
		{name: "a Java assertion", element: `<failure type="org.opentest4j.AssertionFailedError"/>`},
		{name: "Jest's expect", element: `<failure message="Error: expect(a).toBe(b)"/>`},
		{name: "a built-in one", element: `<failure message="ConnectionRefusedError: [Errno 111]"/>`, errored: true},
		{name: "a library's exception", element: `<failure message="httpx.ReadTimeout"/>`, errored: true},
		{name: "an error element", element: `<error/>`, errored: true},
	} {
		got := observe(t, "junit", "<testcase name='a'>"+tt.element+"</testcase>")[0]

		testbed.Equal(t, tt.name+": errored", got.Errored(), tt.errored)
		testbed.Equal(t, tt.name+": passed", got.Passed(), false)
	}
}

func TestOnlyGoSubtestsHaveParents(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		class, name string
		parents     []string
	}{
		{class: "example.com/p", name: "TestA"},
		{class: "p", name: "TestA/x/y", parents: []string{"p::TestA/x", "p::TestA"}},
		{class: "example.com/p", name: "FuzzA/seed#0", parents: []string{"example.com/p::FuzzA"}},
		{class: "api", name: "/users/1"},
	} {
		got := observe(t, "junit", "<testcase classname='"+tt.class+"' name='"+tt.name+"'/>")[0]

		testbed.Same(t, "the parents of "+tt.name, got.Parents, tt.parents)
	}
}
