package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

// Decide decides a recorded cycle and journals it once. A cycle that is in the
// journal already is decided as of that time, unless the clock was fixed.
func (o *Operator) Decide(ctx context.Context, c *cycle.Cycle, clockFixed bool) (cycle.Decision, error) {
	now := o.Now()
	at := func(earlier *cycle.Entry) time.Time {
		if earlier != nil && !clockFixed {
			return earlier.At
		}
		return now
	}
	d, err := o.decide(o.remember(ctx, c.Tenant, nil, now), c, triage.Classify(c), at, func(*cycle.Entry) {})
	if d.earlier != nil {
		o.logf("this cycle was journaled at %s, with escalate = %t, and that record stands", d.earlier.At.Format(time.RFC3339), d.earlier.Escalate)
	}
	return d.decision, err
}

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
