package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// asScores returns what a file says in the scores format, or its fault.
func asScores(format, text string) string {
	results, err := parse(strings.NewReader(text), "f", format)
	if err != nil {
		return err.Error()
	}

	var out strings.Builder
	if err := results.Write(&out); err != nil {
		return err.Error()
	}

	return out.String()
}

// observe returns the observations of a file that must be sound.
func observe(t *testing.T, format, text string) []cycle.Observation {
	t.Helper()

	results, err := parse(strings.NewReader(text), "f", format)
	testbed.Must(t, err)

	return results.observations
}

// examples has a small file in each format, with a passing case named caffè.
var examples = map[string]string{
	"scores": `{"case": "caffè", "check": "r", "pass": true, "score": 0.9}
{"case": "b", "error": true}
`,
	"junit": `<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="s">
<testcase name="caffè"/>
</testsuite></testsuites>
`,
	"promptfoo": promptfoo(row{test: `{"description":"caffè"}`}),
}

func TestFilesAsToolsWriteThem(t *testing.T) {
	t.Parallel()

	for format, text := range examples {
		want := asScores(format, text)
		testbed.Contains(t, want, "caffè", `"pass":true`)

		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		testbed.Must(t, err)

		for _, tt := range []struct{ name, saved string }{
			{name: "a byte order mark", saved: "\ufeff" + text},
			{name: "Windows line ends", saved: crlf},
			{name: "PowerShell's UTF-16", saved: utf16},
			{name: "blank lines", saved: strings.ReplaceAll(text, "\n", "\n \n")},
			{name: "no last newline", saved: strings.TrimSpace(text)},
		} {
			testbed.Equal(t, format+" with "+tt.name, asScores(format, tt.saved), want)
		}
	}
}

// fault is a file that must be refused, and part of what the refusal says.
type fault struct{ name, text, says string }

// testFaults also makes sure that no refusal quotes the file.
func testFaults(t *testing.T, format string, faults []fault) {
	t.Helper()

	for _, tt := range faults {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			_, err := parse(strings.NewReader(tt.text), "f", format)
			if err == nil {
				t.Fatal("the file was accepted")
			}

			testbed.Contains(t, err.Error(), tt.says)
			testbed.Lacks(t, err.Error(), "PAYLOAD")
		})
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	t.Parallel()

	path := testbed.Write(t, filepath.Join(t.TempDir(), "f"), "")
	testbed.Must(t, os.Truncate(path, maxBytes+1))

	_, err := load(t.Context(), path, "f", "scores")
	if err == nil {
		t.Fatal("the file was accepted")
	}

	testbed.Contains(t, err.Error(), "limit of 512 MiB")
}

// What measure prints must load as a baseline that says the same.
func FuzzResults(f *testing.F) {
	for _, text := range examples {
		f.Add(text)
	}
	f.Add(`{"case":"a","check":" ","pass":true}`)
	f.Add(promptfoo(row{
		test:    `{"threshold":0.5}`,
		outcome: failedWith(`{"assertion":{"type":"a","value":1}}`, `{"assertion":{"type":"a"}}`),
	}))

	f.Fuzz(func(t *testing.T, text string) {
		for format := range formats {
			if printed := asScores(format, text); strings.HasPrefix(printed, "{") {
				testbed.Equal(t, "read back", asScores("scores", printed), printed)
			}
		}
	})
}
