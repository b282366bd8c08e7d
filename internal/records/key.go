package records

import (
	"crypto/rand"
	"strings"
	"time"
)

// NewKey returns a new key for a run, a cycle or a record. Keys sort by time, as digline's do.
func NewKey(now time.Time) string {
	return now.UTC().Format("2006-01-02T15-04-05-") + strings.ToLower(rand.Text()[:10])
}
