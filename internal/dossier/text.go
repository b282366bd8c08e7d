package dossier

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most runes shown of a name, and of a sentence, that somebody else wrote.
const (
	maxName = 200
	maxText = 2000
)

// style turns other people's words into text for one medium.
type style struct {
	// name shows an identifier, and text shows prose.
	name, text func(string) string
}

var (
	markdown = style{name: code, text: prose}
	plain    = style{name: Name, text: Sentence}
)

// Name shows an identifier on one line of plain text.
func Name(s string) string { return visible(s, maxName) }

// Sentence shows prose on one line of plain text.
func Sentence(s string) string { return visible(strings.Join(strings.Fields(s), " "), maxText) }

// visible cuts s to limit runes, and spells out those that would end a line,
// drive a terminal or reorder the text around them.
func visible(s string, limit int) string {
	var b strings.Builder
	for _, r := range s {
		switch limit--; {
		case limit < 0:
			return b.String() + "…"
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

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
	s = Name(s)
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
	words := strings.Fields(Sentence(s))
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
		line = visible(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "), limit)
		lines, limit = append(lines, line), limit-utf8.RuneCountInString(line)-1
	}
	s = strings.Join(lines, "\n")
	ticks := fence(s, 3)
	return ticks + language + "\n" + s + "\n" + ticks
}

// cell keeps rendered Markdown inside one table cell. Renderers disagree on a backslash before a bar.
var cell = strings.NewReplacer(`\|`, `\x5c\|`, `|`, `\|`).Replace

var workflowCommand = regexp.MustCompile(`(?m)^[\s\p{Z}]*::|##\[`)

// Log makes text safe for a CI log, where the runner obeys "::" at the start
// of a line and "##[" anywhere in one.
func Log(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = visible(line, len(line))
	}
	return workflowCommand.ReplaceAllStringFunc(strings.Join(lines, "\n"), func(match string) string {
		return match[:len(match)-1] + " " + match[len(match)-1:]
	})
}

// LogJSON is Log for a JSON document, whose meaning it keeps.
func LogJSON(document []byte) string { return strings.ReplaceAll(string(document), "##[", `#\u0023[`) }

// Count returns n with its noun, such as "1 run" or "3 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func score(v *float64) string {
	if v == nil {
		return "none"
	}
	return strconv.FormatFloat(*v, 'g', 4, 64)
}
