package display

import (
	"regexp"
	"strings"
)

// workflowCommand matches what a GitHub runner obeys: "::" at the start of a
// line, and "##[" anywhere in one.
var workflowCommand = regexp.MustCompile(`(?m)^[\s\p{Z}]*::|##\[`)

// Log makes lines of text safe for a terminal and for a CI log.
func Log(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Visible(line, len(line))
	}

	return workflowCommand.ReplaceAllStringFunc(strings.Join(lines, "\n"), spaceBeforeLast)
}

func spaceBeforeLast(s string) string { return s[:len(s)-1] + " " + s[len(s)-1:] }

// LogJSON is Log for a JSON document, whose meaning it keeps.
func LogJSON(document []byte) string {
	return strings.ReplaceAll(string(document), "##[", `#\u0023[`)
}
