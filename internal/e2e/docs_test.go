package e2e_test

import (
	"regexp"
	"strings"
	"testing"

	. "github.com/operator/operator/internal/testbed"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// docBlocks returns a page's code blocks in one language.
func docBlocks(t *testing.T, page, language string) (blocks []string) {
	for _, match := range fenced.FindAllStringSubmatch(Read(t, Path(page)), -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// docBlock returns the first such block that has the given text.
func docBlock(t *testing.T, page, language, text string) string {
	t.Helper()
	for _, block := range docBlocks(t, page, language) {
		if strings.Contains(block, text) {
			return block
		}
	}
	t.Fatalf("%s has no %s block with %q", page, language, text)
	return ""
}
