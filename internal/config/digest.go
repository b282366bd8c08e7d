package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/cycle"
)

// digest identifies a policy by what it says, however the file lays it out.
//
// It hashes what Python's json.dumps writes with sorted keys and no spaces, so
// that it matches the reference's digest. Journals keep it, so the form must
// never change. For name = "caffè" and one clause, the text hashed is:
//
//	{"hold":[{"because":"b","case":"a","name":"n"}],"name":"caff\u00e8"}
func digest(values map[string]any) cycle.Name {
	document, err := json.Marshal(values,
		json.Deterministic(true),
		json.FormatNilMapAsNull(true),
		json.FormatNilSliceAsNull(true),
		jsontext.AllowInvalidUTF8(true),
	)
	if err != nil {
		return "" // only values such as nan fail, and no key takes them
	}

	sum := sha256.Sum256(escapeToASCII(string(document)))

	return cycle.Name(hex.EncodeToString(sum[:8]))
}

// escapeToASCII writes DEL and every character above it as Python does: è as \u00e8, and 😀 as \ud83d\ude00.
func escapeToASCII(text string) []byte {
	const del = 0x7f

	var ascii []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < del {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}

	return ascii
}
