package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
)

// NewAnswer returns the record of an answer about the cycle whose key starts with prefix.
func NewAnswer(j *cycle.Journal, prefix, word, by string, now time.Time) (cycle.Answer, error) {
	wanted := cycle.Wanted(strings.ToLower(word))
	if !wanted.Valid() {
		return cycle.Answer{}, fmt.Errorf("the answer is %q; make it yes, no or unsure", word)
	}
	e, err := j.Find(prefix)
	if err != nil {
		return cycle.Answer{}, err
	}
	return cycle.Answer{Head: cycle.NewHead(cycle.KindAnswer, newKey(now)), Key: e.Key, Wanted: wanted, At: now, By: by}, nil
}

// Answer journals "KEY WORD" and archives the journal alone. It does so even
// when the answer is refused, since a job that fails with no artifact is a gap.
func (o *Operator) Answer(ctx context.Context, text, by string) (artifactID string, refused, err error) {
	m := o.remember(ctx, "", nil, o.Now())
	if m.err == nil {
		m.err = m.file.Update(func(j *cycle.Journal) []cycle.Record {
			words := strings.Fields(text)
			if len(words) != 2 {
				refused = errors.New("the answer input takes a cycle's key and then yes, no or unsure")
				return nil
			}
			var answer cycle.Answer
			if answer, refused = NewAnswer(j, words[0], words[1], by, o.Now()); refused != nil {
				return nil
			}
			return []cycle.Record{answer}
		})
	}
	ctx, cancel := afterSignal(ctx, lastUpload)
	defer cancel()
	id, unwritten, unstored := o.store(ctx, artifact.Files{}, m)
	return id, refused, errors.Join(unwritten, unstored)
}
