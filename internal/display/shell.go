package display

import (
	"regexp"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote returns argv as a line that a person can paste into a POSIX shell.
func Quote(argv ...string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = quoteWord(word)
	}

	return strings.Join(words, " ")
}

func quoteWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}

	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// ConfigFlag returns what to add to a command so that it reads the given config.
func ConfigFlag(file string) string {
	if file == cycle.DefaultConfig {
		return ""
	}

	return " " + Quote("--config", file)
}
