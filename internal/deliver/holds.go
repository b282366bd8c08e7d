package deliver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/dossier"
	"github.com/operator/operator/internal/incident"
)

// holdsKind marks the standing issue and its receipts. It is no incident and never closes.
const holdsKind = "holds"

// ListHolds keeps the standing issue of unanswered holds up to date. It comes after [Delivery.Send].
func (s *Issues) ListHolds(ctx context.Context, j *cycle.Journal, now time.Time) ([]cycle.Record, error) {
	if s.open == nil {
		return nil, nil // the delivery has already failed, and said why
	}
	holds := slices.DeleteFunc(j.Unanswered(), func(e *cycle.Entry) bool { return !e.Held() })
	title, body := dossier.Holds(s.Watch, holds)
	mark := marker{Watch: s.Watch, Kind: holdsKind}

	var err error
	issue, open := s.open[holdsKind]
	switch {
	case open && issue.Body == mark.line()+body:
		return nil, nil
	case open:
		err = s.GitHub.EditIssue(ctx, issue.Number, title, mark.line()+body)
	case len(holds) == 0 || !holds[len(holds)-1].At.After(incident.States(j, s.Name())[holdsKind].At):
		return nil, nil // whoever closed it has seen all of these
	default:
		if issue, err = s.create(ctx, mark, title, body, nil); errors.Is(err, errUnsure) && s.survey(ctx, j) == nil {
			if issue, err = s.open[holdsKind], nil; issue.Number == 0 {
				issue, err = s.create(ctx, mark, title, body, nil)
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("listing the unanswered holds: %w", advise(err))
	}
	receipt := cycle.Receipt{
		Head: cycle.NewHead(cycle.KindReceipt, fmt.Sprint(s.Name(), ":", holdsKind, ":", now.UnixNano())),
		At:   now, Sink: s.Name(), Incident: holdsKind, Step: cycle.StepQuiet, Ref: strconv.Itoa(issue.Number), Author: issue.User.Login,
	}
	if len(holds) == 1 {
		receipt.Key = holds[0].Key // what an answer with no key means
	}
	return []cycle.Record{receipt}, nil
}
