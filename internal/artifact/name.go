package artifact

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

var unsafeInName = regexp.MustCompile(`[^\w.]+`)

// Name returns the name of a watch's artifacts.
func Name(watch string) string { return "operator-" + Slug(watch) }

// Slug makes a watch's id fit for a file's name. The digest keeps apart watches that read alike.
func Slug(watch string) string {
	return fmt.Sprintf("%.80s-%.4x", unsafeInName.ReplaceAllString(watch, "-"), sha256.Sum256([]byte(watch)))
}
