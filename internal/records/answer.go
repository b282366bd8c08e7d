package records

import (
	"fmt"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// NewAnswer returns the record of an answer about the cycle whose key starts with prefix.
func NewAnswer(j *cycle.Journal, prefix, word, by string, now time.Time) (cycle.Answer, error) {
	wanted := cycle.Wanted(strings.ToLower(word))
	if !wanted.Valid() {
		return cycle.Answer{}, fmt.Errorf("the answer is %q; make it yes, no or unsure", word)
	}

	entry, err := j.Find(prefix)
	if err != nil {
		return cycle.Answer{}, err
	}

	head := cycle.NewHead(cycle.KindAnswer, NewKey(now))

	return cycle.Answer{Head: head, Key: entry.Key, Wanted: wanted, At: now, By: by}, nil
}
