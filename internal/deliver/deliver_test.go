package deliver_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/deliver/issues"
	"github.com/operator/operator/internal/incident"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/web"
)

// flakySink fails with each of its failures in turn, and then works.
type flakySink struct {
	failures []error
	sends    int
}

func (s *flakySink) Name() string { return "flaky" }

func (s *flakySink) States(context.Context, *cycle.Journal) (map[cycle.IncidentKind]incident.State, error) {
	return map[cycle.IncidentKind]incident.State{cycle.IncidentNotRecorded: {}}, nil
}

func (s *flakySink) Send(context.Context, alert.Message) (ref, author string, err error) {
	if s.sends < len(s.failures) {
		err = s.failures[s.sends]
	}
	s.sends++

	return "ref", "author", err
}

func TestOnlyAnUnsureWriteIsTriedAgain(t *testing.T) {
	t.Parallel()

	refused := errors.New("refused")
	unsure := issues.ErrUnsure

	tests := []struct {
		name         string
		failures     []error
		wantSends    int
		wantReceipts int
		wantErr      error
	}{
		{name: "sent", wantSends: 1, wantReceipts: 2},
		{name: "refused", failures: []error{refused}, wantSends: 1, wantReceipts: 1, wantErr: refused},
		{name: "unsure once", failures: []error{unsure}, wantSends: 2, wantReceipts: 2},
		{name: "never sure", failures: []error{unsure, unsure, unsure}, wantSends: 3, wantReceipts: 1, wantErr: unsure},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			flaky := &flakySink{failures: tt.failures}
			steady := &flakySink{}
			delivery := deliver.Delivery{
				Sinks:   []deliver.Sink{flaky, steady},
				Journal: &cycle.Journal{},
				Entry:   &cycle.Entry{Key: "k"},
				Retry:   web.RetryPolicy{Second: time.Microsecond},
				Now:     time.Now,
			}

			sent, err := delivery.SendUnrecorded(t.Context())

			testbed.Equal(t, "sends to the flaky sink", flaky.sends, tt.wantSends)
			testbed.Equal(t, "sends to the steady sink", steady.sends, 1)
			testbed.Equal(t, "receipts of both", len(sent.Receipts), tt.wantReceipts)
			if !errors.Is(err, tt.wantErr) {
				t.Errorf("the error is %v, want %v", err, tt.wantErr)
			}
		})
	}
}
