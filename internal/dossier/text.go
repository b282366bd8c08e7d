package dossier

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/operator/operator/internal/display"
)

// style turns other people's words into text for one medium.
type style struct {
	// name shows an identifier, and text shows prose.
	name, text func(string) string
}

var (
	markdown = style{name: code, text: prose}
	plain    = style{name: display.Name, text: display.Sentence}
)

// fence returns a run of backticks longer than any in s.
func fence(s string, least int) string {
	run := 0
	for _, r := range s {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// code shows s as a code span, in which GitHub makes no link, mention or markup.
func code(s string) string {
	s = display.Name(s)
	ticks := fence(s, 1)
	if s == "" || len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

var (
	inertWord = regexp.MustCompile(`^[\pL\pN\pM.,;:'"()%+=/?×→−…-]*$`)
	autolink  = regexp.MustCompile(`(?i)://|www\.|gh-\d`)
)

// prose shows a sentence with every word that could act in a code span.
// Backslashes would not do: they stop neither a mention nor an issue link.
func prose(s string) string {
	words := strings.Fields(display.Sentence(s))
	for i, word := range words {
		if !inertWord.MatchString(word) || autolink.MatchString(word) {
			core := strings.TrimRight(word, ".,;:")
			words[i] = code(core) + word[len(core):]
		}
	}
	return strings.Join(words, " ")
}

// block shows lines as a fenced code block of at most limit runes.
func block(language, s string, limit int) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(s)) {
		if limit <= 0 {
			lines = append(lines, "…")
			break
		}
		line = display.Visible(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "), limit)
		lines, limit = append(lines, line), limit-utf8.RuneCountInString(line)-1
	}
	s = strings.Join(lines, "\n")
	ticks := fence(s, 3)
	return ticks + language + "\n" + s + "\n" + ticks
}

// cell keeps rendered Markdown inside one table cell. Renderers disagree on a backslash before a bar.
var cell = strings.NewReplacer(`\|`, `\x5c\|`, `|`, `\|`).Replace

func score(v *float64) string {
	if v == nil {
		return "none"
	}
	return strconv.FormatFloat(*v, 'g', 4, 64)
}
