package command

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

// chosenName matches a value that reads as a name that somebody chose, such as
// "refund" or "7". Any other value may be a question or an answer, which is payload.
var chosenName = regexp.MustCompile(`^(\d{1,3}|[a-z][a-z0-9_.-]{0,31})$`)

// opaque stands in for a name that is, or may be, payload.
func opaque(text string) string { return fmt.Sprintf("#%.5x", sha256.Sum256([]byte(text))) }
