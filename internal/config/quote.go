package config

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Faults are published, and a secret gets pasted into the wrong place. So a
// fault gives the line, and quotes only what cannot be a secret.

// withheld stands in for what a fault does not quote.
const withheld = "…"

// maxQuoted is the length of the longest text or key that a fault quotes.
const maxQuoted = 24

// showValue returns a value as a fault may quote it.
//
//	101             101
//	"0 6 * * 7"     "0 6 * * 7"
//	"sk-ant-123"    …
//	["a", "b"]      …
func showValue(value any) string {
	switch value := value.(type) {
	case []any, map[string]any:
		return withheld
	case string:
		if len(value) > maxQuoted || strings.ContainsFunc(value, unicode.IsLetter) {
			return withheld
		}

		return fmt.Sprintf("%q", value)
	default:
		return fmt.Sprint(value)
	}
}

// wordsOnly matches a key that somebody could have meant as one. A generated secret has digits, or is longer.
var wordsOnly = regexp.MustCompile(`^[\pL\p{Z}\p{Cf}_.-]*\d?$`)

// showKey returns a key as a fault may quote it.
func showKey(key string) string {
	if len(key) > maxQuoted || !wordsOnly.MatchString(key) {
		return withheld
	}

	return fmt.Sprintf("%q", key)
}

// The places where go-toml's errors quote the file.
var (
	quotedKey       = regexp.MustCompile(`(?s)^(key|table) (.*) ((?:already exists|is already|should be a table).*)$`)
	quotedCharacter = regexp.MustCompile(`U\+\w+ '[[:alnum:]]'`)
	quotedNumber    = regexp.MustCompile(`(?s): strconv\..*`)
)

// showSyntaxError returns go-toml's reason, less the text that it quotes. A
// character that is no letter or digit stays, since a curly quote is hard to see.
func showSyntaxError(err error) string {
	why := strings.TrimPrefix(err.Error(), "toml: ")
	if parts := quotedKey.FindStringSubmatch(why); parts != nil {
		return parts[1] + " " + showKey(parts[2]) + " " + parts[3]
	}

	why = quotedCharacter.ReplaceAllString(why, withheld)

	return quotedNumber.ReplaceAllString(why, "")
}
